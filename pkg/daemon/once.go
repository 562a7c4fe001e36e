package daemon

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/drain"
	"github.com/vaultd/vaultd/pkg/drop"
	"github.com/vaultd/vaultd/pkg/learn"
)

// Once handles what is pending and returns. It fails if something blocks the queue.
func Once(ctx context.Context, options Options) error {
	return run(ctx, options, func(d *daemon) error {
		err := d.withStages(ctx, func() error { return d.handlePending(ctx) })
		d.block(err)
		d.bulletin.Held = d.heldFiles()
		d.announce("")
		if err != nil {
			return err
		}
		var stuck []error
		for _, held := range d.bulletin.Held {
			if d.holds[held.File].Costly {
				stuck = append(stuck, fmt.Errorf("%s: %s", drop.Redact(held.File), held.Reason))
			}
		}
		return errors.Join(stuck...)
	})
}

func (d *daemon) handlePending(ctx context.Context) error {
	d.recallHeadingProbe(ctx)
	for {
		settled, err := d.pass(ctx)
		if err != nil || (settled == 0 && d.settling == 0) {
			return err
		}
		if settled == 0 {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-time.After(d.settling):
			}
		}
	}
}

// DrainReport says what Drain did.
type DrainReport struct {
	drain.Report
	// Calibration is the one in force, if Drain was asked for it.
	Calibration *learn.Summary `json:"calibration,omitempty"`
}

// String gives the report for a reader, each line ended.
func (r DrainReport) String() string {
	if r.Calibration == nil {
		return r.Report.String()
	}
	text := fmt.Sprintf("%sCalibrated: %s.\n", r.Report, r.Calibration.Filing())
	if r.Calibration.Model != config.Builtin {
		text += fmt.Sprintf("The model's weight: %s.\n", r.Calibration.Weight())
	}
	return text
}

// Drain does the deferred work now, without a budget. With calibrate it also
// gathers the model's evidence on the vault, which may take many minutes.
func Drain(ctx context.Context, options Options, calibrate bool) (report DrainReport, err error) {
	err = run(ctx, options, func(d *daemon) error {
		return d.withStages(ctx, func() error {
			if err := d.clearTheWay(ctx); err != nil {
				return err
			}
			d.drainer.Eager = true
			d.announce("doing deferred work")
			report.Report, err = d.deferredWork(ctx, calibrate)
			d.postDeferred(report.Report, err)
			if summary, unread := learn.ReadSummary(d.app.Config); calibrate && err == nil && unread == nil {
				report.Calibration = &summary
			}
			return errors.Join(err, ctx.Err())
		})
	})
	return report, err
}
