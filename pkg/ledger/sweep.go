package ledger

import (
	"cmp"
	"errors"

	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/queue"
	"github.com/vaultd/vaultd/pkg/vault"
)

// Swept is one drop that a crash had left in flight.
type Swept struct {
	ID   string `json:"id"`
	File string `json:"file"`
	// State is the state file that survived, if one did.
	State string `json:"state,omitempty"`
	// Action is "finished", "requeued", or "cleared" when the drop was never claimed.
	Action  string          `json:"action"`
	Outcome journal.Outcome `json:"outcome,omitempty"`
	Path    string          `json:"path,omitempty"`
}

// Sweep settles every claim. The caller holds the singleton lock and has no drop
// in flight, so whatever is claimed was left by a crash or by an error.
func (tx *Tx) Sweep(crashed bool) ([]Swept, error) {
	claims, err := tx.Outbox.Claims()
	if err != nil {
		return nil, err
	}
	swept := make([]Swept, 0, len(claims))
	for _, claim := range claims {
		result := Swept{ID: claim.ID, File: claim.File, State: claim.State, Action: "cleared"}
		if claim.Path != "" {
			result.Action = "requeued"
			result.Path, err = tx.Requeue(claim, crashed)
		} else {
			if settled := tx.Journal.State.Drops.Get(claim.ID); settled != nil {
				result.Action, result.Outcome, result.Path = "finished", settled.Outcome, settled.Path
			}
			err = tx.Outbox.Finish(claim)
		}
		if err != nil {
			return swept, err
		}
		swept = append(swept, result)
	}
	return swept, nil
}

// Requeue puts a claimed drop back to wait, and returns where. The journal notes
// its id and crashes first; a full disk that prevents this must not strand the drop.
func (tx *Tx) Requeue(claim queue.Claim, crashed bool) (string, error) {
	content, err := tx.Outbox.Read(claim.Path)
	if err != nil && !errors.Is(err, durable.ErrTooLarge) {
		return "", err
	}
	claim.ID = cmp.Or(claim.ID, journal.NewID())
	_, original := queue.SplitParked(content)
	known := tx.Journal.State.Waiting[claim.ID]
	waiting := journal.Waiting{Hash: vault.Hash(original), Crashes: known.Crashes}
	if crashed {
		waiting.Crashes++
	}
	if waiting != known {
		_ = tx.Commit(journal.Record{Action: journal.Requeue, ID: claim.ID, Waiting: &waiting})
	}
	return tx.Outbox.Release(claim)
}
