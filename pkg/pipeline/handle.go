package pipeline

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/ledger"
	"github.com/vaultd/vaultd/pkg/llm"
	"github.com/vaultd/vaultd/pkg/queue"
)

// ErrGone means that a file was taken away before it could be claimed.
var ErrGone = errors.New("the file is no longer there")

var errGrowing = errors.New("still being written; it is taken once it is closed")

// Result is a drop's fate, and the notes that it changed.
type Result struct {
	journal.Fate
	Written []string
}

// Handle takes a waiting file to its fate. On an error the drop waits on: a
// *HeldError concerns this file alone, a *ModelError those that need the model,
// and any other error every drop. After one of those, Sweep before going on.
func (p *Pipeline) Handle(ctx context.Context, item queue.Item) (Result, error) {
	started := time.Now()
	content, err := p.readSettled(item.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return Result{}, ErrGone
	} else if err != nil {
		return Result{}, held(item.Path, "it cannot be read yet", err)
	}
	j := p.newJob(item.Path, item.Path, content)
	j.started = started
	needsModel, err := p.triage(j, item)
	if err != nil {
		return Result{}, err
	}
	if needsModel {
		if err = p.Offline; err == nil {
			err = p.Model.Ready(ctx)
		}
		if err != nil {
			return Result{}, &ModelError{err}
		}
	}

	claim, err := p.Ledger.Outbox.Claim(item.Path, j.id, p.now())
	if err != nil {
		return Result{}, p.unclaimed(item, claim, err)
	}
	j.source = claim.Path
	result, err := p.settleClaimed(ctx, j, content, needsModel)
	if err != nil {
		return Result{}, p.putBack(context.WithoutCancel(ctx), claim, err)
	}
	// The fate stands whatever happens to the state file: a sweep clears that.
	_ = p.Ledger.Outbox.Finish(claim)
	return result, nil
}

// Sweep settles what a crash, or an error of Handle, left in flight.
func (p *Pipeline) Sweep(ctx context.Context, crashed bool) (swept []ledger.Swept, err error) {
	err = p.Ledger.Do(ctx, func(tx *ledger.Tx) error {
		swept, err = tx.Sweep(crashed)
		return err
	})
	return swept, err
}

func (p *Pipeline) settleClaimed(ctx context.Context, j *job, content []byte, needsModel bool) (Result, error) {
	if needsModel {
		if err := p.consult(ctx, j); err != nil {
			return Result{}, err
		}
	}
	var result Result
	// A stop that comes this late would waste the model's work for no gain.
	err := p.Ledger.Do(context.WithoutCancel(ctx), func(tx *ledger.Tx) error {
		now, err := p.readSettled(j.source)
		if err != nil || !bytes.Equal(now, content) {
			return errors.Join(err, errGrowing)
		}
		watch := p.watch(j, content)
		j.cost.Seconds = float64(time.Since(j.started).Milliseconds()) / 1000
		result, err = p.commit(ctx, tx, j)
		watch(err == nil)
		return err
	})
	return result, err
}

// readSettled reads a file, unless some program is known to be writing it.
func (p *Pipeline) readSettled(rel string) ([]byte, error) {
	file, err := p.Ledger.FS.OpenFile(p.Ledger.Outbox.Abs(rel), os.O_RDONLY, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if durable.BeingWritten(file) {
		return nil, errGrowing
	}
	return durable.ReadAll(file, queue.MaxParkedSize)
}

// unclaimed explains a claim that failed.
func (p *Pipeline) unclaimed(item queue.Item, claim queue.Claim, err error) error {
	if taken, _ := p.Ledger.Outbox.Exists(claim.Path); taken {
		return err
	}
	if there, _ := p.Ledger.Outbox.Exists(item.Path); !there && errors.Is(err, fs.ErrNotExist) {
		return ErrGone
	}
	if blocked := p.Writable(); blocked != nil {
		return blocked
	}
	return held(item.Path, "it cannot be moved yet; another program may have it open", err)
}

// putBack releases a claim after a failure, and works out whom the failure concerns.
func (p *Pipeline) putBack(ctx context.Context, claim queue.Claim, cause error) error {
	if errors.Is(cause, ledger.ErrUnfinished) {
		return cause
	}
	var waitsAt string
	err := p.Ledger.Do(ctx, func(tx *ledger.Tx) (err error) {
		waitsAt, err = tx.Requeue(claim, false)
		return err
	})
	_, unavailable := errors.AsType[*llm.UnavailableError](cause)
	switch {
	case err != nil:
		return err
	case unavailable:
		return &ModelError{cause}
	case errors.Is(cause, context.Canceled):
		return cause
	}
	if blocked := p.Writable(); blocked != nil {
		return blocked
	}
	hold := held(waitsAt, "it cannot be filed yet", cause)
	hold.Costly = !errors.Is(cause, errGrowing)
	return hold
}

// Writable reports why no drop can be filed now, if the disk is the reason.
func (p *Pipeline) Writable() error {
	l := p.Ledger
	if err := l.Vault.Check(); err != nil {
		return err
	}
	for _, place := range []struct{ name, dir string }{
		{"vault", l.Vault.Root}, {"outbox", l.Outbox.Abs(queue.WorkingDir)}, {"journal", l.JournalDir},
	} {
		if err := durable.Probe(l.FS, place.dir); err != nil {
			return fmt.Errorf("the %s at %s cannot be written (%w); free some space, or make it writable", place.name, place.dir, rootCause(err))
		}
	}
	return nil
}

func held(rel, what string, cause error) *HeldError {
	if errors.Is(cause, errGrowing) {
		return &HeldError{Path: rel, Reason: errGrowing.Error()}
	}
	return &HeldError{Path: rel, Reason: fmt.Sprintf("%s (%v); it is tried again by itself", what, cause)}
}

// rootCause drops the name of a temporary file from an error.
func rootCause(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}
