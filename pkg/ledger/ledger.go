// Package ledger is the one path by which the vault changes. Under the write
// lock it journals an intent, carries it out and records that it is done; after
// a crash it finishes or abandons the intent that was left open.
package ledger

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/queue"
	"github.com/vaultd/vaultd/pkg/vault"
)

const lockPatience = 30 * time.Second

// Locker excludes other processes; durable.Lock is one.
type Locker interface {
	Acquire(ctx context.Context, patience time.Duration) (release func(), err error)
}

// Options name what a Ledger keeps in step.
type Options struct {
	FS         durable.FS
	JournalDir string
	Lock       Locker
	Vault      *vault.Vault
	Outbox     *queue.Outbox
	// Now defaults to time.Now.
	Now func() time.Time
}

// Ledger is safe for concurrent use. It loads the journal when first needed.
type Ledger struct {
	Options

	mutex   sync.Mutex
	journal *journal.Journal
}

// New returns a Ledger without touching the disk.
func New(options Options) *Ledger {
	if options.Now == nil {
		options.Now = time.Now
	}
	return &Ledger{Options: options}
}

// Tx is the write lock, held. It must not outlive its Do or span a model call.
type Tx struct {
	*Options
	Journal *journal.Journal
	// Recovered is the intent that a crash had left open, if Do found one.
	Recovered *journal.Record
}

// View calls read with the journal as it is now, without the write lock.
// read must keep nothing of it and must not call the Ledger.
func (l *Ledger) View(read func(j *journal.Journal) error) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if err := l.refresh(); err != nil {
		return err
	}
	return read(l.journal)
}

// Do takes the write lock, settles whatever a crash left open, and calls work,
// which must not call the Ledger.
func (l *Ledger) Do(ctx context.Context, work func(tx *Tx) error) error {
	release, err := l.lock(ctx)
	if err != nil {
		return err
	}
	defer release()
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if err := l.refresh(); err != nil {
		return err
	}
	tx := &Tx{Options: &l.Options, Journal: l.journal}
	if err := tx.recover(); err != nil {
		return err
	}
	err = work(tx)
	_ = l.journal.Checkpoint() // only a cache
	return err
}

// Inspect is View under the write lock, so that no change is half made unless a
// crash left it so. Unlike Do, it writes nothing.
func (l *Ledger) Inspect(ctx context.Context, read func(j *journal.Journal) error) error {
	release, err := l.lock(ctx)
	if err != nil {
		return err
	}
	defer release()
	return l.View(read)
}

// Audit reads every record, trusting no checkpoint. With salvage it sets damaged
// records aside, and returns how many there were.
func (l *Ledger) Audit(ctx context.Context, salvage bool) (lost int, err error) {
	release, err := l.lock(ctx)
	if err != nil {
		return 0, err
	}
	defer release()
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.journal, err = journal.Replay(l.FS, l.JournalDir)
	if _, damaged := errors.AsType[*journal.DamageError](err); damaged && salvage {
		if lost, err = journal.Salvage(l.FS, l.JournalDir); err == nil {
			l.journal, err = journal.Replay(l.FS, l.JournalDir)
		}
	}
	if err != nil {
		l.journal = nil
	}
	return lost, err
}

func (l *Ledger) lock(ctx context.Context) (release func(), err error) {
	if err := durable.MkdirAll(l.FS, l.JournalDir, durable.PrivateDir); err != nil {
		return nil, err
	}
	release, err = l.Lock.Acquire(ctx, lockPatience)
	if errors.Is(err, durable.ErrLocked) {
		return nil, fmt.Errorf("the vault has been %w for %s; try again when it has finished", err, lockPatience)
	}
	return release, err
}

func (l *Ledger) refresh() (err error) {
	// A view that no longer fits the files is loaded afresh: they may have been restored.
	if l.journal == nil || l.journal.Refresh() != nil {
		if l.journal, err = journal.Open(l.FS, l.JournalDir); err != nil {
			l.journal = nil
		}
	}
	return err
}
