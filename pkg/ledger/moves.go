package ledger

import (
	"errors"
	"io/fs"
	"path"

	"github.com/vaultd/vaultd/pkg/journal"
)

// Follow records what a person moved in the vault: seen maps drops' ids to the
// notes that hold them now, and moved maps old paths to new. A filed note in
// another folder becomes a label; queue entries and verdicts keep up.
func (tx *Tx) Follow(seen, moved map[string]string) error {
	record := journal.Record{Action: journal.Label, By: journal.ByPerson}
	for id, now := range seen {
		filed := tx.Journal.State.Drops.Get(id)
		if filed == nil || filed.Outcome != journal.Filed || filed.Path == now {
			continue
		}
		if _, err := Locate(tx.Journal, tx.Vault, id, false); err == nil {
			continue // the other is a copy
		}
		// A folder that is gone was renamed or archived whole, which corrects nothing.
		_, err := tx.Vault.Stat(path.Dir(filed.Path))
		refiled := !errors.Is(err, fs.ErrNotExist) && path.Dir(filed.Path) != path.Dir(now)
		record.Moves = append(record.Moves, journal.Move{ID: id, Path: now, Refiled: refiled})
	}
	if len(moved) > 0 {
		record.Pairs = movedPairs(tx.Journal.State, moved)
		if err := tx.Outbox.Follow(moved); err != nil {
			return err
		}
	}
	if len(record.Moves)+len(record.Pairs) == 0 {
		return nil
	}
	return tx.Commit(record)
}

func movedPairs(state *journal.State, moved map[string]string) []journal.Pair {
	var withdrawn, renamed []journal.Pair
	for _, pair := range state.Pairs {
		old := pair
		for _, side := range []*journal.Side{&pair.A, &pair.B} {
			if to, ok := moved[side.Path]; ok {
				side.Path = to
			}
		}
		if pair != old {
			withdrawn = append(withdrawn, journal.Pair{A: journal.Side{Path: old.A.Path}, B: journal.Side{Path: old.B.Path}, Verdict: journal.Withdrawn})
			renamed = append(renamed, pair)
		}
	}
	return append(withdrawn, renamed...)
}
