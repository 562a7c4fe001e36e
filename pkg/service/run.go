// Package service runs the daemon in the foreground or under systemd, launchd or
// Windows, and registers it with them.
package service

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	kardianos "github.com/kardianos/service"
)

// name is what every service manager knows the daemon as.
const name = "vaultd"

// Run calls daemon with a context that ends at the first request to stop, from a
// signal or from Windows' service manager, and returns when daemon does. A second
// signal ends the process at once.
func Run(daemon func(ctx context.Context) error) error {
	// systemd and launchd speak in signals, so only Windows needs a handshake.
	if runtime.GOOS == "windows" && !kardianos.Interactive() {
		managed, err := kardianos.New(&worker{daemon: daemon}, &kardianos.Config{Name: name})
		if err != nil {
			return err
		}
		return managed.Run()
	}
	ctx, release := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer release()
	context.AfterFunc(ctx, release)
	return daemon(ctx)
}

// worker adapts a blocking daemon to the Start and Stop calls of a service manager.
type worker struct {
	daemon func(ctx context.Context) error
	cancel context.CancelFunc
	done   chan error
}

func (w *worker) Start(managed kardianos.Service) error {
	ctx, cancel := context.WithCancel(context.Background())
	w.cancel, w.done = cancel, make(chan error, 1)
	go func() {
		err := w.daemon(ctx)
		if ctx.Err() != nil {
			w.done <- err
			return
		}
		// The manager cannot see a worker die, and restarts only a process that failed.
		if events, logErr := managed.SystemLogger(nil); logErr == nil {
			_ = events.Error(err)
		}
		os.Exit(1)
	}()
	return nil
}

func (w *worker) Stop(kardianos.Service) error {
	w.cancel()
	return <-w.done
}
