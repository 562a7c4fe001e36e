package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/vault"
)

// ErrGone means that nothing in the vault holds what a drop had put there.
var ErrGone = errors.New("its text is no longer in the vault")

// traceOf returns the text by which a filing is recognised wherever it has
// moved: the drop's id, or for a pre-routed note, which has none, its longest line.
func traceOf(id string, edit vault.Edit) []byte {
	longest := ""
	for _, hunk := range edit.Hunks {
		if strings.Contains(string(hunk.Inserted), id) {
			return []byte(id)
		}
		for line := range strings.Lines(string(hunk.Inserted)) {
			if line = strings.TrimSpace(line); len(line) > len(longest) {
				longest = line
			}
		}
	}
	return []byte(longest)
}

// findNotes reads the notes changed since a time, and returns those that hold
// trace. It is for the rare case in which the index cannot be asked.
func findNotes(v *vault.Vault, trace []byte, since time.Time) ([]string, error) {
	var found []string
	err := v.Walk(".", func(rel string, entry fs.DirEntry) error {
		if !entry.Type().IsRegular() || !vault.IsNote(rel) {
			return nil
		}
		// The margin covers file systems that keep coarse or local times.
		if info, err := entry.Info(); err == nil && info.ModTime().Add(48*time.Hour).After(since) {
			if content, _ := v.Read(rel); bytes.Contains(content, trace) {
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
	filed := j.State.Drops[id]
	record, err := j.Read(filed.At, true)
	if err != nil {
		return "", err
	}
	if len(record.Edits) == 0 {
		return "", ErrGone
	}
	trace := traceOf(record.ID, record.Edits[0])
	if content, err := v.Load(filed.Path); err != nil || bytes.Contains(content, trace) {
		return filed.Path, err
	}
	if !search {
		return "", ErrGone
	}
	found, err := findNotes(v, trace, record.Time)
	if string(trace) != record.ID {
		found = holdingAll(v, found, record.Edits[0])
	}
	switch {
	case err != nil:
		return "", err
	case len(found) == 0:
		return "", ErrGone
	case len(found) > 1:
		return "", fmt.Errorf("its text is in several notes (%s); remove the copies first", strings.Join(found, ", "))
	}
	return found[0], nil
}

// holdingAll keeps the notes that are a renamed copy of an edit's result, so that
// a line which a person also wrote elsewhere is not taken for ours.
func holdingAll(v *vault.Vault, paths []string, edit vault.Edit) []string {
	var kept []string
	for _, rel := range paths {
		content, _ := v.Read(rel)
		if edit.ShowsIn(content) && bytes.Contains(content, []byte(edit.Hunks[0].Lead)) {
			kept = append(kept, rel)
		}
	}
	return kept
}
