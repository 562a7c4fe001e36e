package ledger

import (
	"errors"
	"io/fs"
	"path"

	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/queue"
	"github.com/vaultd/vaultd/pkg/vault"
)

// Vanished returns the ids of the drops in review whose files are nowhere in the
// outbox: neither where they were parked, nor renamed, nor on their way to a retry.
func Vanished(state *journal.State, outbox *queue.Outbox) ([]string, error) {
	var missing []string
	for _, id := range state.InReview() {
		if exists, err := outbox.Exists(state.Drops.Get(id).Path); err != nil {
			return nil, err
		} else if !exists {
			missing = append(missing, id)
		}
	}
	if len(missing) == 0 {
		return nil, nil
	}
	present, err := presentDrops(outbox)
	var vanished []string
	for _, id := range missing {
		if drop := state.Drops.Get(id); !present[id] && !present[drop.Hash] && !present[path.Base(drop.Path)] {
			vanished = append(vanished, id)
		}
	}
	return vanished, err
}

// presentDrops returns all by which an unsettled drop may be known: its hash, its
// name while it waits, since it may have been edited, and its id once it is claimed.
func presentDrops(outbox *queue.Outbox) (map[string]bool, error) {
	present := map[string]bool{}
	paths, parkedErr := outbox.Parked()
	inbox, inboxErr := outbox.Scan()
	for _, item := range inbox.Items {
		paths, present[path.Base(item.Path)] = append(paths, item.Path), true
	}
	for _, rel := range paths {
		if content, err := outbox.Read(rel); err == nil {
			_, original := queue.SplitParked(content)
			present[vault.Hash(original)] = true
		} else if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, durable.ErrTooLarge) {
			return nil, err
		}
	}
	// Claims come last, since the daemon takes files out of raw/ without the write lock.
	claims, claimsErr := outbox.Claims()
	for _, claim := range claims {
		present[claim.ID] = true
	}
	return present, errors.Join(parkedErr, inboxErr, claimsErr)
}

// Restore writes a vanished drop's file again from the journal. A drop that held
// a secret has no copy there, and is recorded as rejected instead.
func (tx *Tx) Restore(id string) error {
	parked, err := tx.Journal.Read(tx.Journal.State.Drops.Get(id).At, true)
	if err != nil {
		return err
	}
	fate, err := tx.Journal.Fate(id)
	if err != nil {
		return err
	}
	original, kept := parked.Originals[id]
	if !kept {
		fate.Outcome, fate.Kept, fate.Reason, fate.Suggestions = journal.Rejected, "", "its file was deleted", nil
		return tx.Commit(journal.Record{Action: journal.Settle, ID: id, By: journal.ByPerson, Fates: []journal.Fate{fate}})
	}
	return tx.Commit(journal.Record{Action: journal.Restore, ID: id, By: journal.ByPerson, Payload: journal.Payload{
		Originals: map[string]vault.Text{id: original},
		Transfers: []journal.Transfer{{ID: id, To: fate.Kept, Rewrite: true, Reason: fate.Reason}},
	}})
}
