package ledger_test

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/oklog/ulid/v2"

	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/durable/faultfs"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/ledger"
	"github.com/vaultd/vaultd/pkg/queue"
	"github.com/vaultd/vaultd/pkg/vault"
)

// promises is what had been reported as done when a fault struck.
type promises struct {
	fates []journal.Fate
	acted bool
}

// outcome is where a scenario ends once all work is done.
type outcome struct {
	summary string
	notes   map[string]string
}

// check recovers on what a fault left, and tests the five invariants.
func (s *sweep) check(disk *faultfs.Disk, promised promises) error {
	w := open(disk.Kill())
	if err := s.checkNotes(w); err != nil {
		return err
	}
	if err := w.work(true); err != nil {
		return fmt.Errorf("recovery fails: %w", err)
	}
	if err := s.checkFates(w, promised); err != nil {
		return fmt.Errorf("invariant 1, one fate: %w", err)
	}
	recovered := w.disk.Files()
	w = open(w.disk)
	if err := w.work(true); err != nil || !maps.Equal(recovered, w.disk.Files()) {
		return fmt.Errorf("invariant 5: a second recovery changes something (error: %w)", err)
	}
	for _, id := range w.undoable() {
		if _, err := w.undo(id); errors.Is(err, ledger.ErrCannotUndo) && strings.Contains(w.notes()[atlasLog], secret) {
			return nil // the journal has no copy, so undo must refuse
		} else if err != nil {
			return fmt.Errorf("invariant 4, undo: %w", err)
		}
	}
	if notes := w.notes(); !maps.Equal(notes, personsNotes) {
		return fmt.Errorf("invariant 4: undoing everything leaves %q", notes)
	}
	return nil
}

// checkNotes looks at the vault before any recovery, as its user might.
func (s *sweep) checkNotes(w *world) error {
	var history strings.Builder
	for name, content := range w.disk.Files() {
		if strings.HasSuffix(name, ".journal") {
			history.WriteString(content)
		}
	}
	if strings.Contains(history.String(), secret) {
		return errors.New("the journal holds a secret")
	}
	notes := w.notes()
	for rel := range joined(notes, s.initial) {
		content, exists := notes[rel]
		if old, existed := s.initial[rel]; content == old && exists == existed {
			continue
		}
		if wanted, stays := s.with.notes[rel]; anonymous(content) != anonymous(wanted) || exists != stays {
			return fmt.Errorf("invariant 2: %s holds neither its old bytes nor its new ones: %q", rel, content)
		}
		record := `"after":"` + vault.Hash([]byte(content))
		if !exists {
			record = `"before":"` + vault.Hash([]byte(s.initial[rel])) + `","hunks"`
		}
		if !strings.Contains(history.String(), record) {
			return fmt.Errorf("invariant 3: %s changed without a record in the journal", rel)
		}
	}
	return nil
}

// checkFates demands that the scenario happened wholly and once or, if nobody
// was told that it had, not at all.
func (s *sweep) checkFates(w *world, promised promises) error {
	got, err := w.outcome()
	if err != nil {
		return err
	}
	if got.summary != s.with.summary && (promised.acted || got.summary != s.without.summary) {
		return fmt.Errorf("(acknowledged: %t)\n%s", promised.acted, udiff.Unified("want", "got", s.with.summary, got.summary))
	}
	return w.View(func(j *journal.Journal) error {
		for _, fate := range promised.fates {
			if drop := j.State.Drops.Get(fate.ID); drop == nil || drop.Outcome != fate.Outcome {
				return fmt.Errorf("%s was reported as %s, and is now %+v", fate.ID, fate.Outcome, drop)
			}
		}
		return nil
	})
}

// outcome sums up notes, drops' files, deferred work and journal, without ids.
func (w *world) outcome() (outcome, error) {
	var lines []string
	for name, content := range w.disk.Files() {
		if base := name[strings.LastIndexByte(name, '/')+1:]; base != "" && !durable.IsTemp(base) &&
			!strings.HasPrefix(name, "/data/") && !strings.HasPrefix(name, "/outbox/queue/") {
			lines = append(lines, fmt.Sprintf("%s %q", name, content))
		}
	}
	for _, list := range []queue.Deferred{queue.Consolidate, queue.Graphify} {
		pending, err := w.Outbox.Pending(list)
		if err != nil {
			return outcome{}, err
		}
		// A torn append may leave a scrap of a line, which names no note.
		pending = slices.DeleteFunc(pending, func(rel string) bool {
			return !fs.ValidPath(rel) || strings.Contains(rel, "\x00") || !vault.IsNote(rel)
		})
		lines = append(lines, fmt.Sprintf("%s %q", list, pending))
	}
	err := w.View(func(j *journal.Journal) error {
		for _, drop := range j.State.Drops.All() {
			lines = append(lines, fmt.Sprint("drop ", drop.Outcome, " ", drop.Path))
		}
		for key, pair := range j.State.Pairs {
			lines = append(lines, fmt.Sprint("pair ", key, " ", pair.Verdict))
		}
		lines = append(lines, fmt.Sprintf("%d changes, %+v", len(j.State.Changes), j.State.Totals))
		return nil
	})
	for i, line := range lines {
		lines[i] = anonymous(line) + "\n"
	}
	slices.Sort(lines)
	return outcome{strings.Join(lines, ""), w.notes()}, err
}

// anonymous masks the ids in a text, which differ from run to run.
func anonymous(text string) string {
	masked := []byte(text)
	run := 0
	for i, c := range masked {
		if run++; (c < '0' || c > '9') && (c < 'A' || c > 'Z') {
			run = 0
		} else if run == ulid.EncodedSize {
			copy(masked[i+1-run:], strings.Repeat("#", run))
		}
	}
	return string(masked)
}

func joined(a, b map[string]string) map[string]string {
	both := maps.Clone(a)
	maps.Copy(both, b)
	return both
}
