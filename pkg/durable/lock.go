package durable

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/gofrs/flock"
)

// ErrLocked means that another holder kept a lock for as long as we waited.
var ErrLocked = errors.New("locked by another process")

// Lock is an exclusive lock between processes, released when its holder dies.
// Its value is the path of a file that is never removed, since removing it
// would admit a second holder.
type Lock string

// Acquire waits up to patience for the lock.
func (l Lock) Acquire(ctx context.Context, patience time.Duration) (release func(), err error) {
	lock := flock.New(string(l), flock.SetPermissions(PrivateFile))
	held, err := lock.TryLock()
	if err == nil && !held && patience > 0 {
		waiting, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		if held, err = lock.TryLockContext(waiting, time.Millisecond); waiting.Err() != nil && !held {
			err = ctx.Err()
		}
	}
	if err != nil {
		return nil, err
	}
	if !held {
		return nil, ErrLocked
	}
	return func() { _ = lock.Unlock() }, nil
}

// Held reports whether some process holds the lock. It creates nothing.
func (l Lock) Held() bool {
	lock := flock.New(string(l), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}
