package daemon

import (
	"context"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
	"go.uber.org/zap"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/queue"
)

// watchOutbox turns events into signals until ctx ends. Events are only hints: a
// periodic look finds what they miss, and does all the work if there are none.
func (d *daemon) watchOutbox(ctx context.Context, settings uint64) {
	var events <-chan fsnotify.Event
	var failures <-chan error
	rewatch := func() {}
	if watcher, err := fsnotify.NewWatcher(); err != nil {
		d.log.Warn("no file events, so drops are found by rescanning", zap.Error(err))
	} else {
		defer watcher.Close()
		events, failures = watcher.Events, watcher.Errors
		rewatch = func() {
			for _, dir := range []string{d.app.Outbox.Root, d.app.Outbox.Abs(queue.RawDir), d.app.Config.DataDir, filepath.Dir(d.app.Config.Path)} {
				_ = watcher.Add(dir) // tried again at the next look
			}
		}
	}
	rewatch()
	raise(d.signals.wake) // for what arrived before the watches
	ticker := time.NewTicker(d.app.Config.Rescan.Std())
	defer ticker.Stop()
	var listed uint64
	for {
		select {
		case <-ctx.Done():
			return
		case <-failures:
			d.signals.interrupt(false)
		case event := <-events:
			if event.Name == d.app.Outbox.Abs(queue.RawDir) {
				rewatch()
			}
			d.onEvent(event, &settings)
		case <-ticker.C:
			rewatch()
			d.checkSettings(&settings)
			if now := d.inboxDigest(); now != listed || d.app.Paused() {
				listed = now
				d.signals.interrupt(d.app.Paused())
			}
		}
	}
}

func (d *daemon) onEvent(event fsnotify.Event, settings *uint64) {
	rel, err := filepath.Rel(d.app.Outbox.Root, event.Name)
	switch name := filepath.Base(event.Name); {
	case event.Name == d.app.PauseFile():
		d.signals.interrupt(d.app.Paused())
	case event.Name == d.app.Config.Path:
		d.checkSettings(settings)
	case err != nil || !filepath.IsLocal(rel) || strings.HasPrefix(name, "."):
	case event.Has(fsnotify.Rename) && strings.HasSuffix(name, ".tmp"):
		d.settler.Renamed(filepath.ToSlash(rel), time.Now())
		d.signals.interrupt(false)
	case event.Has(fsnotify.Create) || rel == queue.RawDir && !event.Has(fsnotify.Write):
		d.signals.interrupt(false)
	}
}

// checkSettings asks for a restart once the config, or what Obsidian excludes, has
// changed. A config that does not load is left for the next look.
func (d *daemon) checkSettings(known *uint64) {
	now := d.settingsDigest()
	if now == *known {
		return
	}
	*known = now
	changed, err := app.Open(d.Flags)
	if err == nil {
		_, err = changed.Model()
	}
	if err != nil {
		d.log.Warn("the changed config is not used", zap.Error(err))
		return
	}
	d.signals.reload.Store(true)
	d.signals.interrupt(false)
}

func (d *daemon) settingsDigest() uint64 {
	digest := fnv.New64a()
	content, _ := os.ReadFile(d.app.Config.Path)
	fmt.Fprint(digest, string(content), d.app.Vault.Exclusions())
	return digest.Sum64()
}

// inboxDigest changes when the names of the waiting files do.
func (d *daemon) inboxDigest() uint64 {
	inbox, _ := d.app.Outbox.ScanNames()
	var sum uint64
	for _, item := range inbox.Items {
		digest := fnv.New64a()
		digest.Write([]byte(item.Path))
		sum += digest.Sum64()
	}
	return sum
}

// vaultChanged follows what the index has found. Any goroutine may call it.
func (d *daemon) vaultChanged(ctx context.Context, changes index.Changes) {
	if changes.Empty() {
		return
	}
	if err := d.app.Follow(ctx, changes); err != nil && ctx.Err() == nil {
		d.log.Warn("moved notes were not recorded", withoutNames(err))
	}
	raise(d.signals.learn)
	raise(d.signals.changed)
}

// keepLearning retrains behind the loop, which goes on with the last result meanwhile.
func (d *daemon) keepLearning(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-d.signals.learn:
			if err := d.learner.Refresh(ctx); err != nil && ctx.Err() == nil {
				d.log.Warn("training failed", withoutNames(err))
			}
		}
	}
}
