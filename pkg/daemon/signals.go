package daemon

import (
	"context"
	"sync"
	"sync/atomic"
)

// signals is how the watchers reach the loop. It is safe for concurrent use.
type signals struct {
	// wake asks for a pass, changed says that the vault did, and learn asks for training.
	wake, changed, learn chan struct{}
	reload               atomic.Bool

	mutex sync.Mutex
	// cancel ends the present piece of work; yields says that any new drop should.
	cancel func()
	yields bool
}

func newSignals() *signals {
	return &signals{wake: make(chan struct{}, 1), changed: make(chan struct{}, 1), learn: make(chan struct{}, 1)}
}

// raise never blocks: one pending signal stands for any number.
func raise(signal chan struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}

// untilPaused returns a context for filing, which only a pause interrupts.
func (s *signals) untilPaused(ctx context.Context) (context.Context, func()) {
	return s.begin(ctx, false)
}

// untilNeeded returns a context for idle work, which anything interrupts.
func (s *signals) untilNeeded(ctx context.Context) (context.Context, func()) {
	return s.begin(ctx, true)
}

func (s *signals) begin(ctx context.Context, yields bool) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.cancel, s.yields = cancel, yields; yields && len(s.wake) > 0 {
		cancel()
	}
	return ctx, cancel
}

// interrupt wakes the loop and ends idle work. With force it ends any work.
func (s *signals) interrupt(force bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	raise(s.wake)
	if s.cancel != nil && (force || s.yields) {
		s.cancel()
	}
}
