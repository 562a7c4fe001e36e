package index

import (
	"context"
	"errors"
	"iter"
	"runtime"
	"slices"
	"sync"

	"github.com/vaultd/vaultd/pkg/terms"
	"github.com/vaultd/vaultd/pkg/vault"
)

// Changes is what a Sync or an Update found, among files of every kind.
type Changes struct {
	// Updated holds new and changed files, and moved ones at their new path.
	Updated []Changed
	// Removed holds the paths that are no more, those of moved files too.
	Removed []string
	// Moved maps old paths to new ones, for notes recognised by their content
	// or their drop.
	Moved map[string]string
}

// Changed is a file that is new or has new content.
type Changed struct {
	Path string
	Kind vault.Kind
	// DropID is set for a whole note that vaultd filed.
	DropID string
}

// Empty reports whether nothing changed.
func (c Changes) Empty() bool { return len(c.Updated)+len(c.Removed) == 0 }

// filesPerCommit bounds the work that an interrupted first Sync loses.
const filesPerCommit = 2000

func (ix *Index) apply(ctx context.Context, db *database, p plan, progress func(done, total int)) (Changes, error) {
	// A vault that has just been unmounted looks as if its files were deleted.
	if len(p.gone) > 0 || len(p.stale) == 0 {
		if err := ix.vault.Check(); err != nil {
			return Changes{}, err
		}
	}
	// Cancellation is heeded between files, so that each is whole in the index.
	whole := context.WithoutCancel(ctx)
	w := &writer{batch: batch{db: db}, stemmer: &ix.stemmer}
	changes := Changes{Moved: map[string]string{}}
	formerPath := map[string]string{} // by content hash and by drop id
	for _, old := range p.gone {
		changes.Removed = append(changes.Removed, old.path)
		formerPath[old.hash] = old.path
		if notes := w.remove(whole, old.path); len(notes) > 0 && old.place.Kind != vault.ProjectLog {
			formerPath[notes[0].DropID] = old.path
		}
	}
	delete(formerPath, "")
	done := 0
	for r := range ix.readAll(p.stale) {
		w.put(whole, r)
		changes.add(r, formerPath)
		if done++; progress != nil {
			progress(done, len(p.stale))
		}
		if done%filesPerCommit == 0 || ctx.Err() != nil || w.err != nil {
			if err := errors.Join(w.flush(), ctx.Err()); err != nil {
				return changes, err
			}
		}
	}
	return changes, w.finish(whole)
}

func (c *Changes) add(r reading, formerPath map[string]string) {
	if !r.changed {
		return
	}
	changed := Changed{Path: r.path, Kind: r.place.Kind}
	if len(r.documents) > 0 && r.place.Kind != vault.ProjectLog {
		changed.DropID = r.documents[0].DropID
	}
	c.Updated = append(c.Updated, changed)
	for _, key := range []string{changed.DropID, r.hash} {
		if former, ok := formerPath[key]; ok && r.old.path == "" && c.Moved[former] == "" {
			c.Moved[former] = r.path
			return
		}
	}
}

// readAll yields the files in order, while other goroutines parse a few ahead.
func (ix *Index) readAll(files []stale) iter.Seq[reading] {
	const chunkSize, maxWorkers = 32, 4
	return func(yield func(reading) bool) {
		if len(files) <= chunkSize {
			for _, file := range files {
				if !yield(readFile(ix.vault, file, &ix.stemmer)) {
					return
				}
			}
			return
		}
		chunks := slices.Collect(slices.Chunk(files, chunkSize))
		outputs := make([]chan []reading, min(maxWorkers, runtime.GOMAXPROCS(0)))
		stop := make(chan struct{})
		var workers sync.WaitGroup
		defer workers.Wait()
		defer close(stop)
		for worker := range outputs {
			outputs[worker] = make(chan []reading, 1)
			workers.Go(func() {
				var stemmer terms.Stemmer
				for i := worker; i < len(chunks); i += len(outputs) {
					var readings []reading
					for _, file := range chunks[i] {
						readings = append(readings, readFile(ix.vault, file, &stemmer))
					}
					select {
					case outputs[worker] <- readings:
					case <-stop:
						return
					}
				}
			})
		}
		for i := range chunks {
			for _, r := range <-outputs[i%len(outputs)] {
				if !yield(r) {
					return
				}
			}
		}
	}
}
