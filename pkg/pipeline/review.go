package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/vaultd/vaultd/pkg/drop"
	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/ledger"
	"github.com/vaultd/vaultd/pkg/queue"
	"github.com/vaultd/vaultd/pkg/vault"
)

// ErrNotInReview means that no parked drop has the id given.
var ErrNotInReview = errors.New("no such drop waits for review; see: vaultctl review list")

// Review is a parked drop. Its secrets, if it has any, are redacted.
type Review struct {
	ID string `json:"id"`
	// File is its path in the outbox.
	File        string               `json:"file"`
	Subject     string               `json:"subject"`
	Project     string               `json:"project"`
	Reason      string               `json:"reason"`
	Since       time.Time            `json:"since"`
	Suggestions []journal.Suggestion `json:"suggestions"`
	// Restricted says that only a person at a terminal may accept it.
	Restricted bool `json:"restricted"`
	// Secret says why. Agents are then shown neither Subject nor Text.
	Secret bool   `json:"secret"`
	Text   string `json:"-"`
}

// Reviews lists the parked drops, oldest first. A file that another program or a
// person put in needs-review/ is given an id.
func (p *Pipeline) Reviews(ctx context.Context) ([]Review, error) {
	reviews := []Review{}
	err := p.Ledger.Do(ctx, func(tx *ledger.Tx) error {
		if err := p.adoptParked(tx); err != nil {
			return err
		}
		for _, id := range tx.Journal.State.InReview() {
			review, err := p.review(tx.Journal, id)
			if err == nil {
				reviews = append(reviews, review)
			} else if !errors.Is(err, ErrNotInReview) && !errors.Is(err, durable.ErrTooLarge) {
				return err
			}
		}
		return nil
	})
	return reviews, err
}

// Review returns one parked drop.
func (p *Pipeline) Review(id string) (review Review, err error) {
	err = p.Ledger.View(func(history *journal.Journal) error {
		review, err = p.review(history, id)
		return err
	})
	return review, err
}

func (p *Pipeline) review(history *journal.Journal, id string) (Review, error) {
	j, err := p.parkedJob(history, id)
	if err != nil {
		return Review{}, err
	}
	return Review{
		ID: j.id, File: drop.Redact(j.source), Subject: drop.Redact(cmp.Or(j.drop.Subject, j.name)), Project: drop.Redact(j.drop.ProjectName()),
		Reason: j.decision.Reason, Since: history.State.Drops.Get(j.id).Time(), Suggestions: append([]journal.Suggestion{}, j.decision.Suggestions...),
		Restricted: j.hazard != nil, Secret: j.secret(), Text: drop.Redact(j.drop.Body),
	}, nil
}

// parkedJob reads a parked drop as it is now, with the decision that parked it.
func (p *Pipeline) parkedJob(history *journal.Journal, typed string) (*job, error) {
	id := strings.ToUpper(strings.TrimSpace(typed))
	missing := fmt.Errorf("%s: %w", typed, ErrNotInReview)
	parked := history.State.Drops.Get(id)
	if parked == nil || !parked.InReview() {
		return nil, missing
	}
	content, err := p.Ledger.Outbox.Read(parked.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, missing
	} else if err != nil {
		return nil, err
	}
	fate, err := history.Fate(id)
	j := p.newJob(fate.File, parked.Path, content)
	j.id, j.cost = id, fate.Cost
	j.decision.Reason, j.decision.Suggestions = fate.Reason, fate.Suggestions
	return j, err
}

// adoptParked journals the files in needs-review/ that it does not know by that name.
func (p *Pipeline) adoptParked(tx *ledger.Tx) error {
	files, err := tx.Outbox.Parked()
	if err != nil {
		return err
	}
	known := map[string]bool{}
	for _, parked := range tx.Journal.State.Unsettled() {
		known[parked.Path] = true
	}
	for _, file := range files {
		if known[file] {
			continue
		}
		content, err := tx.Outbox.Read(file)
		if err != nil {
			continue
		}
		j := p.newJob(file, file, content)
		if j.id, err = p.identify(tx.Journal, j); err != nil {
			return err
		}
		reason, _ := queue.SplitParked(content)
		fate := j.fate(journal.Parked)
		fate.Kept, fate.Reason = file, drop.Redact(cmp.Or(reason, "found in needs-review/"))
		if err := tx.Commit(j.record(fate)); err != nil {
			return err
		}
	}
	return nil
}

// Reject keeps a parked drop in rejected/, and files nothing.
func (p *Pipeline) Reject(ctx context.Context, id string, by journal.Actor) (fate journal.Fate, err error) {
	err = p.Ledger.Do(ctx, func(tx *ledger.Tx) error {
		j, err := p.parkedJob(tx.Journal, id)
		if err != nil {
			return err
		}
		j.by = by
		record := j.record(j.fate(journal.Rejected))
		if err := p.retire(&record, j, queue.RejectedDir, ""); err != nil {
			return err
		}
		fate = record.Fates[0]
		return tx.Commit(record)
	})
	return fate, err
}

// Retry moves a parked drop back to raw/, as a person might.
func (p *Pipeline) Retry(ctx context.Context, id string) error {
	return p.Ledger.Do(ctx, func(tx *ledger.Tx) error {
		j, err := p.parkedJob(tx.Journal, id)
		if err != nil {
			return err
		}
		if err := tx.Outbox.Prepare(); err != nil {
			return err
		}
		// The hash lets it keep its id even if it was edited.
		if err := tx.Commit(journal.Record{Action: journal.Requeue, ID: j.id, Waiting: &journal.Waiting{Hash: vault.Hash(j.original)}}); err != nil {
			return err
		}
		_, err = tx.Outbox.Release(queue.Claim{ID: j.id, File: j.name, Path: j.source})
		return err
	})
}
