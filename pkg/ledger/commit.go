package ledger

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/vaultd/vaultd/pkg/drop"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/queue"
	"github.com/vaultd/vaultd/pkg/vault"
)

// ErrUnfinished marks a change that has begun and could not be completed. It
// stays open in the journal, and the next Do completes it.
var ErrUnfinished = errors.New("a journaled change is waiting to be finished")

// Commit journals a record and carries out its effects. An empty ID or Time is
// filled in. Unless the error is ErrUnfinished, a failure has changed nothing;
// after vault.ErrConflict the caller may plan again from the note's new bytes.
func (tx *Tx) Commit(record journal.Record) error {
	record.ID = cmp.Or(record.ID, journal.NewID())
	if record.Time.IsZero() {
		record.Time = tx.Now()
	}
	if err := tx.Journal.Append(withoutSecrets(record)); err != nil {
		return fmt.Errorf("the journal cannot be written: %w", err)
	}
	if !record.HasEffects() {
		return nil
	}
	return tx.finish(&record, false)
}

func (tx *Tx) recover() error {
	record, err := tx.Journal.Pending()
	if record == nil || err != nil {
		return err
	}
	if err := tx.Journal.Mend(); err != nil {
		return err
	}
	// An unmounted vault would make every edit look as if it had not happened.
	if len(record.Edits) > 0 {
		if err := tx.Vault.Check(); err != nil {
			return err
		}
	}
	tx.Recovered = record
	if err := tx.finish(record, true); errors.Is(err, ErrUnfinished) {
		return err
	}
	return nil
}

// finish carries out an intent and closes it. Each step first looks whether it
// has happened, so finish may run any number of times. An intent that fails
// before its first effect is abandoned; after that, the only way is forward.
func (tx *Tx) finish(record *journal.Record, resumed bool) error {
	failure := tx.carryOut(record, resumed)
	closing := journal.Record{Action: journal.Done, ID: record.ID}
	if failure != nil {
		if begun, err := tx.begun(record, resumed); begun || err != nil {
			return fmt.Errorf("%w: %w", ErrUnfinished, failure)
		}
		closing.Action = journal.Abort
	}
	if err := tx.Journal.Append(closing); err != nil {
		return fmt.Errorf("%w: %w", ErrUnfinished, cmp.Or(failure, err))
	}
	return failure
}

func (tx *Tx) carryOut(record *journal.Record, resumed bool) error {
	// The first transfer comes after every edit, so it proves them all.
	transferred, err := tx.transferBegun(record)
	if err != nil {
		return err
	}
	if !transferred {
		if err := tx.changeVault(record, resumed); err != nil {
			return err
		}
	}
	for _, transfer := range record.Transfers {
		if err := tx.transfer(record, transfer); err != nil {
			return err
		}
	}
	return nil
}

func (tx *Tx) changeVault(record *journal.Record, resumed bool) error {
	for _, folder := range record.Folders {
		if err := tx.Vault.Mkdir(folder); err != nil {
			return err
		}
	}
	for i, edit := range record.Edits {
		err := tx.edit(record, edit, resumed)
		// The first edit is the change; a later one yields to the person who got there first.
		if err != nil && (i == 0 || !errors.Is(err, vault.ErrConflict)) {
			return err
		}
	}
	if resumed {
		// A list that a killed process replaced reads as done, but may not be durable.
		if err := tx.FS.SyncDir(tx.Outbox.Abs(queue.DeferredDir)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if err := tx.enqueue(queue.Consolidate, record.Consolidate, record.Dequeue); err != nil {
		return err
	}
	return tx.enqueue(queue.Graphify, record.Graphify, record.Dequeue)
}

func (tx *Tx) enqueue(list queue.Deferred, added, removed []string) error {
	if err := tx.Outbox.Defer(list, added...); err != nil || len(removed) == 0 {
		return err
	}
	return tx.Outbox.Complete(list, removed...)
}

func (tx *Tx) edit(record *journal.Record, edit vault.Edit, resumed bool) error {
	if resumed {
		if err := tx.Vault.Tidy(edit.Path); err != nil {
			return err
		}
		if applied, err := tx.applied(record, edit, true); applied || err != nil {
			return err
		}
	}
	return tx.Vault.Apply(edit)
}

// begun reports whether any effect of an intent has happened.
func (tx *Tx) begun(record *journal.Record, resumed bool) (bool, error) {
	if transferred, err := tx.transferBegun(record); transferred || err != nil || len(record.Edits) == 0 {
		return transferred, err
	}
	return tx.applied(record, record.Edits[0], resumed)
}

// applied tells whether an edit was made. After a crash, a person may have had
// weeks in which to change the note or move it.
func (tx *Tx) applied(record *journal.Record, edit vault.Edit, resumed bool) (bool, error) {
	content, err := tx.Vault.Load(edit.Path)
	if err != nil {
		return false, err
	}
	hash := vault.Hash(content)
	if hash == edit.After {
		return true, nil
	}
	if record.Action == journal.Settle && edit.Path == record.Edits[0].Path {
		trace := traceOf(record.ID, edit)
		if hash != edit.Before && bytes.Contains(content, trace) {
			return true, nil
		}
		if content != nil || !resumed {
			return false, nil
		}
		found, err := findNotes(tx.Vault, record, edit)
		return len(found) > 0, err
	}
	return hash != edit.Before && edit.ShowsIn(content), nil
}

// withoutSecrets is the form in which a record with a withheld drop is journaled.
// Its edits no longer match their hashes, so recovery can only abandon them.
func withoutSecrets(record journal.Record) journal.Record {
	if !slices.ContainsFunc(record.Fates, func(fate journal.Fate) bool { return fate.Withheld }) {
		return record
	}
	record.Originals = nil
	record.Edits = slices.Clone(record.Edits)
	for i := range record.Edits {
		hunks := slices.Clone(record.Edits[i].Hunks)
		for j := range hunks {
			hunks[j].Inserted = vault.Text(drop.Redact(string(hunks[j].Inserted)))
		}
		record.Edits[i].Hunks = hunks
	}
	return record
}
