package ledger

import (
	"bytes"
	"errors"
	"io/fs"
	"path"

	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/queue"
)

// transferBegun reports whether the first of an intent's files has left its
// source or reached its target, which was free when the intent was written.
func (tx *Tx) transferBegun(record *journal.Record) (bool, error) {
	if len(record.Transfers) == 0 {
		return false, nil
	}
	first := record.Transfers[0]
	arrived, err := tx.Outbox.Exists(first.To)
	if arrived || err != nil || first.From == "" {
		return arrived, err
	}
	// Only a claimed file is ours alone; a person may take one out of needs-review/.
	remains, err := tx.Outbox.Exists(first.From)
	return !remains && path.Dir(first.From) == queue.WorkingDir, err
}

func (tx *Tx) transfer(record *journal.Record, transfer journal.Transfer) error {
	if err := durable.MkdirAll(tx.FS, tx.Outbox.Abs(path.Dir(transfer.To)), durable.PrivateDir); err != nil {
		return err
	}
	content := []byte(record.Originals[transfer.ID])
	if transfer.From != "" {
		source, err := tx.Outbox.Read(transfer.From)
		if errors.Is(err, fs.ErrNotExist) {
			return tx.syncTransferred(transfer)
		} else if err != nil && (transfer.Rewrite || !errors.Is(err, durable.ErrTooLarge)) {
			return err
		}
		_, content = queue.SplitParked(source)
	}
	if transfer.Reason != "" {
		content = queue.WithReason(transfer.Reason, content)
	}
	if err := tx.place(record.ID, transfer, content); err != nil || !transfer.Rewrite || transfer.From == "" {
		return err
	}
	return durable.Remove(tx.FS, tx.Outbox.Abs(transfer.From))
}

// syncTransferred makes durable the last step of a transfer that has happened: the
// rename, or else the removal of the source.
func (tx *Tx) syncTransferred(transfer journal.Transfer) error {
	last := transfer.To
	if transfer.Rewrite {
		last = transfer.From
	}
	if err := tx.FS.SyncDir(tx.Outbox.Abs(path.Dir(last))); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// place puts a file at its target, or beside it if someone has taken that name.
func (tx *Tx) place(id string, transfer journal.Transfer, content []byte) error {
	dir, name := path.Split(transfer.To)
	if there, err := tx.Outbox.Read(transfer.To); err == nil && transfer.Rewrite && bytes.Equal(there, content) {
		return tx.FS.SyncDir(tx.Outbox.Abs(dir))
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, durable.ErrTooLarge) {
		return err
	}
	to, err := tx.Outbox.FreePath(dir, name, id)
	if err != nil {
		return err
	}
	if transfer.Rewrite {
		return durable.Create(tx.FS, tx.Outbox.Abs(to), content, durable.PrivateFile)
	}
	return durable.Move(tx.FS, tx.Outbox.Abs(transfer.From), tx.Outbox.Abs(to))
}
