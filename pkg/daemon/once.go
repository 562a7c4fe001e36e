package daemon

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/vaultd/vaultd/pkg/drain"
	"github.com/vaultd/vaultd/pkg/drop"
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

// Drain does the deferred work now, without a budget. With calibrate it also
// gathers the model's evidence on the vault, which may take many minutes.
func Drain(ctx context.Context, options Options, calibrate bool) (report drain.Report, err error) {
	err = run(ctx, options, func(d *daemon) error {
		return d.withStages(ctx, func() error {
			if err := d.clearTheWay(ctx); err != nil {
				return err
			}
			d.drainer.Eager = true
			d.announce("doing deferred work")
			report, err = d.deferredWork(ctx, calibrate)
			d.postDeferred(report, err)
			return errors.Join(err, ctx.Err())
		})
	})
	return report, err
}
