package index

import (
	"context"
	"database/sql"
	"strings"

	"github.com/vaultd/vaultd/pkg/vault"
)

// Vocabulary counts the lessons that carry each tag, in lower case. It is
// shared between callers, who must not change it.
type Vocabulary struct {
	All      map[string]int
	ByFolder map[string]map[string]int

	// expires is the generation at which it is counted again.
	expires int64
}

// Tags returns the vault's tags. So that a call per drop stays cheap, the
// counts may lag by one change for every fifty lessons.
func (ix *Index) Tags(ctx context.Context) (*Vocabulary, error) {
	generation := ix.Generation()
	if cached := ix.tags.Load(); cached != nil && generation < cached.expires {
		return cached, nil
	}
	type group struct {
		folder string
		tags   lines
		notes  int
	}
	groups, err := collect(ctx, ix, func(rows *sql.Rows) (g group, err error) {
		err = rows.Scan(&g.folder, &g.tags, &g.notes)
		return g, err
	}, `SELECT iif(tags = '', '', folder), tags, count(*) FROM note WHERE kind = ? GROUP BY 1, 2`, vault.Lesson)
	if err != nil {
		return nil, err
	}
	v := &Vocabulary{All: map[string]int{}, ByFolder: map[string]map[string]int{}}
	lessons := 0
	for _, g := range groups {
		lessons += g.notes
		for _, tag := range g.tags {
			if v.ByFolder[g.folder] == nil {
				v.ByFolder[g.folder] = map[string]int{}
			}
			tag = strings.ToLower(tag)
			v.All[tag] += g.notes
			v.ByFolder[g.folder][tag] += g.notes
		}
	}
	v.expires = generation + 1 + int64(lessons/50)
	ix.tags.Store(v)
	return v, nil
}
