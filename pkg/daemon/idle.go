package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"go.uber.org/zap"

	"github.com/vaultd/vaultd/pkg/drain"
	"github.com/vaultd/vaultd/pkg/llm"
)

const (
	budgetPeriod = time.Hour
	// idleRetry is the wait after a failure, or for another tool's model to leave.
	idleRetry = time.Minute
	never     = time.Duration(math.MaxInt64)
)

var errOtherModel = errors.New("idle work waits while another tool's model is loaded")

// idleState schedules deferred work.
type idleState struct {
	// idleDue is when to try next; zero means that there is nothing to do.
	idleDue     time.Time
	periodStart time.Time
	spent       time.Duration
}

// stir notes activity: there may be deferred work, once it is quiet again.
func (d *daemon) stir() { d.idleDue = time.Now().Add(d.app.Config.IdleAfter.Std()) }

// idle does deferred work if it is due, and returns how soon to be called again.
func (d *daemon) idle(ctx context.Context) time.Duration {
	started := time.Now()
	if d.idleDue.IsZero() {
		return never
	} else if started.Before(d.idleDue) {
		return d.idleDue.Sub(started)
	}
	if started.Sub(d.periodStart) >= budgetPeriod {
		d.periodStart, d.spent = started, 0
	}
	yielding, done := d.signals.untilNeeded(ctx)
	defer done()
	budgeted, cancel := context.WithTimeout(yielding, d.app.Config.IdleBudget.Std()-d.spent)
	defer cancel()
	report, err := d.deferredWork(budgeted, true)
	d.spent += time.Since(started)

	switch d.idleDue = report.RetryAt; {
	case yielding.Err() != nil:
		d.idleDue = time.Now().Add(time.Second)
		return 0
	case budgeted.Err() != nil:
		d.idleDue, err = d.periodStart.Add(budgetPeriod), errors.New("this hour's idle_budget is spent; to do the rest now, stop the daemon and run: vaultd --drain")
	case err != nil:
		d.idleDue = time.Now().Add(idleRetry)
	}
	d.postDeferred(report, err)
	return 0
}

func (d *daemon) postDeferred(report drain.Report, err error) {
	d.bulletin.Deferred = nil
	for _, hold := range report.Holds {
		d.bulletin.Deferred = append(d.bulletin.Deferred, hold.String())
	}
	if err != nil {
		d.bulletin.Deferred = append(d.bulletin.Deferred, err.Error())
	}
	if report.Consolidated > 0 {
		d.log.Info("consolidated", zap.Int("notes", report.Consolidated), zap.Int("linked", report.Linked), zap.Int("proposed", report.Proposed))
	}
	d.post()
}

// deferredWork embeds, drains, probes and, if asked, gathers the model's evidence.
// A step that fails does not keep the others from running.
func (d *daemon) deferredWork(ctx context.Context, gather bool) (drain.Report, error) {
	embedErr := d.repeat(ctx, d.embeddings != nil, func() (bool, error) { return d.embeddings.Fill(ctx, d.index) })
	if errors.Is(embedErr, llm.ErrWouldEvict) {
		embedErr = nil // doctor says so; nothing here can change it
	}
	report, drainErr := d.drainer.Run(ctx)
	probeErr := d.repeat(ctx, d.model.Judges(), func() (bool, error) { return false, d.probeHeadings(ctx) })
	progress := d.progress("Calibrating")
	gatherErr := d.repeat(ctx, gather, func() (bool, error) {
		more, err := d.learner.Gather(ctx)
		progress(d.learner.Gathered())
		return more, err
	})
	progress(0, 0)
	return report, cmp.Or(drainErr, embedErr, probeErr, gatherErr)
}

// repeat runs a step of model work until there is no more, or the GPU is wanted elsewhere.
func (d *daemon) repeat(ctx context.Context, more bool, step func() (more bool, err error)) (err error) {
	for more && err == nil && ctx.Err() == nil {
		if other, _ := d.model.OtherLoaded(ctx); other != "" && d.serving {
			return fmt.Errorf("%w (%s)", errOtherModel, other)
		}
		more, err = step()
	}
	return err
}
