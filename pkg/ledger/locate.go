package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/markdown"
	"github.com/vaultd/vaultd/pkg/vault"
)

// ErrGone means that nothing in the vault holds what a drop had put there.
var ErrGone = errors.New("its text is no longer in the vault")

// ErrCopies means that more than one note holds it.
var ErrCopies = errors.New("its text is in several notes")

// traceOf returns the text by which a filing is recognised wherever it has
// moved: the drop's id, or for a pre-routed note, which has none, its longest line.
func traceOf(id string, edit vault.Edit) []byte {
	for _, hunk := range edit.Hunks {
		if strings.Contains(string(hunk.Inserted), id) {
			return []byte(id)
		}
	}
	return longestLine(id, edit)
}

// longestLine returns the most telling line of the text that an edit wrote.
func longestLine(id string, edit vault.Edit) []byte {
	var longest []byte
	for _, hunk := range edit.Hunks {
		text := []byte(hunk.Inserted)
		if _, body := markdown.Split(text); len(bytes.TrimSpace(body)) > 0 {
			text = body
		}
		for line := range bytes.Lines(text) {
			if line = bytes.TrimSpace(line); !hunk.Scaffold && len(line) > len(longest) && string(line) != vault.Marker(id) {
				longest = line
			}
		}
	}
	return longest
}

// findNotes reads the notes changed since a record, and returns those that hold
// the result of one of its edits. It needs no index, which may be out of date.
func findNotes(v *vault.Vault, record *journal.Record, edit vault.Edit) ([]string, error) {
	trace := traceOf(record.ID, edit)
	var found []string
	err := v.Walk(".", func(rel string, entry fs.DirEntry) error {
		if !durable.IsFile(entry.Type()) || !vault.IsNote(rel) {
			return nil
		}
		// The margin covers file systems that keep coarse or local times.
		if info, err := entry.Info(); err == nil && info.ModTime().Add(48*time.Hour).After(record.Time) {
			content, err := v.Load(rel)
			if err != nil && !isObstacle(err) {
				return err
			}
			if bytes.Contains(content, trace) && (string(trace) == record.ID || edit.StandsIn(content)) {
				found = append(found, rel)
			}
		}
		return nil
	})
	return found, err
}

// Locate returns the note or log that now holds a filed drop, or ErrGone. It
// looks where the journal last saw it, and then, if asked, through the vault.
func Locate(j *journal.Journal, v *vault.Vault, id string, search bool) (string, error) {
	filed := j.State.Drops.Get(id)
	record, err := j.Read(filed.At, true)
	if err != nil {
		return filed.Path, err
	}
	if len(record.Edits) == 0 {
		return "", ErrGone
	}
	edit := record.Edits[0]
	if content, err := v.Load(filed.Path); err != nil || bytes.Contains(content, traceOf(record.ID, edit)) {
		return filed.Path, err
	}
	if !search {
		return "", ErrGone
	}
	return searchFor(v, record, edit)
}

// searchFor returns the one note in the vault that holds the result of an edit.
func searchFor(v *vault.Vault, record *journal.Record, edit vault.Edit) (string, error) {
	found, err := findNotes(v, record, edit)
	switch {
	case err != nil:
		return "", err
	case len(found) == 0:
		return "", ErrGone
	case len(found) > 1:
		return "", fmt.Errorf("%w (%s); remove the copies first", ErrCopies, strings.Join(found, ", "))
	}
	return found[0], nil
}
