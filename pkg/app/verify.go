package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/vaultd/vaultd/pkg/drop"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/ledger"
	"github.com/vaultd/vaultd/pkg/plain"
)

// Verification is what holding journal, queue, index and vault against each other found.
type Verification struct {
	// OK says that no fault is left.
	OK     bool    `json:"ok"`
	Drops  int     `json:"drops"`
	Faults []Fault `json:"faults"`
	// Removed lists the filed drops whose notes people have deleted, which is no fault.
	Removed []RemovedNote `json:"removed"`
}

// Fault is one thing that is wrong.
type Fault struct {
	// Area is "journal", "outbox", "queue", "vault" or "index".
	Area    string `json:"area"`
	Problem string `json:"problem"`
	// Remedy is what a repair does, or else what the user has to do.
	Remedy     string `json:"remedy"`
	Repairable bool   `json:"repairable"`
	Repaired   bool   `json:"repaired"`
}

// RemovedNote is a filed drop that is no longer in the vault.
type RemovedNote struct {
	ID   string `json:"id"`
	Path string `json:"path"`
}

type verifier struct {
	*App
	Verification
	repair bool
}

// Verify looks for faults, and with repair mends those that it can. It rewrites
// no note, except to finish a change that a crash interrupted.
func (a *App) Verify(ctx context.Context, repair bool) (Verification, error) {
	v := &verifier{App: a, repair: repair, Verification: Verification{Faults: []Fault{}, Removed: []RemovedNote{}}}
	for _, check := range []func(context.Context) error{
		v.checkVault, v.checkJournal, v.checkIntent, v.checkClaims, v.checkReview, v.checkTemporaries, v.checkIndex, v.checkQueues,
	} {
		if err := check(ctx); errors.Is(err, errStopVerifying) {
			break
		} else if err != nil {
			return v.Verification, err
		}
	}
	v.OK = !slices.ContainsFunc(v.Faults, func(fault Fault) bool { return !fault.Repaired })
	return v.Verification, nil
}

// errStopVerifying follows a fault after which more checks would raise false alarms.
var errStopVerifying = errors.New("the remaining checks depend on a fault's repair")

// found records a fault, mends it if asked and able, and reports whether it did.
func (v *verifier) found(area, problem, remedy string, mend func() error) bool {
	fault := Fault{Area: area, Problem: drop.Redact(problem), Remedy: remedy, Repairable: mend != nil}
	if v.repair && mend != nil {
		if err := mend(); err != nil {
			fault.Remedy, fault.Repairable = drop.Redact(fmt.Sprintf("could not %s: %v", remedy, err)), false
		} else {
			fault.Repaired = true
		}
	}
	v.Faults = append(v.Faults, fault)
	return fault.Repaired
}

func (v *verifier) checkVault(context.Context) error {
	if err := v.Vault.Check(); err != nil {
		v.found("vault", err.Error(), "verify again once it is back", nil)
		return errStopVerifying
	}
	return nil
}

func (v *verifier) checkJournal(ctx context.Context) error {
	_, err := v.ledger.Audit(ctx, false)
	damage, damaged := errors.AsType[*journal.DamageError](err)
	if !damaged {
		return err
	}
	var lost int
	if !v.found("journal", fmt.Sprintf("%s is damaged at byte %d; if you have a backup of it, restore that first", damage.File, damage.Offset),
		"set the damaged records aside, keeping a copy; what they recorded can no longer be undone",
		func() (err error) {
			lost, err = v.ledger.Audit(ctx, true)
			return err
		}) {
		return errStopVerifying
	}
	v.Faults[len(v.Faults)-1].Remedy += fmt.Sprintf(" (%s)", plain.Count(lost, "line"))
	return nil
}

func (v *verifier) checkIntent(ctx context.Context) error {
	var open *journal.Record
	err := v.ledger.Inspect(ctx, func(j *journal.Journal) (err error) {
		open, err = j.Pending()
		return err
	})
	if open == nil || err != nil {
		return err
	}
	if !v.found("journal", fmt.Sprintf("the change %s (%s) was interrupted", open.ID, open.Action), "finish or abandon it", func() error {
		return v.ledger.Do(ctx, func(*ledger.Tx) error { return nil })
	}) {
		return errStopVerifying
	}
	return nil
}

// checkClaims finds drops in flight that no daemon, here or elsewhere, is handling.
func (v *verifier) checkClaims(ctx context.Context) error {
	claims, err := v.Outbox.Claims()
	if err != nil || v.Running() || v.CheckConsumer() != nil {
		return err
	}
	for _, claim := range claims {
		v.found("outbox", claim.File+" was in flight when vaultd stopped", "finish it or put it back in raw/", func() error {
			_, err := v.Sweep(ctx)
			return err
		})
	}
	return nil
}

func (v *verifier) checkReview(ctx context.Context) error {
	check := func(j *journal.Journal, restore func(id string) error) error {
		v.Drops = j.State.Drops.Len()
		ids, err := ledger.Vanished(j.State, v.Outbox)
		for i := 0; err == nil && i < len(ids); i++ {
			var fate journal.Fate
			if fate, err = j.Fate(ids[i]); err == nil {
				remedy := "restore it from the journal; to be rid of a drop, use: vaultctl review reject"
				if fate.Withheld {
					remedy = "record it as rejected: it held a secret, so the journal has no copy"
				}
				v.found("outbox", fmt.Sprintf("%s, the parked drop %s, is gone", fate.Kept, fate.ID), remedy, func() error { return restore(fate.ID) })
			}
		}
		return err
	}
	if v.repair {
		return v.ledger.Do(ctx, func(tx *ledger.Tx) error { return check(tx.Journal, tx.Restore) })
	}
	return v.ledger.Inspect(ctx, func(j *journal.Journal) error { return check(j, nil) })
}
