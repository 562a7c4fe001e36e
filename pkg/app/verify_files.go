package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/ledger"
	"github.com/vaultd/vaultd/pkg/plain"
	"github.com/vaultd/vaultd/pkg/queue"
)

const (
	// abandonedAfter is the age from which a temporary file is nobody's write in progress.
	abandonedAfter = time.Minute
	// indexPatience is how long a running daemon is given to catch up with the vault.
	indexPatience = 5 * time.Second
)

func (v *verifier) checkTemporaries(ctx context.Context) error {
	for _, place := range [][2]string{{"vault", v.Vault.Root}, {"outbox", v.Outbox.Root}, {"journal", v.Config.JournalDir()}} {
		area, root := place[0], place[1]+string(filepath.Separator) // which follows a link
		err := filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil || name == root: // an unreadable folder has no files of ours
			case entry.IsDir() && strings.HasPrefix(entry.Name(), "."):
				return fs.SkipDir
			case durable.IsTemp(entry.Name()):
				if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandonedAfter {
					v.found(area, filepath.ToSlash(strings.TrimPrefix(name, root))+" is left from an interrupted write", "delete it",
						func() error { return durable.Discard(durable.OS, name) })
				}
			}
			return ctx.Err()
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// checkIndex holds the index against the vault, and then the journal against
// both. Being a cache, the index mends itself as it is read.
func (v *verifier) checkIndex(ctx context.Context) error {
	for deadline := time.Now().Add(indexPatience); ; time.Sleep(100 * time.Millisecond) {
		ix, err := v.Index(ctx)
		var differing []string
		if err == nil {
			differing, err = ix.Check(ctx)
		}
		switch {
		case err == nil && len(differing) == 0:
			return v.findRemoved(ctx, ix)
		case err != nil && !errors.Is(err, index.ErrNotBuilt):
			return err
		case time.Now().After(deadline):
			problem := "it is being rebuilt"
			if err == nil {
				problem = fmt.Sprintf("it is behind on %s", plain.Count(len(differing), "file"))
			}
			v.found("index", problem, "verify again in a moment; if this stays, restart vaultd", nil)
			return nil
		}
	}
}

func (v *verifier) findRemoved(ctx context.Context, ix *index.Index) error {
	paths, err := v.filedPaths()
	if err != nil {
		return err
	}
	for _, id := range slices.Sorted(maps.Keys(paths)) {
		if info, err := v.Vault.Stat(paths[id]); err == nil && info.Size() > 0 {
			continue
		}
		if moved, err := ix.PathOfDrop(ctx, id); err != nil {
			return err
		} else if moved == "" {
			v.Removed = append(v.Removed, RemovedNote{id, paths[id]})
		}
	}
	return nil
}

// checkQueues finds deferred work on paths that hold nothing and that the journal
// never knew. The drains themselves follow a filed note that moved or went.
func (v *verifier) checkQueues(ctx context.Context) error {
	filed, err := v.filedPaths()
	if err != nil {
		return err
	}
	known := map[string]bool{}
	for _, rel := range filed {
		known[rel] = true
	}
	for _, list := range []queue.Deferred{queue.Consolidate, queue.Graphify} {
		paths, err := v.Outbox.Pending(list)
		if err != nil {
			return err
		}
		for _, rel := range paths {
			if _, err := v.Vault.Stat(rel); fs.ValidPath(rel) && (known[rel] || !errors.Is(err, fs.ErrNotExist)) {
				continue
			}
			v.found("queue", fmt.Sprintf("queue/%s lists %s, which is not in the vault", list, rel), "remove the line", func() error {
				return v.ledger.Do(ctx, func(tx *ledger.Tx) error { return tx.Outbox.Complete(list, rel) })
			})
		}
	}
	return nil
}

// filedPaths returns, by id, where the journal last saw each filed drop.
func (v *verifier) filedPaths() (map[string]string, error) {
	paths := map[string]string{}
	return paths, v.ledger.View(func(j *journal.Journal) error {
		for id, drop := range j.State.Drops.All() {
			if drop.Outcome == journal.Filed {
				paths[id] = drop.Path
			}
		}
		return nil
	})
}
