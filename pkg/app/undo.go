package app

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"github.com/vaultd/vaultd/pkg/drop"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/ledger"
	"github.com/vaultd/vaultd/pkg/vault"
)

// undoAttempts bounds how often an undo is planned again because an editor saved first.
const undoAttempts = 3

// Undone is the taking back of one drop, link or repair, planned or made.
type Undone struct {
	ID string `json:"id"`
	// Kind is "drop", "link" or "repair".
	Kind    string   `json:"kind"`
	Notes   []string `json:"notes"`
	Diff    string   `json:"diff"`
	Remarks []string `json:"remarks"`
	// Review is where in the outbox a drop waits afterwards.
	Review  string `json:"review,omitempty"`
	Applied bool   `json:"applied"`
}

// UndoneSince is the taking back of everything since some time, newest first.
type UndoneSince struct {
	Undone []Undone `json:"undone"`
	// Refused says what stays, and why. It does not hold back the rest.
	Refused []string `json:"refused"`
	Applied bool     `json:"applied"`
}

// Undo takes back a drop with its links, or one link or repair. It only plans
// unless apply is set.
func (a *App) Undo(ctx context.Context, id string, apply bool) (undone Undone, err error) {
	id = strings.ToUpper(strings.TrimSpace(id))
	for range undoAttempts {
		err = a.undoing(ctx, func(u *ledger.Undoer) error {
			plan, err := u.Plan(id)
			if err != nil {
				return err
			}
			if undone = describeUndo(id, plan); !apply {
				return nil
			}
			err = u.Commit(plan.Record)
			undone.Applied = err == nil
			return err
		})
		if !errors.Is(err, vault.ErrConflict) || errors.Is(err, ledger.ErrUnfinished) {
			break
		}
	}
	return undone, err
}

// UndoSince takes back every filing, link and repair made since a time. It only
// plans unless apply is set.
func (a *App) UndoSince(ctx context.Context, since time.Time, apply bool) (UndoneSince, error) {
	report := UndoneSince{Undone: []Undone{}, Refused: []string{}, Applied: apply}
	note := func(undone Undone, err error) error {
		if errors.Is(err, ledger.ErrCannotUndo) {
			report.Refused = append(report.Refused, drop.Redact(err.Error()))
			return nil
		} else if err == nil {
			report.Undone = append(report.Undone, undone)
		}
		return err
	}
	var ids []string
	err := a.undoing(ctx, func(u *ledger.Undoer) error {
		ids = ledger.Undoable(u.Journal.State, since)
		for i := 0; !apply && i < len(ids); i++ {
			plan, err := u.Plan(ids[i])
			if err := errors.Join(note(describeUndo(ids[i], plan), err), ctx.Err()); err != nil {
				return err
			}
		}
		return nil
	})
	// Each undo takes the write lock anew, so that a long run starves nobody.
	for i := 0; apply && err == nil && i < len(ids); i++ {
		err = errors.Join(note(a.Undo(ctx, ids[i], true)), ctx.Err())
	}
	return report, err
}

// undoing refuses an unmounted vault, in which every note would seem deleted.
func (a *App) undoing(ctx context.Context, work func(*ledger.Undoer) error) error {
	if err := a.Vault.Check(); err != nil {
		return err
	}
	return a.ledger.Do(ctx, func(tx *ledger.Tx) error { return work(tx.Undoer()) })
}

func describeUndo(id string, plan *ledger.Undo) Undone {
	undone := Undone{ID: id, Notes: []string{}, Remarks: []string{}}
	if plan == nil {
		return undone
	}
	if undone.Kind = string(plan.Action); plan.Action == journal.Settle {
		undone.Kind, undone.Review = "drop", plan.Record.Fates[0].Kept
	}
	var diff strings.Builder
	for _, edit := range plan.Record.Edits {
		undone.Notes = append(undone.Notes, edit.Path)
		diff.WriteString(diffOf(edit, plan.Before[edit.Path]))
	}
	undone.Diff = diff.String()
	for _, remark := range plan.Remarks {
		undone.Remarks = append(undone.Remarks, drop.Redact(remark))
	}
	return undone
}

// diffOf shows an edit of a note whose bytes are old, without secrets.
func diffOf(edit vault.Edit, old []byte) string {
	return udiff.Unified("a/"+edit.Path, "b/"+edit.Path, drop.Redact(string(old)), drop.Redact(string(edit.Result(old))))
}
