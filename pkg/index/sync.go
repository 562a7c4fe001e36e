package index

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/links"
	"github.com/vaultd/vaultd/pkg/vault"
)

// Sync brings the whole index up to date, reading only the files that have
// changed. progress, if not nil, follows those. A missing vault is an error
// and leaves the index as it is.
func (ix *Index) Sync(ctx context.Context, progress func(done, total int)) (Changes, error) {
	return ix.write(ctx, func(db *database) (Changes, error) { return ix.sync(ctx, db, progress) })
}

// Update is Sync for paths known to have been written, created or removed.
func (ix *Index) Update(ctx context.Context, paths ...string) (Changes, error) {
	return ix.write(ctx, func(db *database) (Changes, error) {
		p, err := ix.planUpdate(ctx, db, paths)
		if errors.Is(err, errWiderChange) {
			return ix.sync(ctx, db, nil)
		}
		if err != nil {
			return Changes{}, err
		}
		return ix.apply(ctx, db, p, nil)
	})
}

func (ix *Index) sync(ctx context.Context, db *database, progress func(done, total int)) (Changes, error) {
	p, err := ix.planSync(ctx, db)
	if err != nil {
		return Changes{}, err
	}
	return ix.apply(ctx, db, p, progress)
}

// plan is where the index and the vault may differ.
type plan struct {
	stale []stale
	gone  []record
}

// consider adds a file to the plan unless its record is sure to be current.
func (p *plan) consider(v *vault.Vault, file string, info fs.FileInfo, old record) {
	s := stale{path: file, modified: info.ModTime(), old: old, stamp: nameOnly}
	// A symbolic link is never followed: it could lead to a private note.
	if vault.IsNote(file) && durable.IsFile(info.Mode()) {
		s.place, s.stamp = v.Classify(file), stampOf(info, time.Now())
	}
	if s.stamp == unsettled || s.stamp != old.stamp || s.place != old.place {
		p.stale = append(p.stale, s)
	}
}

const selectRecords = `SELECT path, kind, folder, project, stamp, size, hash, secret, problem FROM file `

func scanRecord(rows *sql.Rows) (r record, err error) {
	err = rows.Scan(&r.path, &r.place.Kind, &r.place.Folder, &r.place.Project, &r.stamp, &r.size, &r.hash, &r.secret, &r.problem)
	return r, err
}

func (ix *Index) planSync(ctx context.Context, db *database) (p plan, err error) {
	if err := ix.vault.Check(); err != nil {
		return p, err
	}
	records, err := selectAll(ctx, db, scanRecord, selectRecords)
	if err != nil {
		return p, err
	}
	unseen := make(map[string]*record, len(records))
	for i := range records {
		unseen[records[i].path] = &records[i]
	}
	err = ix.vault.Walk(".", func(file string, entry fs.DirEntry) error {
		if entry.IsDir() {
			return ctx.Err()
		}
		if info, err := entry.Info(); err == nil {
			var old record
			if known := unseen[file]; known != nil {
				old = *known
			}
			p.consider(ix.vault, file, info, old)
			delete(unseen, file)
		}
		return nil
	})
	for _, file := range slices.Sorted(maps.Keys(unseen)) {
		p.gone = append(p.gone, *unseen[file])
	}
	slices.SortFunc(p.stale, func(a, b stale) int { return strings.Compare(a.path, b.path) })
	return p, err
}

// errWiderChange means that only a walk can tell what became of a path.
var errWiderChange = errors.New("the change reaches beyond one file")

func (ix *Index) planUpdate(ctx context.Context, db *database, paths []string) (p plan, err error) {
	unbuilt, err := selectAll(ctx, db, scanValue[bool], `SELECT 1 FROM state WHERE NOT built`)
	if err != nil {
		return p, err
	}
	if len(unbuilt) > 0 {
		return p, errWiderChange
	}
	for _, file := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		if !fs.ValidPath(file) || isHidden(file) {
			continue
		}
		old, err := recordOf(ctx, db, file)
		if err != nil {
			return p, err
		}
		switch info, err := ix.vault.Stat(file); {
		case file == ".", err == nil && info.IsDir():
			return p, errWiderChange
		case err == nil:
			p.consider(ix.vault, file, info, old)
		case old.path != "":
			p.gone = append(p.gone, old)
		}
	}
	return p, nil
}

// recordOf returns a file's record, if it has one. It gives errWiderChange for
// a path that was a folder, or that is known in another case: where case is
// ignored, both spellings would seem to exist.
func recordOf(ctx context.Context, db *database, file string) (old record, err error) {
	inside, err := selectAll(ctx, db, scanRecord, selectRecords+`WHERE path > ?1 || '/' AND path < ?1 || '0' LIMIT 1`, file)
	if err != nil {
		return old, err
	}
	if len(inside) > 0 {
		return old, errWiderChange
	}
	namesakes, err := selectAll(ctx, db, scanRecord, selectRecords+`WHERE name = ?`, nameOf(file))
	for _, r := range namesakes {
		if r.path == file {
			old = r
		} else if links.Fold(r.path) == links.Fold(file) {
			return old, errWiderChange
		}
	}
	return old, err
}

func isHidden(file string) bool {
	return file != "." && strings.Contains("/"+path.Clean(file), "/.")
}
