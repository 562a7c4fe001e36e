package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/queue"
	"github.com/vaultd/vaultd/pkg/vault"
)

// undoneReason is the parked line of a drop that undo returns to review.
const undoneReason = "undone: taken back out of the vault"

// ErrCannotUndo marks a refusal, which has changed nothing.
var ErrCannotUndo = errors.New("cannot be undone")

// Undo is the plan for taking back a drop, a link or a repair.
type Undo struct {
	// Record makes it happen when it is committed.
	Record journal.Record
	// Action is that of the record taken back.
	Action journal.Action
	// Before holds the notes that Record edits, as they were.
	Before map[string][]byte
	// Remarks name what stays in the vault, and why.
	Remarks []string
}

// Undoer plans undos, each as if those before it had been committed.
type Undoer struct {
	*Tx
	notes     map[string][]byte
	leftovers map[string][]vault.Edit
	undone    map[string]bool
}

// Undoer returns an Undoer, which must not outlive the Tx.
func (tx *Tx) Undoer() *Undoer {
	return &Undoer{Tx: tx, notes: map[string][]byte{}, leftovers: maps.Clone(tx.Journal.State.Leftovers), undone: map[string]bool{}}
}

// Undoable returns, newest first, the ids of the filings, links and repairs that
// were made since a time and still stand.
func Undoable(state *journal.State, since time.Time) []string {
	records := map[journal.Position]string{}
	for id, drop := range state.Drops.All() {
		if drop.Outcome == journal.Filed && drop.Unix >= since.Unix() {
			records[drop.At] = max(records[drop.At], id)
		}
	}
	for id, change := range state.Changes {
		if change.Unix >= since.Unix() {
			records[change.At] = id
		}
	}
	var ids []string
	for _, at := range slices.Backward(slices.SortedFunc(maps.Keys(records), journal.Position.Compare)) {
		ids = append(ids, records[at])
	}
	return ids
}

// Plan works out how to take back whatever has that id, or refuses with ErrCannotUndo.
func (u *Undoer) Plan(id string) (*Undo, error) {
	p := &undoPlan{Undoer: u, renames: vault.Renames{}, after: map[string][]byte{}}
	p.Before = map[string][]byte{}
	p.Record = journal.Record{Action: journal.Undo, ID: journal.NewID(), By: journal.ByPerson, Leftovers: map[string][]vault.Edit{}}
	var err error
	drop := u.Journal.State.Drops.Get(id)
	switch _, isChange := u.Journal.State.Changes[id]; {
	case isChange && !u.undone[id]:
		err = p.undoChange(id)
	case drop == nil:
		err = refusal("no drop, link or repair that still stands has this id; see: vaultctl log")
	case drop.Outcome == journal.Undone:
		err = refusal("it has been undone already, and waits in: vaultctl review list")
	case drop.Outcome != journal.Filed:
		err = refusal("its outcome is %s, so it put nothing in the vault", drop.Outcome)
	default:
		err = p.undoFiling(id)
	}
	if err != nil {
		return nil, fmt.Errorf("%s %w", id, err)
	}
	p.finish()
	return &p.Undo, nil
}

func refusal(format string, args ...any) error {
	return fmt.Errorf("%w: %w", ErrCannotUndo, fmt.Errorf(format, args...))
}

// undoChange takes back a link or a repair, from as many notes as it can.
func (p *undoPlan) undoChange(id string) error {
	steps, err := p.stepsOfChange(id)
	if err != nil {
		return err
	}
	if err := p.takeAll(steps); err != nil {
		return err
	}
	if len(p.order) == 0 && len(p.Remarks) > 0 {
		return refusal("%s", p.Remarks[0])
	}
	return nil
}

// undoFiling takes back a drop's note or entry, its links, and its mark on the
// note that it superseded. Only the first can make it refuse.
func (p *undoPlan) undoFiling(id string) error {
	record, err := p.Journal.Read(p.Journal.State.Drops.Get(id).At, true)
	if err != nil {
		return err
	}
	if err := p.returnToReview(record); err != nil {
		return err
	}
	if len(record.Edits) == 0 {
		p.Action = record.Action
		return nil
	}
	filing := step{edit: record.Edits[0], path: p.Journal.State.Drops.Get(id).Path}
	found, err := Locate(p.Journal, p.Vault, id, true)
	if err == nil {
		filing.path = found
	} else if !errors.Is(err, ErrGone) {
		return refusal("%w", err)
	}
	p.renames.Add(filing.edit.Path, filing.path)
	steps, err := p.stepsOfLinks(id, filing)
	if err != nil {
		return err
	}
	for _, edit := range record.Edits[1:] {
		steps = append(steps, p.locate(record, edit, edit.Path))
	}
	if err := p.noteRepairs(id); err != nil {
		return err
	}
	p.Action, p.first = record.Action, filing.path
	if err := p.takeAll(steps); err != nil {
		return err
	}
	if err := p.takeFiling(record, filing, found == ""); err != nil {
		return err
	}
	content, err := p.load(filing.path)
	if content == nil {
		p.Record.Dequeue = slices.Compact([]string{filing.path, filing.edit.Path})
	}
	return err
}

func (p *undoPlan) takeFiling(record *journal.Record, filing step, lost bool) error {
	content, err := p.load(filing.path)
	if err == nil {
		err = p.take(filing)
	}
	// Without an id, text that was reworded cannot be told from text that was deleted.
	hasID := string(traceOf(record.ID, filing.edit)) == record.ID
	switch {
	case err == nil:
		if left := p.after[filing.path]; left != nil && filing.edit.Before == "" && !filing.edit.Hunks[0].Scaffold {
			p.remark("%s stays, with what was added to it", filing.path)
		}
	case !errors.Is(err, vault.ErrChanged):
		return refusal("%w", err)
	case bytes.IndexByte(content, 0) >= 0:
		return refusal("%s is no longer saved as UTF-8; save it so", filing.path)
	case content == nil || (lost && hasID && !bytes.Contains(content, longestLine(record.ID, filing.edit))):
		p.remark("its text had already been removed from %s", filing.path)
	default:
		return refusal("in %s, %w; put it back as it was, or remove the drop's text yourself", filing.path, err)
	}
	return nil
}

// returnToReview sends back every drop that a record filed: a pre-routed note
// may have settled a parked one too.
func (p *undoPlan) returnToReview(record *journal.Record) error {
	p.Record.Originals = map[string]vault.Text{}
	for _, fate := range record.Fates {
		if fate.Outcome != journal.Filed {
			continue
		}
		original, kept := record.Originals[fate.ID]
		if !kept {
			return refusal("it held a secret, so the journal has no copy; remove its text from %s yourself (the drop is in the outbox, at %s)",
				p.Journal.State.Drops.Get(fate.ID).Path, fate.Kept)
		}
		to, err := p.Outbox.FreePath(queue.ReviewDir, fate.File, fate.ID)
		if err != nil {
			return err
		}
		p.Record.Originals[fate.ID] = original
		p.Record.Transfers = append(p.Record.Transfers, journal.Transfer{ID: fate.ID, To: to, Rewrite: true, Reason: undoneReason})
		fate.Suggestions = p.placeOf(p.Journal.State.Drops.Get(fate.ID).Path, fate.Confidence)
		fate.Outcome, fate.Path, fate.Kept, fate.Reason = journal.Undone, "", to, undoneReason
		p.Record.Fates = append(p.Record.Fates, fate)
	}
	return nil
}

// placeOf suggests where a drop was, so that accepting it takes the undo back.
func (p *undoPlan) placeOf(path string, confidence float64) []journal.Suggestion {
	switch place := p.Vault.Classify(path); {
	case place.Project != "":
		return []journal.Suggestion{{Project: place.Project, Probability: confidence}}
	case place.Folder != "":
		return []journal.Suggestion{{Folder: place.Folder, Probability: confidence}}
	}
	return nil
}
