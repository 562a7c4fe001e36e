package drain

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/ledger"
	"github.com/vaultd/vaultd/pkg/llm"
	"github.com/vaultd/vaultd/pkg/queue"
)

const (
	// saveEvery is how much work is gathered before it is journaled. A kill
	// only makes the next run do that much again.
	saveEvery = 2 * time.Second
	// saveGrace is how long a cancelled run may wait for the write lock.
	saveGrace = 300 * time.Millisecond
)

// consolidation is one pass over the consolidate queue.
type consolidation struct {
	*Drainer

	report   *Report
	verdicts *verdicts
	// judges is set if the model decides. Otherwise similarity alone proposes,
	// for the reason in unjudged.
	judges   bool
	unjudged string

	// unsaved and finished are the verdicts and the entries since the last save.
	unsaved  []journal.Pair
	finished []string
	saved    time.Time
}

func (d *Drainer) consolidate(ctx context.Context, report *Report) error {
	entries, err := d.Outbox.Pending(queue.Consolidate)
	if err != nil || len(entries) == 0 && d.reconciled == d.Index.Generation() {
		return err
	}
	if d.Config.Links == config.LinksOff {
		return d.complete(ctx, queue.Consolidate, entries)
	}
	c := &consolidation{Drainer: d, report: report, saved: time.Now()}
	generation := d.Index.Generation()
	if c.verdicts, err = d.links.reconcile(ctx); err != nil {
		return err
	}
	d.reconciled = generation
	if entries, err = d.Outbox.Pending(queue.Consolidate); err != nil || len(entries) == 0 {
		return err
	}
	if err := c.chooseJudge(ctx); err != nil {
		return c.holdAll(ctx, len(entries), err)
	}
	err = c.workOff(ctx, entries)
	if ctx.Err() != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), saveGrace)
		defer cancel()
	}
	return errors.Join(err, c.save(ctx))
}

func (c *consolidation) chooseJudge(ctx context.Context) error {
	if !c.Model.Judges() {
		c.unjudged = "the notes are alike, and no model is configured to judge them"
		return nil
	}
	if err := c.modelFree(ctx); err != nil {
		return err
	}
	aptitude, err := rememberedProbe(ctx, c.Config, c.Model)
	if c.judges = aptitude.Trusted(); err == nil && !c.judges {
		c.unjudged = "the notes are alike, and the model failed the test for judging links"
		c.report.Notice = fmt.Sprintf("%s does not judge links: in its test it %s. Similar notes are proposed instead.", c.Config.Model, aptitude)
	}
	return err
}

// modelFree returns an llm.UnavailableError unless the model can be called
// without pushing another tool's out of memory.
func (c *consolidation) modelFree(ctx context.Context) error {
	if err := c.Model.Ready(ctx); err != nil || c.Eager {
		return err
	}
	other, err := c.Model.OtherLoaded(ctx)
	if err == nil && other != "" {
		return &llm.UnavailableError{Cause: "another tool has loaded " + other, Remedy: "links are judged once it is unloaded"}
	}
	return err
}

// holdAll reports that the rest of the queue waits for the model.
func (c *consolidation) holdAll(ctx context.Context, entries int, cause error) error {
	if _, waits := errors.AsType[*llm.UnavailableError](cause); !waits || ctx.Err() != nil {
		return cause
	}
	c.report.hold(queue.Consolidate, entries, setback{reason: cause.Error(), until: time.Now().Add(firstRetry)})
	return nil
}

func (c *consolidation) workOff(ctx context.Context, entries []string) error {
	slices.SortStableFunc(entries, func(a, b string) int { return c.setbacks[a].until.Compare(c.setbacks[b].until) })
	for i, entry := range entries {
		if c.judges {
			if err := c.modelFree(ctx); err != nil {
				return c.holdAll(ctx, len(entries)-i, err)
			}
		}
		s, done := c.attempt(ctx, entry, func() error { return c.relate(ctx, entry) })
		switch {
		case done:
			c.finished = append(c.finished, entry)
		case ctx.Err() != nil:
			return ctx.Err()
		default:
			c.report.hold(queue.Consolidate, 1, s)
		}
		if time.Since(c.saved) >= saveEvery {
			if err := c.save(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// save journals the verdicts, and only then lets their entries leave the queue.
func (c *consolidation) save(ctx context.Context) error {
	if len(c.unsaved)+len(c.finished) == 0 {
		return nil
	}
	err := c.Ledger.Do(ctx, func(tx *ledger.Tx) error {
		if err := record(tx, journal.ByVaultd, c.unsaved, nil); err != nil {
			return err
		}
		return c.Outbox.Complete(queue.Consolidate, c.finished...)
	})
	if err != nil {
		return err
	}
	c.report.Consolidated += len(c.finished)
	for _, pair := range c.unsaved {
		if pair.Verdict == journal.Proposed {
			c.report.Proposed++
		} else {
			c.report.Unrelated++
		}
	}
	c.unsaved, c.finished, c.saved = nil, nil, time.Now()
	return nil
}
