package agents

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/aymanbagabas/go-udiff"
)

// Action is what a change does to its path.
type Action string

// The kinds of change.
const (
	Create Action = "create"
	Edit   Action = "edit"
	Remove Action = "remove"
	Link   Action = "link"
	Move   Action = "move"
)

// A Change is one step of a plan.
type Change struct {
	Action Action `json:"action"`
	Path   string `json:"path"`
	// Target is where a link points or a move leads.
	Target string `json:"target,omitempty"`
	Diff   string `json:"diff,omitempty"`
	// Backup holds what the file held, once the change is made.
	Backup string `json:"backup,omitempty"`

	apply func(*Change) error
}

// A Plan is all that an install or uninstall would change. Making one changes nothing.
type Plan struct {
	Changes []Change

	record    *record
	backupDir string
	// finish brings the record up to date after the last change.
	finish func()
}

func (s Setup) newPlan(names []string) (*Plan, error) {
	if err := checkNames(names); err != nil {
		return nil, err
	}
	record, err := loadRecord(s.StateDir)
	backupDir := filepath.Join(s.StateDir, "backups", time.Now().Format("2006-01-02T150405.000000"))
	return &Plan{Changes: []Change{}, record: record, backupDir: backupDir, finish: func() {}}, err
}

// Apply makes the changes. After a failure, a new plan takes up where this one stopped.
func (p *Plan) Apply() error {
	for i := range p.Changes {
		change := &p.Changes[i]
		if err := change.apply(change); err != nil {
			return errors.Join(fmt.Errorf("%s %s: %w", change.Action, change.Path, err), p.record.save())
		}
	}
	p.finish()
	return p.record.save()
}

// rewrite plans to turn the file at path from old into next.
func (p *Plan) rewrite(path string, old, next file) {
	if old == next {
		return
	}
	action := Edit
	switch {
	case !old.exists:
		action = Create
	case !next.exists:
		action = Remove
	}
	backup := filepath.Join(p.backupDir, fmt.Sprintf("%d-%s", len(p.Changes)+1, filepath.Base(path)))
	apply := func(change *Change) error {
		if now, err := readFile(path); err != nil || now != old {
			return errors.Join(err, errors.New("it changed in the meantime; run this again"))
		}
		if old.exists {
			change.Backup = backup
			if err := writePrivate(backup, []byte(old.mark+old.text)); err != nil {
				return err
			}
		}
		if _, known := p.record.Originals[path]; !known {
			p.record.Originals[path] = change.Backup
		}
		if err := errors.Join(p.record.makeFolder(filepath.Dir(path)), p.record.save()); err != nil {
			return err
		}
		return next.write(path)
	}
	p.Changes = append(p.Changes, Change{Action: action, Path: path, Diff: udiff.Unified(path, path, old.text, next.text), apply: apply})
}

// fileEdits is every edit of one real file, which several targets or links may name.
type fileEdits struct {
	path  string
	edits []edit
}

func addEdit(all []fileEdits, path string, e edit) []fileEdits {
	at := slices.IndexFunc(all, func(f fileEdits) bool { return f.path == path })
	if at < 0 {
		return append(all, fileEdits{path, []edit{e}})
	}
	all[at].edits = append(all[at].edits, e)
	return all
}

func (f fileEdits) install(text string) (string, error) {
	return f.each(text, edit.install)
}

func (f fileEdits) uninstall(text, original string) (string, error) {
	return f.each(text, func(e edit, text string) (string, error) { return e.uninstall(text, original) })
}

func (f fileEdits) each(text string, step func(edit, string) (string, error)) (string, error) {
	for _, e := range f.edits {
		var err error
		if text, err = step(e, text); err != nil {
			return "", fmt.Errorf("%s: %w\nNothing was changed. Mend that file and run this again", f.path, err)
		}
	}
	return text, nil
}
