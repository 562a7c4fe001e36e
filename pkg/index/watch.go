package index

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// settleTime gathers the events of one save, or of a move, into one update.
	settleTime = 100 * time.Millisecond
	// rescanTime covers file systems that send no events, such as network shares.
	rescanTime = 5 * time.Minute
	// retryTime replaces rescanTime while the vault is missing or partly unwatched.
	retryTime = 10 * time.Second
)

// Watch keeps the index current until ctx ends, and calls onChange after each
// change that it makes. It outlasts a vault that goes missing for a while, and
// rebuilds an index that is deleted or that a reader found damaged.
func (ix *Index) Watch(ctx context.Context, onChange func(Changes)) error {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer events.Close()
	w := watcher{ix: ix, events: events, touched: map[string]bool{}, everything: true}
	rescan, settled := time.NewTimer(0), (<-chan time.Time)(nil)
	defer rescan.Stop()
	for {
		due := false
		select {
		case <-ctx.Done():
			return nil
		case event := <-events.Events:
			w.note(event)
		case <-events.Errors: // events were lost
			w.everything = true
		case <-rescan.C:
			w.everything, due = true, true
		case <-settled:
			due = true
		}
		if due {
			settled = nil
			full := w.everything
			changes, ok := w.catchUp(ctx)
			if !ok {
				rescan.Reset(retryTime)
			} else if full {
				rescan.Reset(rescanTime)
			}
			if !changes.Empty() {
				onChange(changes)
			}
		} else if settled == nil && (w.everything || len(w.touched) > 0) {
			settled = time.After(settleTime)
		}
	}
}

// watcher gathers events until they are acted on.
type watcher struct {
	ix         *Index
	events     *fsnotify.Watcher
	touched    map[string]bool
	everything bool
}

func (w *watcher) note(event fsnotify.Event) {
	if cache := filepath.Dir(w.ix.path); event.Name == cache || filepath.Dir(event.Name) == cache {
		removed := event.Has(fsnotify.Remove|fsnotify.Rename) && (event.Name == w.ix.path || event.Name == cache)
		w.everything = w.everything || removed || event.Name == w.ix.path+damageMark
		return
	}
	relative, err := filepath.Rel(w.ix.vault.Root, event.Name)
	file := filepath.ToSlash(relative)
	if err != nil || isHidden(file) {
		return
	}
	info, err := w.ix.vault.Stat(file)
	switch isFolder := err == nil && info.IsDir(); {
	case file == ".", isFolder && event.Has(fsnotify.Create):
		w.everything = true
	case !isFolder: // Windows reports a write to the folder of each changed file
		w.touched[file] = true
	}
}

// catchUp reports whether it went well and every folder is watched.
func (w *watcher) catchUp(ctx context.Context) (changes Changes, ok bool) {
	var err error
	if w.everything {
		// Watches come first, so that no change falls between them and the walk.
		unwatched := w.watchFolders()
		changes, err = w.ix.Sync(ctx, nil)
		err = errors.Join(err, unwatched, w.events.Add(filepath.Dir(w.ix.path)))
	} else {
		changes, err = w.ix.Update(ctx, slices.Collect(maps.Keys(w.touched))...)
	}
	w.touched, w.everything = map[string]bool{}, false
	return changes, err == nil
}

func (w *watcher) watchFolders() error {
	// A moved folder's watches would go on reporting under its old name.
	for _, folder := range w.events.WatchList() {
		if _, err := os.Stat(folder); err != nil {
			_ = w.events.Remove(folder) // the system may have dropped it already
		}
	}
	failure := w.events.Add(w.ix.vault.Root)
	return errors.Join(w.ix.vault.Walk(".", func(folder string, entry fs.DirEntry) error {
		if entry.IsDir() {
			if err := w.events.Add(w.ix.vault.Abs(folder)); err != nil && !errors.Is(err, fs.ErrPermission) {
				failure = err
			}
		}
		return nil
	}), failure)
}
