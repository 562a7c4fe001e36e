package ledger_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/vaultd/vaultd/pkg/classify"
	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/durable/faultfs"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/ledger"
	"github.com/vaultd/vaultd/pkg/llm"
	"github.com/vaultd/vaultd/pkg/pipeline"
	"github.com/vaultd/vaultd/pkg/queue"
	"github.com/vaultd/vaultd/pkg/vault"
)

const (
	rebaseNote = "Lessons/git/rebase.md"
	stashNote  = "Lessons/git/stash.md"
	atlasLog   = "Projects/Atlas/Decisions.md"
)

var (
	noon = time.Date(2026, time.March, 2, 12, 0, 0, 0, time.UTC)
	ctx  = context.Background()

	// personsNotes is the vault before vaultd touches it.
	personsNotes = map[string]string{
		rebaseNote: "# Rebase\n\nSee [[Old name]] first.\n",
		stashNote:  "---\r\ntags: [git]\r\n---\r\nStash keeps [[Old name|work]] aside.",
		atlasLog:   "# Atlas\n\n## 2026-02-01\n\nWe chose Go.\n",
	}
)

// world is one process's view of a disk: the real pipeline, ledger, journal,
// queue and vault, with a stub for a judge and a clock that stands still.
type world struct {
	*ledger.Ledger
	disk     *faultfs.Disk
	pipeline *pipeline.Pipeline
	// told holds the fates that were reported to someone.
	told []journal.Fate
}

func open(disk *faultfs.Disk) *world {
	cfg := config.Default()
	cfg.Vault, cfg.Layout.Lessons, cfg.Layout.Projects = filepath.FromSlash("/vault"), "Lessons", "Projects"
	l := ledger.New(ledger.Options{
		FS: disk, JournalDir: filepath.FromSlash("/data/journal"), Lock: noLock{}, Now: func() time.Time { return noon },
		Vault: vault.New(disk, cfg), Outbox: queue.New(disk, filepath.FromSlash("/outbox")),
	})
	return &world{Ledger: l, disk: disk, pipeline: &pipeline.Pipeline{Ledger: l, Judge: stubJudge{}}}
}

func newWorld() *world {
	w := open(faultfs.New(noon))
	for rel, content := range personsNotes {
		w.save(rel, content)
	}
	return w
}

// save writes a note as a person's editor does.
func (w *world) save(rel, content string) {
	name := w.Vault.Abs(rel)
	must(durable.MkdirAll(w.disk, filepath.Dir(name), durable.SharedDir))
	must(durable.Replace(w.disk, name, []byte(content), durable.SharedFile))
}

// notes returns the vault's visible files by path.
func (w *world) notes() map[string]string {
	notes := map[string]string{}
	for name, content := range w.disk.Files() {
		if rel, ok := strings.CutPrefix(name, "/vault/"); ok && vault.IsNote(rel) {
			notes[rel] = content
		}
	}
	return notes
}

// work does what a daemon does: it settles what is in flight, then handles what waits.
func (w *world) work(crashed bool) error {
	if err := w.Outbox.Prepare(); err != nil {
		return err
	}
	if _, err := w.pipeline.Sweep(ctx, crashed); err != nil {
		return err
	}
	inbox, err := w.Outbox.Scan()
	for _, item := range inbox.Items {
		result, err := w.pipeline.Handle(ctx, item)
		if err != nil {
			return err
		}
		w.told = append(w.told, result.Fate)
	}
	return err
}

func (w *world) submit(content string) error {
	_, err := w.Outbox.Submit("drop", []byte(content))
	return err
}

// settle takes a drop to its fate, while nothing goes wrong.
func (w *world) settle(content string) journal.Fate {
	must(errors.Join(w.submit(content), w.work(false)))
	return w.told[len(w.told)-1]
}

func (w *world) commit(record journal.Record) error {
	return w.Do(ctx, func(tx *ledger.Tx) error { return tx.Commit(record) })
}

func (w *world) undo(id string) (plan *ledger.Undo, err error) {
	err = w.Do(ctx, func(tx *ledger.Tx) error {
		if plan, err = tx.Undoer().Plan(id); err != nil {
			return err
		}
		return tx.Commit(plan.Record)
	})
	return plan, err
}

func (w *world) undoable() (ids []string) {
	must(w.View(func(j *journal.Journal) error {
		ids = ledger.Undoable(j.State, time.Time{})
		return nil
	}))
	return ids
}

// link lists each of two notes at the end of the other, as a drain does.
func (w *world) link(a, b journal.Side) error {
	record := journal.Record{Action: journal.Link, Pairs: []journal.Pair{{A: a, B: b, Verdict: journal.Linked}}}
	notes := w.notes()
	for _, ends := range [][2]string{{a.Path, b.Path}, {b.Path, a.Path}} {
		old := notes[ends[0]]
		heading := vault.Hunk{At: len(old), Scaffold: true}
		if !strings.Contains(old, "## Related") {
			heading.Inserted = "\n## Related\n\n"
		}
		bullet := vault.Hunk{At: len(old), Inserted: vault.Text("- [[" + strings.TrimSuffix(filepath.Base(ends[1]), ".md") + "]]\n")}
		record.Edits = append(record.Edits, vault.NewEdit(ends[0], []byte(old), heading, bullet))
	}
	return w.commit(record)
}

// repair redirects the dead link in some notes.
func (w *world) repair(paths ...string) error {
	record, notes := journal.Record{Action: journal.Repair}, w.notes()
	for _, rel := range paths {
		hunk := vault.Hunk{At: strings.Index(notes[rel], "Old name"), Removed: "Old name", Inserted: "Decisions"}
		record.Edits = append(record.Edits, vault.NewEdit(rel, []byte(notes[rel]), hunk))
	}
	return w.commit(record)
}

func sideOf(fate journal.Fate) journal.Side { return journal.Side{Path: fate.Path, DropID: fate.ID} }

func lesson(subject string, properties ...string) string {
	return fmt.Sprintf("---\nsubject: %s\n%s---\nAll that was learnt about %s.\n", subject, strings.Join(append(properties, ""), "\n"), subject)
}

func entry(subject string) string { return lesson(subject, "project: Atlas", "log: decision") }

func routed(attributes, text string) string {
	return "<!-- obsidian: " + attributes + " -->\n" + text + "\n"
}

// stubJudge is sure of every drop but those that say "doubt".
type stubJudge struct{}

func (stubJudge) Judge(_ context.Context, in classify.Input, _ *llm.Reading) (classify.Judgement, error) {
	return classify.Judgement{Folders: []classify.Option{{Folder: "Lessons/git", Probability: 0.9}}, Sure: !strings.Contains(in.Subject, "doubt")}, nil
}

type noLock struct{}

func (noLock) Acquire(context.Context, time.Duration) (func(), error) { return func() {}, nil }

// must is for preparing a test, where no fault is injected.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
