// Package app holds the calls that the CLI, the MCP server and the hooks share.
// Each works whether or not the daemon runs.
package app

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/ledger"
	"github.com/vaultd/vaultd/pkg/llm"
	"github.com/vaultd/vaultd/pkg/queue"
	"github.com/vaultd/vaultd/pkg/vault"
)

// cachePatience is how long a command waits for another to finish indexing.
const cachePatience = 2 * time.Minute

// App is one vault with its outbox and state. It is safe for concurrent use.
type App struct {
	Config config.Config
	Vault  *vault.Vault
	Outbox *queue.Outbox
	// Progress, if set, follows the indexing that a call has to do first.
	Progress func(done, total int)
	// Daemon is set in the process that holds the singleton lock.
	Daemon bool

	ledger *ledger.Ledger

	mutex  sync.Mutex
	reader *index.Index
}

// Open loads the config, which must be complete.
func Open(flags config.Flags) (*App, error) {
	cfg, err := config.Load(flags)
	if err == nil {
		err = cfg.Complete()
	}
	if err != nil {
		return nil, err
	}
	// A config written by hand may give no layout. PARA is plain enough to assume;
	// the folders of a flat vault need a person's word.
	if cfg.Layout.Lessons == "" && len(cfg.Layout.Folders) == 0 {
		if para, ok := vault.New(durable.OS, cfg).DetectPARA("."); ok {
			cfg.Layout.Language, cfg.Layout.Lessons = para.Language, para.Lessons
			cfg.Layout.Projects = cmp.Or(cfg.Layout.Projects, para.Projects)
		}
	}
	return New(cfg), nil
}

// New returns the App of a config. If that is incomplete, only Drop works.
func New(cfg config.Config) *App {
	a := &App{Config: cfg, Vault: vault.New(durable.OS, cfg), Outbox: queue.New(durable.OS, cfg.Outbox)}
	a.ledger = ledger.New(ledger.Options{
		FS: durable.OS, JournalDir: cfg.JournalDir(), Lock: cfg.WriteLock(), Vault: a.Vault, Outbox: a.Outbox,
	})
	return a
}

// Close releases the index.
func (a *App) Close() error {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.reader == nil {
		return nil
	}
	reader := a.reader
	a.reader = nil
	return reader.Close()
}

// Ledger returns the way to read the journal and change the vault.
func (a *App) Ledger() *ledger.Ledger { return a.ledger }

// Model returns a client for the configured models, or nil if there are none.
func (a *App) Model() (*llm.Client, error) { return llm.New(a.Config) }

// Running reports whether a daemon holds the singleton lock.
func (a *App) Running() bool { return a.Config.DaemonLock().Held() }

// Index returns the index for reading; Close closes it. A running daemon keeps
// it current, and otherwise this call brings it up to date first.
func (a *App) Index(ctx context.Context) (*index.Index, error) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if err := a.Vault.Check(); err != nil {
		return nil, err
	}
	for deadline := time.Now().Add(cachePatience); ; {
		if !a.Running() {
			err := a.WithIndex(ctx, func(*index.Index) error { return nil })
			if err != nil && !errors.Is(err, durable.ErrLocked) {
				return nil, err
			}
		}
		var err error
		if a.reader == nil {
			a.reader, err = index.OpenReader(a.Config, a.Vault)
		}
		if !errors.Is(err, index.ErrNotBuilt) || time.Now().After(deadline) {
			return a.reader, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// WithIndex takes the cache lock, brings the index up to date and lends it for
// writing. It fails with durable.ErrLocked while a daemon holds that lock.
func (a *App) WithIndex(ctx context.Context, use func(ix *index.Index) error) error {
	if err := durable.MkdirAll(durable.OS, a.Config.CacheDir(), durable.PrivateDir); err != nil {
		return err
	}
	release, err := a.Config.CacheLock().Acquire(ctx, 0)
	for deadline := time.Now().Add(cachePatience); errors.Is(err, durable.ErrLocked) && time.Now().Before(deadline); {
		if a.Running() && !a.Daemon {
			break
		}
		release, err = a.Config.CacheLock().Acquire(ctx, 100*time.Millisecond)
	}
	if err != nil {
		return err
	}
	defer release()
	ix, err := index.Open(a.Config, a.Vault)
	if err != nil {
		return err
	}
	defer ix.Close()
	changes, err := ix.Sync(ctx, a.Progress)
	if err != nil {
		return err
	}
	// Reading must go on when the journal cannot be written; verify reports that.
	_ = a.Follow(ctx, changes)
	return use(ix)
}

// Follow tells the journal and the queues about notes that a person has moved.
func (a *App) Follow(ctx context.Context, changes index.Changes) error {
	seen := map[string]string{}
	for _, changed := range changes.Updated {
		if changed.DropID != "" {
			seen[changed.DropID] = changed.Path
		}
	}
	if len(seen)+len(changes.Moved) == 0 {
		return nil
	}
	return a.ledger.Do(ctx, func(tx *ledger.Tx) error { return tx.Follow(seen, changes.Moved) })
}
