// Package drain does the work that filing defers to idle time: it links related
// notes, and keeps the vault's graph and the repositories' graphs current.
//
// An entry leaves its queue only when its work is done. One that fails is put
// off for longer each time, so that the others get their turn.
package drain

import (
	"context"
	"errors"
	"time"

	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/embed"
	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/ledger"
	"github.com/vaultd/vaultd/pkg/llm"
	"github.com/vaultd/vaultd/pkg/queue"
	"github.com/vaultd/vaultd/pkg/vault"
)

// Options is what a Drainer works on. Model and Embeddings may be nil.
type Options struct {
	Config config.Config
	Vault  *vault.Vault
	Outbox *queue.Outbox
	Ledger *ledger.Ledger
	// Index is open for writing, and current.
	Index      *index.Index
	Model      *llm.Client
	Embeddings *embed.Store
	// Eager calls the model even while another tool's is loaded, for a run that
	// a person asked for.
	Eager bool
}

// Drainer empties the deferred queues. It serves one goroutine.
type Drainer struct {
	Options

	links Links
	// published and reconciled are the index's generations when graph.json and
	// the verdicts were last brought up to date.
	published, reconciled int64
	// setbacks is keyed by a note's path or a repository's root.
	setbacks map[string]setback
}

// New returns a Drainer without touching the disk.
func New(options Options) *Drainer {
	return &Drainer{
		Options:  options,
		links:    Links{options.Vault, options.Ledger, options.Index},
		setbacks: map[string]setback{},
	}
}

// Run does all that can be done now, and writes nothing if there is nothing to
// do. Cancelling ctx stops it at once, with what it had finished kept. Work that
// has to wait is no error: the report says why it does.
func (d *Drainer) Run(ctx context.Context) (Report, error) {
	report := Report{Repositories: []string{}, Holds: []Hold{}}
	if err := d.Vault.Check(); err != nil {
		return report, err
	}
	// The graphs come first, so that a long backlog of notes cannot starve them.
	graphErr := d.drainGraphs(ctx, &report)
	linkErr := d.consolidate(ctx, &report)
	if ctx.Err() != nil {
		return report, ctx.Err()
	}
	if graphErr == nil {
		graphErr = d.publish(ctx, &report)
	}
	return report, errors.Join(graphErr, linkErr)
}

// complete takes finished entries off a queue.
func (d *Drainer) complete(ctx context.Context, list queue.Deferred, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	return d.Ledger.Do(ctx, func(*ledger.Tx) error { return d.Outbox.Complete(list, paths...) })
}

// A failing entry is retried after firstRetry, then after twice as long each
// time, up to lastRetry.
const (
	firstRetry = time.Minute
	lastRetry  = time.Hour
)

// setback is the latest failure of one piece of work.
type setback struct {
	reason string
	delay  time.Duration
	until  time.Time
}

// attempt runs work unless it failed too recently, and returns its setback if
// it is still not done. Being cancelled is no failure.
func (d *Drainer) attempt(ctx context.Context, key string, work func() error) (s setback, done bool) {
	s = d.setbacks[key]
	if time.Now().Before(s.until) {
		return s, false
	}
	err := work()
	if err == nil {
		delete(d.setbacks, key)
		return setback{}, true
	}
	if ctx.Err() == nil {
		s.reason, s.delay = err.Error(), min(max(firstRetry, 2*s.delay), lastRetry)
		if errors.Is(err, errEditing) {
			s.delay = quietPeriod
		}
		s.until = time.Now().Add(s.delay)
		d.setbacks[key] = s
	}
	return s, false
}
