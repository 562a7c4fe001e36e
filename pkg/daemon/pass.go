package daemon

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/pipeline"
	"github.com/vaultd/vaultd/pkg/queue"
)

const (
	maxModelWait = 5 * time.Second
	maxDiskWait  = 10 * time.Second
	maxHoldWait  = 5 * time.Minute
	// maxHeldShown bounds the bulletin, which status reads whole.
	maxHeldShown = 100
)

// backlog is what the loop remembers of the files that could not be handled.
type backlog struct {
	holds map[string]*hold
	// needModel holds the files that are known to wait for the model.
	needModel map[string]queue.Item
	// stumbled is the file on which the model last failed. It goes last, in case it is the cause.
	stumbled              string
	modelRetry, diskRetry backoff
	// settling is how soon a file that is still being written may be ready, or 0.
	settling time.Duration
}

type hold struct {
	pipeline.HeldError
	backoff
	modified time.Time
}

// pass handles all that is ready, and reports how many drops met their fate. Its
// error is what blocks the queue.
func (d *daemon) pass(ctx context.Context) (settled int, err error) {
	if err := d.clearTheWay(ctx); err != nil {
		return 0, err
	}
	ready, err := d.ready()
	if err != nil {
		return 0, err
	}
	d.recheckModel(ctx)
	d.block(d.pipeline.Offline)
	for i, item := range ready {
		if d.signals.reload.Load() || d.app.Paused() || ctx.Err() != nil {
			return settled, ctx.Err()
		}
		if i%256 == 0 {
			d.bulletin.Oldest = item.Modified
			d.post()
		}
		if d.mustWait(item) {
			continue
		}
		done, err := d.handle(ctx, item)
		if err != nil {
			d.unswept = true
			return settled, err
		}
		if done {
			settled++
		}
	}
	late, err := d.pipeline.CollectLate(ctx)
	for _, result := range late {
		d.settled(ctx, result)
	}
	return settled, errors.Join(err, d.pipeline.Offline)
}

// clearTheWay checks all that would stop every drop, and sweeps if need be.
func (d *daemon) clearTheWay(ctx context.Context) error {
	if d.app.Paused() {
		return app.ErrPaused
	}
	if err := errors.Join(d.app.Vault.Check(), d.app.Outbox.Prepare()); err != nil {
		return err
	}
	if err := d.app.BecomeConsumer(false); err != nil || !d.unswept {
		return err
	}
	swept, err := d.pipeline.Sweep(ctx, d.crashed)
	for _, drop := range swept {
		d.log.Info("swept", zap.String("id", drop.ID), zap.String("action", drop.Action))
	}
	if err == nil && !d.crashed {
		err = d.pipeline.Writable()
	}
	d.unswept, d.crashed = err != nil, d.crashed && err != nil
	return err
}

// ready lists the files that may be claimed, oldest first.
func (d *daemon) ready() ([]queue.Item, error) {
	inbox, err := d.app.Outbox.Scan()
	if err != nil {
		return nil, err
	}
	holds, needModel := map[string]*hold{}, map[string]queue.Item{}
	for _, item := range inbox.Items {
		if h := d.holds[item.Path]; h != nil && (h.modified.IsZero() || h.modified.Equal(item.Modified)) {
			holds[item.Path] = h
		}
		if d.needModel[item.Path] == item {
			needModel[item.Path] = item
		}
	}
	d.holds, d.needModel = holds, needModel

	var ready []queue.Item
	ready, d.settling = d.settler.Sift(inbox.Items, time.Now())
	if slices.ContainsFunc(ready, queue.Item.Routed) {
		if settings, registered := d.app.ReferenceHook(); registered {
			ready = d.leaveToHook(ready, settings)
		}
	}
	if i := slices.IndexFunc(ready, func(item queue.Item) bool { return item.Path == d.stumbled }); i >= 0 {
		ready = append(slices.Delete(slices.Clone(ready), i, i+1), ready[i])
	}
	return ready, nil
}

func (d *daemon) leaveToHook(items []queue.Item, settings string) []queue.Item {
	return slices.DeleteFunc(items, func(item queue.Item) bool {
		if item.Routed() {
			reason := "left to the Python flush hook in " + settings + "; replace that with: vaultctl agents install"
			d.holds[item.Path] = &hold{HeldError: pipeline.HeldError{Reason: reason}}
		}
		return item.Routed()
	})
}

func (d *daemon) mustWait(item queue.Item) bool {
	_, needsModel := d.needModel[item.Path]
	h := d.holds[item.Path]
	return (needsModel && d.pipeline.Offline != nil) || (h != nil && h.pending())
}

// recheckModel ends an outage once its back-off is over and the server answers.
func (d *daemon) recheckModel(ctx context.Context) {
	if d.pipeline.Offline == nil || d.modelRetry.pending() {
		return
	}
	if d.pipeline.Offline = d.model.Ready(ctx); d.pipeline.Offline != nil {
		d.modelRetry.fail(maxModelWait)
	} else {
		d.modelReturned(ctx)
	}
}

// handle returns an error only if it blocks every drop.
func (d *daemon) handle(ctx context.Context, item queue.Item) (settled bool, err error) {
	working, done := d.signals.untilPaused(ctx)
	defer done()
	result, err := d.pipeline.Handle(working, item)
	if err == nil {
		delete(d.holds, item.Path)
		if result.ModelCalls > 0 {
			d.modelRetry = backoff{}
		}
		d.settled(ctx, result)
		return true, nil
	}
	if working.Err() != nil || errors.Is(err, pipeline.ErrGone) {
		d.unswept = d.unswept || working.Err() != nil
		return false, nil
	}
	if held, ok := errors.AsType[*pipeline.HeldError](err); ok {
		d.hold(item, held)
		return false, nil
	}
	if _, ok := errors.AsType[*pipeline.ModelError](err); !ok {
		return false, err
	}
	if d.needModel[item.Path] = item; d.pipeline.Offline == nil {
		d.pipeline.Offline, d.stumbled = err, item.Path
		d.modelRetry.fail(maxModelWait)
		d.block(err)
		d.post()
	}
	return false, nil
}

func (d *daemon) hold(item queue.Item, held *pipeline.HeldError) {
	h := d.holds[item.Path]
	if h == nil {
		h = &hold{modified: item.Modified}
	}
	// Nothing tells us when a file is closed or becomes readable, and looking is cheap.
	limit := queue.QuietPeriod
	if held.Costly {
		limit = maxHoldWait
	}
	h.HeldError = *held
	h.fail(limit)
	d.holds[held.Path] = h
}

func (d *daemon) heldFiles() []queue.Hold {
	var held []queue.Hold
	for _, file := range slices.Sorted(maps.Keys(d.holds)) {
		if len(held) < maxHeldShown {
			held = append(held, queue.Hold{File: file, Reason: d.holds[file].Reason})
		}
	}
	return held
}

// settled reports a fate, and lets the next drop see its note.
func (d *daemon) settled(ctx context.Context, result pipeline.Result) {
	d.log.Info(string(result.Outcome), fateFields(result.Fate)...)
	if d.OnFate != nil {
		d.OnFate(app.NewLogLine(result.Fate))
	}
	d.stir()
	if len(result.Written) == 0 {
		return
	}
	if changes, err := d.index.Update(ctx, result.Written...); err == nil {
		d.vaultChanged(ctx, changes)
	} else if ctx.Err() == nil {
		d.log.Warn("the index is behind", withoutNames(err))
	}
}
