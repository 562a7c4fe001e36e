package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/vaultd/vaultd/pkg/drop"
	"github.com/vaultd/vaultd/pkg/ledger"
	"github.com/vaultd/vaultd/pkg/pipeline"
	"github.com/vaultd/vaultd/pkg/queue"
)

// Sweep finishes or requeues what a crash left in flight. It fails with
// ErrRunning beside a daemon, which has swept for itself.
func (a *App) Sweep(ctx context.Context) (swept []ledger.Swept, err error) {
	err = a.asConsumer(ctx, func() error {
		swept, err = a.pipeline().Sweep(ctx, true)
		return err
	})
	return swept, err
}

// Flush files the pre-routed notes when nothing else will: no daemon runs, work is
// not paused, and the reference's hook is not registered.
func (a *App) Flush(ctx context.Context) ([]LogLine, error) {
	items, err := a.Outbox.ScanRouted()
	if len(items) == 0 || err != nil || a.Running() || a.Paused() {
		return nil, err
	}
	if _, leftToHook := a.ReferenceHook(); leftToHook {
		return nil, nil
	}
	var lines []LogLine
	err = a.asConsumer(ctx, func() error {
		p := a.pipeline()
		defer p.Close()
		if _, err := p.Sweep(ctx, true); err != nil {
			return err
		}
		ready, _ := queue.NewSettler().Sift(items, time.Now())
		for _, item := range ready {
			result, err := p.Handle(ctx, item)
			if _, held := errors.AsType[*pipeline.HeldError](err); err == nil {
				lines = append(lines, NewLogLine(result.Fate))
			} else if !held && !errors.Is(err, pipeline.ErrGone) {
				return fmt.Errorf("%s waits: %w", drop.Redact(item.Path), err)
			}
		}
		return nil
	})
	return lines, err
}

func (a *App) asConsumer(ctx context.Context, work func() error) error {
	if err := a.CheckConsumer(); err != nil {
		return err
	}
	release, err := a.Singleton(ctx)
	if err != nil {
		return err
	}
	defer release()
	_ = a.Post(Bulletin{PID: os.Getpid()}) // only names us to a second consumer
	return work()
}
