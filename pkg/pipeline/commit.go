package pipeline

import (
	"context"
	"errors"
	"math"

	"github.com/vaultd/vaultd/pkg/draft"
	"github.com/vaultd/vaultd/pkg/drop"
	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/ledger"
	"github.com/vaultd/vaultd/pkg/queue"
	"github.com/vaultd/vaultd/pkg/route"
	"github.com/vaultd/vaultd/pkg/vault"
)

// refusal is a reason, found only while writing, for which a drop cannot go where it was bound.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

func isRefusal(err error) bool {
	_, refused := errors.AsType[refusal](err)
	return refused || errors.Is(err, vault.ErrUnsafePath) || errors.Is(err, draft.ErrEncoding) || errors.Is(err, durable.ErrTooLarge)
}

// commit is WRITE and ENQUEUE. It plans from the notes as they are now, and again
// if a person saves one of them in the meantime.
func (p *Pipeline) commit(ctx context.Context, tx *ledger.Tx, j *job) (Result, error) {
	for attempt := 1; ; attempt++ {
		record, err := p.plan(ctx, tx, j)
		if isRefusal(err) && j.by != journal.ByPerson && j.by != journal.ByAgent {
			j.decision = route.Park("%v", err)
			record, err = p.plan(ctx, tx, j)
		}
		if err != nil {
			return Result{}, err
		}
		err = tx.Commit(record)
		if errors.Is(err, vault.ErrConflict) && !errors.Is(err, ledger.ErrUnfinished) && attempt < maxReplans {
			continue
		}
		result := Result{Fate: record.Fates[0]}
		for _, edit := range record.Edits {
			result.Written = append(result.Written, edit.Path)
		}
		return result, err
	}
}

// plan returns the record of a job's fate.
func (p *Pipeline) plan(ctx context.Context, tx *ledger.Tx, j *job) (journal.Record, error) {
	if j.duplicate != nil {
		fate := j.fate(journal.Duplicate)
		fate.Path, fate.Reason = j.duplicate.Path, j.duplicate.Reason
		record := j.record(fate)
		return record, p.retire(&record, j, j.sentDir(), "")
	}
	// Rounded down, since only a folder that was named is certain.
	confidence := math.Floor(j.decision.Confidence*1e4) / 1e4
	if j.decision.Parked() {
		fate := j.fate(journal.Parked)
		fate.Reason, fate.Confidence, fate.Suggestions = drop.Redact(j.decision.Reason), confidence, j.decision.Suggestions
		record := j.record(fate)
		record.By = journal.ByVaultd
		return record, p.retire(&record, j, queue.ReviewDir, fate.Reason)
	}

	edits, err := p.edits(ctx, j)
	if err != nil {
		return journal.Record{}, err
	}
	fate := j.fate(journal.Filed)
	fate.Path, fate.Confidence, fate.Reason = edits[0].Path, confidence, j.draft.Notice
	record := j.record(fate)
	record.Folders, record.Edits = j.folders, edits
	for _, edit := range edits {
		record.Graphify = append(record.Graphify, edit.Path)
	}
	if tx.Vault.Classify(fate.Path).Kind == vault.Lesson || len(j.folders) > 0 && j.decision.Log == "" {
		record.Consolidate = []string{fate.Path}
	}
	if err := p.retire(&record, j, j.sentDir(), ""); err != nil {
		return record, err
	}
	return record, p.resolve(tx, &record, j)
}

// retire adds the move of a job's file to dir, and notes the place in the record's last fate.
func (p *Pipeline) retire(record *journal.Record, j *job, dir, reason string) error {
	to, err := p.Ledger.Outbox.FreePath(dir, j.name, j.id)
	record.Fates[len(record.Fates)-1].Kept = to
	record.Transfers = append(record.Transfers, journal.Transfer{
		From: j.source, ID: j.id, To: to, Rewrite: j.wasParked || reason != "", Reason: reason,
	})
	return err
}

// resolve settles the parked drop that a pre-routed note answers. One that only a
// person may release stays where it is.
func (p *Pipeline) resolve(tx *ledger.Tx, record *journal.Record, j *job) error {
	if j.drop.Directive == nil || j.drop.Directive.Resolves == "" || j.drop.Directive.Resolves == j.id {
		return nil
	}
	parked, err := p.parkedJob(tx.Journal, j.drop.Directive.Resolves)
	if errors.Is(err, ErrNotInReview) || (err == nil && parked.hazard != nil) {
		record.Fates[0].Reason = "its resolves names no parked drop that it may settle"
		return nil
	} else if err != nil {
		return err
	}
	fate := parked.fate(journal.Filed)
	fate.Path, fate.Reason = record.Fates[0].Path, "resolved by "+j.id
	record.Fates = append(record.Fates, fate)
	record.Originals[parked.id] = vault.Text(parked.original)
	return p.retire(record, parked, parked.sentDir(), "")
}
