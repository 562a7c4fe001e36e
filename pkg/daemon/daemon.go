// Package daemon is the loop: it watches the outbox, hands each drop to the
// pipeline, waits out whatever blocks it, and spends idle time on deferred work.
package daemon

import (
	"context"
	"errors"
	"os"
	"reflect"
	"runtime/debug"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/drain"
	"github.com/vaultd/vaultd/pkg/embed"
	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/learn"
	"github.com/vaultd/vaultd/pkg/llm"
	"github.com/vaultd/vaultd/pkg/pipeline"
	"github.com/vaultd/vaultd/pkg/queue"
)

// Options say how to run. The functions may be nil.
type Options struct {
	Flags config.Flags
	// TakeOver claims an outbox that another machine has been consuming.
	TakeOver bool
	// Verbose copies the log to standard error.
	Verbose bool
	// OnFate hears of each drop that is settled, and Progress of long work.
	OnFate   func(app.LogLine)
	Progress func(label string) func(done, total int)
}

// daemon is one run under one config. Unless a comment says otherwise, its fields
// belong to the goroutine of the loop.
type daemon struct {
	Options
	app *app.App
	log *zap.Logger

	model      *llm.Client
	index      *index.Index
	embeddings *embed.Store
	learner    *learn.Learner
	pipeline   *pipeline.Pipeline
	drainer    *drain.Drainer

	signals *signals
	settler *queue.Settler
	backlog
	idleState
	serving bool
	// crashed is true until what the last run left has been swept.
	crashed, unswept bool
	posted, bulletin app.Bulletin
	background       sync.WaitGroup
}

// run takes the singleton lock, and calls work with a daemon that holds it.
func run(ctx context.Context, options Options, work func(d *daemon) error) error {
	a, err := app.Open(options.Flags)
	if err != nil {
		return err
	}
	defer a.Close()
	model, err := a.Model()
	if err != nil {
		return err
	}
	release, err := a.Singleton(ctx)
	if err != nil {
		return err
	}
	defer release()
	log, closeLog := newLogger(a.Config.LogFile(), options.Verbose)
	defer closeLog()

	d := &daemon{
		Options: options, app: a, log: log, model: model, settler: queue.NewSettler(), signals: newSignals(),
		crashed: true, unswept: true, bulletin: app.Bulletin{PID: os.Getpid()},
		pipeline: &pipeline.Pipeline{Ledger: a.Ledger(), Model: model, Rewrite: a.Config.Draft == config.DraftRewrite},
	}
	defer d.pipeline.Close()
	a.Daemon, a.Progress = true, d.progress("Indexing")
	if options.TakeOver {
		if err := a.BecomeConsumer(true); err != nil {
			return err
		}
	}
	log.Info("started", zap.Int("pid", os.Getpid()), zap.String("model", a.Config.Model))
	defer log.Info("stopped")
	return work(d)
}

// withStages indexes the vault and loads or trains the classifier, then calls work.
func (d *daemon) withStages(ctx context.Context, work func() error) error {
	if err := d.app.Vault.Check(); err != nil {
		return err
	}
	d.announce("indexing the vault")
	return d.app.WithIndex(ctx, func(ix *index.Index) error {
		learning := d.app.Learning(ix, d.model)
		d.index, d.embeddings, d.learner = ix, learning.Embeddings, learn.Open(learning)
		d.pipeline.Index, d.pipeline.Judge = ix, d.learner
		d.drainer = drain.New(drain.Options{
			Config: d.app.Config, Vault: d.app.Vault, Outbox: d.app.Outbox, Ledger: d.app.Ledger(),
			Index: ix, Model: d.model, Embeddings: d.embeddings,
		})
		d.announce("learning the vault")
		if err := d.learner.Ready(ctx, d.progress("Learning")); err != nil {
			return err
		}
		debug.FreeOSMemory() // indexing and training need far more than filing does
		d.block(nil)
		d.announce("")
		return work()
	})
}

func (d *daemon) progress(label string) func(done, total int) {
	if d.Progress == nil {
		return func(int, int) {}
	}
	return d.Progress(label)
}

func (d *daemon) announce(activity string) {
	d.bulletin.Activity = activity
	d.post()
}

// block records why the queue waits, or with nil that it does not.
func (d *daemon) block(cause error) {
	reason := ""
	if cause != nil && !errors.Is(cause, context.Canceled) && !errors.Is(cause, app.ErrPaused) {
		reason = cause.Error()
	}
	if reason != d.bulletin.Blocked && reason != "" {
		d.log.Warn("drops are waiting", withoutNames(cause))
	} else if reason != d.bulletin.Blocked {
		d.log.Info("filing goes on")
	}
	d.bulletin.Blocked = reason
}

// post publishes the bulletin if it has changed.
func (d *daemon) post() {
	if !reflect.DeepEqual(d.bulletin, d.posted) && d.app.Post(d.bulletin) == nil {
		d.posted = d.bulletin
	}
}

// backoff doubles a wait from one try to the next.
type backoff struct {
	wait time.Duration
	due  time.Time
}

func (b *backoff) fail(limit time.Duration) {
	b.wait = min(max(2*b.wait, 250*time.Millisecond), limit)
	b.due = time.Now().Add(b.wait)
}

func (b *backoff) pending() bool { return time.Now().Before(b.due) }
