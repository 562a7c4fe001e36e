// Package index keeps a searchable copy of the vault's lessons and projects,
// and the names and links of every other file, in one SQLite database.
//
// The index is a cache. One process writes it and any number read it; when it
// is deleted or damaged, the writer builds it again from the vault. Neither a
// private note's text nor a secret ever enters it.
package index

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/terms"
	"github.com/vaultd/vaultd/pkg/vault"
)

// ErrNotBuilt means that a reader found no usable index. The daemon, or the
// next command that runs without it, builds one.
var ErrNotBuilt = errors.New("the index is being built; try again in a moment")

var errReadOnly = errors.New("the index is open for reading only")

// Index is the index of one vault. It is safe for concurrent use.
type Index struct {
	vault    *vault.Vault
	path     string
	writable bool

	writing sync.Mutex    // held throughout a Sync or an Update, before swap
	stemmer terms.Stemmer // guarded by writing

	swap sync.RWMutex // held for writing only to replace db
	db   *database

	tags atomic.Pointer[Vocabulary]
}

// Open opens the index for writing, starting an empty one if need be. The
// caller holds the cache lock, and calls Sync to bring the index up to date.
func Open(cfg config.Config, v *vault.Vault) (*Index, error) {
	ix := &Index{vault: v, path: fileOf(cfg), writable: true}
	var err error
	if ix.db, err = openDatabase(ix.path, true); err != nil {
		err = ix.startAfresh()
	}
	if err != nil {
		return nil, err
	}
	return ix, nil
}

// OpenReader opens the index as its writer last left it, without looking at
// the vault. It fails with ErrNotBuilt until a first Sync has finished.
func OpenReader(cfg config.Config, v *vault.Vault) (*Index, error) {
	ix := &Index{vault: v, path: fileOf(cfg)}
	if err := ix.reopen(); err != nil {
		return nil, err
	}
	return ix, nil
}

func fileOf(cfg config.Config) string { return filepath.Join(cfg.CacheDir(), "index.db") }

// Close releases the database.
func (ix *Index) Close() error {
	ix.swap.Lock()
	defer ix.swap.Unlock()
	return ix.db.Close()
}

// Generation grows by one for each file that changes, and never repeats, even
// across rebuilds. It is 0 while the index cannot be read.
func (ix *Index) Generation() int64 {
	generation, _ := first(context.Background(), ix, scanValue[int64], `SELECT generation FROM state`)
	return generation
}

// read runs query, and once more on a sound database if that was the trouble.
func (ix *Index) read(ctx context.Context, query func(*database) error) error {
	err := ix.use(query)
	if !isDamage(err) {
		return err
	}
	if ix.writable {
		_, err = ix.write(ctx, func(db *database) (Changes, error) { return Changes{}, query(db) })
		return err
	}
	if err := ix.reopen(); err != nil {
		return err
	}
	if err = ix.use(query); isDamage(err) {
		return ix.reportDamage()
	}
	return err
}

// write runs change as the only writer. If the database proves damaged or
// gone, it is rebuilt first, and what that found counts among the changes.
func (ix *Index) write(ctx context.Context, change func(*database) (Changes, error)) (changes Changes, err error) {
	if !ix.writable {
		return Changes{}, errReadOnly
	}
	ix.writing.Lock()
	defer ix.writing.Unlock()
	err = ix.use(func(db *database) (err error) {
		changes, err = change(db)
		return err
	})
	if !isDamage(err) {
		return changes, err
	}
	if err := ix.vault.Check(); err != nil {
		return Changes{}, err
	}
	if err := ix.startAfresh(); err != nil {
		return Changes{}, err
	}
	if changes, err = ix.sync(ctx, ix.db, nil); err != nil {
		return changes, err
	}
	_, err = change(ix.db)
	return changes, err
}

func (ix *Index) use(f func(*database) error) error {
	ix.swap.RLock()
	defer ix.swap.RUnlock()
	if err := ix.db.check(); err != nil {
		return err
	}
	return f(ix.db)
}

// startAfresh replaces the writer's database with an empty one.
func (ix *Index) startAfresh() error {
	ix.swap.Lock()
	defer ix.swap.Unlock()
	if ix.db != nil {
		_ = ix.db.Close() // its content is being given up
	}
	db, err := createDatabase(ix.path)
	if err != nil {
		return fmt.Errorf("cannot create the index: %w; check the space and permissions of %s", err, filepath.Dir(ix.path))
	}
	ix.db = db
	return nil
}

// reopen points a reader at the file that now has the index's name.
func (ix *Index) reopen() error {
	ix.swap.Lock()
	defer ix.swap.Unlock()
	if ix.db != nil {
		_ = ix.db.Close() // on Windows, it would keep the writer from replacing the file
	}
	db, err := openDatabase(ix.path, false)
	switch {
	case errors.Is(err, os.ErrNotExist), errors.Is(err, errGone):
		return ErrNotBuilt
	case isDamage(err):
		return ix.reportDamage()
	case err != nil:
		return err
	}
	ix.db = db
	return nil
}

// reportDamage asks the writer, which may never read the bad page, to rebuild.
func (ix *Index) reportDamage() error {
	return errors.Join(ErrNotBuilt, durable.WriteCache(durable.OS, ix.path+damageMark, nil))
}
