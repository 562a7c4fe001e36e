package daemon

import (
	"context"
	"errors"
	"runtime/debug"
	"time"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/index"
)

// gcPercent trades a little speed for the memory of a process that never exits.
const gcPercent = 50

var errReload = errors.New("the settings changed")

// Serve runs until ctx ends. It returns an error only if it cannot start.
func Serve(ctx context.Context, options Options) error {
	for {
		err := run(ctx, options, func(d *daemon) error { return d.serve(ctx) })
		if ctx.Err() != nil {
			return nil
		}
		if !errors.Is(err, errReload) {
			return err
		}
		options.TakeOver = false
	}
}

// serve outlasts a vault that is not there yet, as at boot.
func (d *daemon) serve(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer d.background.Wait()
	defer stop()
	d.serving = true
	debug.SetGCPercent(gcPercent)
	settings := d.settingsDigest()
	d.background.Go(func() { d.watchOutbox(ctx, settings) })
	for {
		err := d.withStages(ctx, func() error { return d.loop(ctx) })
		if errors.Is(err, errReload) || ctx.Err() != nil {
			return err
		}
		d.block(err)
		d.announce("")
		d.diskRetry.fail(maxDiskWait)
		if err := d.sleep(ctx, d.diskRetry.wait); err != nil {
			return err
		}
	}
}

func (d *daemon) loop(ctx context.Context) error {
	stopFollowing := d.followVault(ctx)
	defer stopFollowing()
	d.checkModel(ctx)
	d.stir()
	for paused := d.app.Paused(); ; {
		_, blocked := d.pass(ctx)
		d.block(blocked)
		d.bulletin.Held, d.bulletin.Oldest = d.heldFiles(), d.oldestAwaitingModel()
		d.post()

		// A call that was in flight at the pause may have loaded the model again.
		if now := errors.Is(blocked, app.ErrPaused); now && !paused {
			paused = true
			_ = d.model.Unload(ctx)
		} else if !now && paused {
			paused = false
			d.warm(ctx)
		}
		wait := d.nextPass(blocked)
		if blocked == nil && d.settling == 0 {
			wait = min(wait, d.idle(ctx))
		}
		if err := d.sleep(ctx, wait); err != nil {
			return err
		}
	}
}

// followVault keeps the index and the classifier current until it is told to stop.
func (d *daemon) followVault(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	watching, learning := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(watching)
		if err := d.index.Watch(ctx, func(changes index.Changes) { d.vaultChanged(ctx, changes) }); ctx.Err() == nil {
			d.log.Error("the vault is no longer watched", withoutNames(err))
		}
	}()
	go func() {
		defer close(learning)
		d.keepLearning(ctx)
	}()
	raise(d.signals.learn)
	return func() { cancel(); <-watching; <-learning }
}

// nextPass is how long the loop may sleep if nothing happens.
func (d *daemon) nextPass(blocked error) time.Duration {
	wait := d.app.Config.Rescan.Std()
	if blocked == nil || errors.Is(blocked, d.pipeline.Offline) {
		d.diskRetry = backoff{}
	} else {
		d.diskRetry.fail(maxDiskWait)
		return min(wait, d.diskRetry.wait)
	}
	if d.pipeline.Offline != nil {
		wait = min(wait, time.Until(d.modelRetry.due))
	}
	if d.settling > 0 {
		wait = min(wait, d.settling)
	}
	for _, h := range d.holds {
		if h.pending() {
			wait = min(wait, time.Until(h.due))
		}
	}
	return wait
}

func (d *daemon) oldestAwaitingModel() (oldest time.Time) {
	for _, item := range d.needModel {
		if oldest.IsZero() || item.Modified.Before(oldest) {
			oldest = item.Modified
		}
	}
	return oldest
}

// sleep returns early when there is something to look at, and fails when the run is over.
func (d *daemon) sleep(ctx context.Context, wait time.Duration) error {
	if d.unswept && d.diskRetry.pending() {
		// Putting a drop back is itself an event, which must not set off the next try.
		select {
		case <-ctx.Done():
		case <-time.After(min(wait, time.Second)):
		}
	}
	timer := time.NewTimer(wait)
	defer timer.Stop()
	select {
	case <-ctx.Done():
	case <-timer.C:
	case <-d.signals.wake:
	case <-d.signals.changed:
		d.stir()
	}
	if d.signals.reload.Load() {
		return errReload
	}
	return ctx.Err()
}
