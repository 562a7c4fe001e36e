package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/vaultd/vaultd/pkg/classify"
	"github.com/vaultd/vaultd/pkg/classify/classifytest"
	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/drop"
	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/vault"
)

const (
	minNotes = 100
	project  = "Atlas"
	// failure is the error that the first note quotes.
	failure = "fatal: the quorum lease expired during handover"
)

// world is a scratch home with a vault, its history and an outbox. At 50,000
// notes it has 500 folders, 100,000 past drops, a 5 MB log and a backlog of 20,000.
type world struct {
	dir, bin string
	notes    int
	cfg      config.Config
	topics   *classifytest.Topics
	written  int
}

func (w *world) folders() int  { return min(500, max(5, w.notes/100)) }
func (w *world) history() int  { return 2 * w.notes }
func (w *world) logBytes() int { return 100 * w.notes }
func (w *world) backlog() int  { return 2 * w.notes / 5 }

func (w *world) heading() string { return fmt.Sprintf("%d notes", w.notes) }

func newWorld(dir, bin string, notes int) (w *world, err error) {
	w = &world{dir: dir, notes: notes}
	w.topics = classifytest.New(1, w.folders())
	if w.bin, err = filepath.Abs(bin); err != nil {
		return nil, err
	}
	// Idle work would run into the timings, so it is timed apart.
	settings := fmt.Sprintf("vault = %q\noutbox = %q\ndata_dir = %q\nmodel = %q\nidle_after = \"1h\"\n[layout]\nlessons = \"Resources\"\nprojects = \"Projects\"\n",
		filepath.Join(dir, "vault"), filepath.Join(dir, "outbox"), filepath.Join(dir, "data"), config.Builtin)
	if w.cfg, err = config.Parse(filepath.Join(dir, "config.toml"), []byte(settings), ""); err != nil {
		return nil, err
	}
	return w, errors.Join(write(w.cfg.Path, settings), w.writeNotes(), w.writeLog(), w.writeHistory())
}

func write(name, content string) error {
	if err := os.MkdirAll(filepath.Dir(name), durable.PrivateDir); err != nil {
		return err
	}
	return os.WriteFile(name, []byte(content), durable.PrivateFile)
}

// lesson makes up about a kilobyte, for each folder in turn.
func (w *world) lesson() classify.Example {
	folder := w.written % w.folders()
	w.written++
	lesson := w.topics.Note(folder)
	lesson.Body += "\n\n" + w.topics.Note(folder).Body + "\n"
	return lesson
}

func (w *world) newDrop(header drop.Header) string {
	lesson := w.lesson()
	header.Subject = lesson.Subject
	return string(drop.Format(header, lesson.Body))
}

func noteName(i int) string { return fmt.Sprintf("note-%d", i) }

// writeNotes links each note to an earlier one, and one in a hundred to nothing too.
func (w *world) writeNotes() error {
	for i := range w.notes {
		lesson, target := w.lesson(), noteName(i/2)
		switch {
		case i == 0:
			lesson.Body += "\n" + failure + "\n"
		case i%100 == 1:
			lesson.Body += "\n[[lost-" + target + "]]\n"
		}
		content := fmt.Sprintf("---\ntags: [tag%d]\n---\n# %s\n\n%s\nSee [[%s]].\n", i%200, lesson.Subject, lesson.Body, target)
		if err := write(filepath.Join(w.cfg.Vault, lesson.Folder, noteName(i)+".md"), content); err != nil {
			return err
		}
	}
	return nil
}

func (w *world) writeLog() error {
	var log strings.Builder
	for day := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC); log.Len() < w.logBytes(); day = day.AddDate(0, 0, 1) {
		// Words of their own keep these entries from passing for lessons.
		entry := w.lesson()
		fmt.Fprintf(&log, "## %s\n\n### %s\n\n%s\n", day.Format(time.DateOnly), entry.Subject, strings.ReplaceAll(entry.Body, " t", " p"))
	}
	return write(filepath.Join(w.cfg.Vault, "Projects", project, vault.Decision.File()), log.String())
}

// writeHistory journals drops that were rejected, which leave nothing in the
// vault, with their originals.
func (w *world) writeHistory() error {
	const perRecord = 50
	if err := os.MkdirAll(w.cfg.JournalDir(), durable.PrivateDir); err != nil {
		return err
	}
	j, err := journal.Open(durable.OS, w.cfg.JournalDir())
	if err != nil {
		return err
	}
	for fates := range slices.Chunk(make([]journal.Fate, w.history()), perRecord) {
		record := journal.Record{Action: journal.Settle, ID: journal.NewID(), Time: time.Now().AddDate(0, -1, 0), By: journal.ByPerson, Fates: fates}
		record.Originals = map[string]vault.Text{}
		for i := range fates {
			id, original := journal.NewID(), w.newDrop(drop.Header{})
			hash := vault.Hash([]byte(original))
			fates[i] = journal.Fate{ID: id, File: id + ".md", Outcome: journal.Rejected, Hash: hash, Fingerprint: hash}
			record.Originals[id] = vault.Text(original)
		}
		if err := j.Append(record); err != nil {
			return err
		}
	}
	return j.Checkpoint()
}

// writeBacklog leaves drops old enough to be claimed at once.
func (w *world) writeBacklog() error {
	settled := time.Now().Add(-time.Minute)
	for i := range w.backlog() {
		name := filepath.Join(w.cfg.Outbox, "raw", fmt.Sprintf("backlog-%d.md", i))
		if err := errors.Join(write(name, w.newDrop(drop.Header{})), os.Chtimes(name, settled, settled)); err != nil {
			return err
		}
	}
	return nil
}
