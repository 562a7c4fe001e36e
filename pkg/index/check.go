package index

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/vaultd/vaultd/pkg/terms"
	"github.com/vaultd/vaultd/pkg/vault"
)

// Problem is a note that the index could not take in.
type Problem struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Problems lists the lessons and project files that are too large or could not
// be read, as of the last Sync.
func (ix *Index) Problems(ctx context.Context) ([]Problem, error) {
	return collect(ctx, ix, func(rows *sql.Rows) (p Problem, err error) {
		err = rows.Scan(&p.Path, &p.Reason)
		return p, err
	}, `SELECT path, problem FROM file WHERE problem <> '' AND kind <> ? ORDER BY path`, vault.Private)
}

// Check reads every page of the index and holds it against the vault. It
// returns the paths on which the two differ, which a Sync repairs. Damage is
// met as in any read: a writer rebuilds, a reader gets ErrNotBuilt.
func (ix *Index) Check(ctx context.Context) (differing []string, err error) {
	err = ix.read(ctx, func(db *database) error {
		verdict, err := selectAll(ctx, db, scanValue[string], `PRAGMA quick_check(1)`)
		if err != nil {
			return err
		}
		if len(verdict) != 1 || verdict[0] != "ok" {
			return fmt.Errorf("%w: %v", errGone, verdict)
		}
		p, err := ix.planSync(ctx, db)
		differing = nil
		for _, old := range p.gone {
			differing = append(differing, old.path)
		}
		var stemmer terms.Stemmer
		for _, file := range p.stale {
			if readFile(ix.vault, file, &stemmer).changed {
				differing = append(differing, file.path)
			}
		}
		return err
	})
	return differing, err
}
