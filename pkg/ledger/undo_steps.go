package ledger

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/vault"
)

// undoPlan is an Undo in the making. Its edits are worked out in memory, since
// several may fall on one note.
type undoPlan struct {
	*Undoer
	Undo
	renames vault.Renames
	after   map[string][]byte
	// order lists the notes edited; first is the one that the undo is about.
	order []string
	first string
}

// step is one edit to take back, and where its note is now.
type step struct {
	edit vault.Edit
	path string
}

// stepsOfLinks returns the edits that linked a filed note, newest first.
func (p *undoPlan) stepsOfLinks(id string, filing step) (steps []step, err error) {
	state := p.Journal.State
	isOurs := func(side journal.Side) bool {
		// A pre-routed note has no id, and is the drop's only if the drop made it.
		return side.DropID == id || (filing.edit.Before == "" && (side.Path == filing.path || side.Path == filing.edit.Path) && side.DropID == "")
	}
	var ids []string
	for changeID, change := range state.Changes {
		if !p.undone[changeID] && change.At.Compare(state.Drops.Get(id).At) > 0 && slices.ContainsFunc(change.Sides, isOurs) {
			ids = append(ids, changeID)
		}
	}
	slices.SortFunc(ids, func(a, b string) int { return state.Changes[b].At.Compare(state.Changes[a].At) })
	for _, changeID := range ids {
		more, err := p.stepsOfChange(changeID)
		if err != nil {
			return nil, err
		}
		steps = append(steps, more...)
	}
	return steps, nil
}

// stepsOfChange returns the edits of a link or a repair, and records its end.
func (p *undoPlan) stepsOfChange(id string) (steps []step, err error) {
	record, err := p.Journal.Read(p.Journal.State.Changes[id].At, true)
	if err != nil {
		return nil, err
	}
	p.Action, p.Record.Undoes = record.Action, append(p.Record.Undoes, id)
	moved := map[string]string{}
	for _, linked := range record.Pairs {
		pair := p.standing(id, linked)
		moved[linked.A.Path], moved[linked.B.Path] = p.pathOf(pair.A), p.pathOf(pair.B)
		pair.Verdict, pair.ID, pair.A.Quote, pair.B.Quote = journal.Unlinked, "", "", ""
		p.Record.Pairs = append(p.Record.Pairs, pair)
	}
	for from, to := range moved {
		p.renames.Add(from, to)
	}
	for _, edit := range record.Edits {
		steps = append(steps, p.locate(record, edit, cmp.Or(moved[edit.Path], edit.Path)))
	}
	return steps, nil
}

// standing returns a link's pair with the paths that the journal has followed it to.
func (p *undoPlan) standing(id string, linked journal.Pair) journal.Pair {
	pairs := p.Journal.State.Pairs
	if pair := pairs[journal.KeyOf(linked.A.Path, linked.B.Path)]; pair.ID == id {
		return pair
	}
	for _, pair := range pairs {
		if pair.ID == id {
			return pair
		}
	}
	return linked
}

func (p *undoPlan) pathOf(side journal.Side) string {
	if drop := p.Journal.State.Drops.Get(side.DropID); drop != nil && drop.Outcome == journal.Filed {
		if found, err := Locate(p.Journal, p.Vault, side.DropID, true); err == nil {
			return found
		}
	}
	return side.Path
}

// locate looks for an edit's note where it was last seen, then everywhere.
func (p *undoPlan) locate(record *journal.Record, edit vault.Edit, lastSeen string) step {
	if _, err := p.Vault.Stat(lastSeen); errors.Is(err, fs.ErrNotExist) {
		if found, err := searchFor(p.Vault, record, edit); err == nil {
			p.renames.Add(lastSeen, found)
			return step{edit, found}
		}
	}
	return step{edit, lastSeen}
}

// noteRepairs allows for the links in a drop's text that vaultd itself redirected.
func (p *undoPlan) noteRepairs(id string) error {
	state := p.Journal.State
	for _, change := range state.Changes {
		if len(change.Sides) > 0 || change.At.Compare(state.Drops.Get(id).At) < 0 {
			continue
		}
		repair, err := p.Journal.Read(change.At, true)
		if err != nil {
			return err
		}
		for _, edit := range repair.Edits {
			for _, hunk := range edit.Hunks {
				p.renames.Add(string(hunk.Removed), string(hunk.Inserted))
			}
		}
	}
	return nil
}

func (p *undoPlan) load(path string) ([]byte, error) {
	if content, planned := p.after[path]; planned {
		return content, nil
	}
	if content, planned := p.notes[path]; planned {
		return content, nil
	}
	return p.Vault.Load(path)
}

// takeAll takes back what it can, and remarks on the rest.
func (p *undoPlan) takeAll(steps []step) error {
	for _, s := range steps {
		switch err := p.take(s); {
		case err == nil:
		case !isObstacle(err):
			return err
		case s.path != p.first: // that note's own fate says it all
			p.remark("%s is left alone: %v", s.path, err)
		}
	}
	return nil
}

// isObstacle tells what a person has done to a note from a fault of the disk.
func isObstacle(err error) bool {
	return slices.ContainsFunc([]error{vault.ErrChanged, vault.ErrUnsafePath, fs.ErrPermission, durable.ErrTooLarge, durable.ErrNotRegular},
		func(obstacle error) bool { return errors.Is(err, obstacle) })
}

// take reverts one edit, and then whatever scaffolding only that edit still needed.
func (p *undoPlan) take(s step) error {
	old, err := p.load(s.path)
	if err != nil {
		return err
	}
	content, left, err := s.edit.Revert(old, p.renames)
	if err != nil {
		return err
	}
	if err := p.Vault.Writable(s.path); err != nil {
		return err
	}
	if _, edited := p.after[s.path]; !edited {
		p.Before[s.path], p.order = old, append(p.order, s.path)
	}
	earlier, planned := p.Record.Leftovers[s.path]
	if !planned {
		earlier = p.leftovers[s.path]
	}
	needed := slices.Concat([]vault.Edit{left}, earlier)
	// A second pass frees a title that only a date heading had needed.
	for range 2 {
		for i := range needed {
			if content != nil && len(needed[i].Hunks) > 0 {
				content, needed[i], _ = needed[i].Revert(content, nil) // scaffolding never fails
			}
		}
	}
	needed = slices.DeleteFunc(needed, func(edit vault.Edit) bool { return content == nil || len(edit.Hunks) == 0 })
	if p.after[s.path] = content; len(needed)+len(earlier) > 0 {
		p.Record.Leftovers[s.path] = needed
	}
	return nil
}

func (p *undoPlan) remark(format string, args ...any) {
	p.Remarks = append(p.Remarks, fmt.Sprintf(format, args...))
}

// finish turns the notes' new contents into edits, and lets later plans see them.
func (p *undoPlan) finish() {
	for _, path := range p.order {
		old, content := p.Before[path], p.after[path]
		if content != nil && bytes.Equal(old, content) {
			continue
		}
		at := len(p.Record.Edits)
		if path == p.first {
			at = 0
		}
		p.Record.Edits = slices.Insert(p.Record.Edits, at, vault.NewRewrite(path, old, content))
	}
	maps.Copy(p.notes, p.after)
	maps.Copy(p.leftovers, p.Record.Leftovers)
	for _, id := range p.Record.Undoes {
		p.undone[id] = true
	}
}
