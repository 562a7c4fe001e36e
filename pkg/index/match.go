package index

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"github.com/vaultd/vaultd/pkg/terms"
	"github.com/vaultd/vaultd/pkg/vault"
)

// Probe asks for the notes that hold any of some stems.
type Probe struct {
	// Stems come from terms.Stemmer, the most telling first.
	Stems []string
	Stats Statistics
	// Effort bounds the notes that one pass ranks, whatever the vault's size.
	Effort int
	// Shortlist is the number of notes that one pass keeps.
	Shortlist int
	Filter    Filter
}

// Hit is a note, without its Body, and its stems in order, separated by spaces.
type Hit struct {
	Note
	// LabelStems are those of its tags, aliases, file name, folder and project.
	TitleStems, LabelStems, BodyStems string
}

// NewHit prepares a text that is not in the index for ranking beside those that are.
func NewHit(note Note, stemmer *terms.Stemmer) Hit {
	c := document{Note: note}.columns(stemmer)
	return Hit{note, c.title, c.labels, c.body}
}

// Match returns a shortlist by BM25, in no particular order, for the caller to
// rank on all of the stems.
//
// Ranking a note costs microseconds, and a common word is in tens of thousands.
// So one pass takes the stems that fit within the effort, and further passes
// look for the others together: in titles, then anywhere, newest notes first.
func (ix *Index) Match(ctx context.Context, p Probe) ([]Hit, error) {
	rare, common := p.divide()
	type pass struct {
		expression string
		rows       int
	}
	var passes []pass
	if len(rare) > 0 {
		// Statistics lag, so there is room beyond the effort.
		passes = append(passes, pass{anyOf(rare), p.Effort + p.Effort/4})
	}
	if len(common) > 0 {
		leading, rows := common[:min(len(common), 3)], p.Effort/2
		passes = append(passes, pass{"{title labels}: (" + allOf(leading) + ")", rows}, pass{allOf(leading), rows}, pass{anyOf(leading), rows})
	}
	var ids []int64
	for i, next := range passes {
		if lastResort := len(common) > 0 && i == len(passes)-1; lastResort && len(ids) >= p.Shortlist {
			break
		}
		found, err := ix.shortlist(ctx, next.expression, next.rows, p)
		if err != nil {
			return nil, err
		}
		ids = append(ids, found...)
	}
	return ix.hits(ctx, ids)
}

// maxStems bounds the cost of a long query, each stem being a search of its own.
const maxStems = 48

func (p Probe) divide() (rare, common []string) {
	cost := 0
	for _, stem := range p.Stems {
		if frequency := p.Stats.Frequency(stem); cost+frequency > p.Effort {
			common = append(common, stem)
		} else if len(rare) < maxStems {
			rare, cost = append(rare, stem), cost+frequency
		}
	}
	return rare, common
}

func (ix *Index) shortlist(ctx context.Context, expression string, rows int, p Probe) ([]int64, error) {
	if facets := p.Filter.facets(); len(facets) > 0 {
		expression = "(" + expression + ") AND " + allOf(facets)
	}
	query, args := `words MATCH ?`, []any{expression}
	if f := p.Filter; f.LessonsOnly || !f.Since.IsZero() || !f.Until.IsZero() {
		since, until := f.period()
		query += ` AND EXISTS (SELECT 1 FROM note WHERE id = words.rowid AND date BETWEEN ? AND ? AND (kind = ? OR NOT ?))`
		args = append(args, since, until, vault.Lesson, f.LessonsOnly)
	}
	return collect(ctx, ix, scanValue[int64], `
		SELECT id FROM (SELECT rowid AS id, bm25(words, 4, 2, 1, 0) AS score FROM words WHERE `+query+` ORDER BY rowid DESC LIMIT ?)
		ORDER BY score, id DESC LIMIT ?`, append(args, rows, p.Shortlist)...)
}

const selectHits = `SELECT ` + noteColumns + `, words.title, labels, words.body FROM note CROSS JOIN words ON words.rowid = note.id `

func scanHit(rows *sql.Rows) (h Hit, err error) {
	err = rows.Scan(append(h.columns(), &h.TitleStems, &h.LabelStems, &h.BodyStems)...)
	return h, err
}

func (ix *Index) hits(ctx context.Context, ids []int64) ([]Hit, error) {
	return collect(ctx, ix, scanHit, selectHits+`WHERE note.id IN (SELECT value FROM json_each(?))`, jsonList(ids))
}

// WithHashes returns the notes, without Body, whose Hash is one of hashes.
func (ix *Index) WithHashes(ctx context.Context, hashes []string) ([]Note, error) {
	return collect(ctx, ix, scanNote, `SELECT `+noteColumns+` FROM note WHERE hash IN (SELECT value FROM json_each(?))`, jsonList(hashes))
}

// Containing returns up to n notes, without Body and the last indexed first,
// that hold text exactly. It may read every note, so it is for text that has
// no terms, such as "?." or an emoji.
func (ix *Index) Containing(ctx context.Context, text string, filter Filter, n int) ([]Note, error) {
	since, until := filter.period()
	query := `SELECT ` + noteColumns + ` FROM note CROSS JOIN body USING (id)
		WHERE date BETWEEN ?1 AND ?2 AND (kind = ?3 OR NOT ?4) AND (instr(title, ?5) OR instr(text, ?5))`
	args := []any{since, until, vault.Lesson, filter.LessonsOnly, text, n}
	if facets := filter.facets(); len(facets) > 0 {
		query += ` AND id IN (SELECT rowid FROM words WHERE words MATCH ?7)`
		args = append(args, allOf(facets))
	}
	return collect(ctx, ix, scanNote, query+` ORDER BY id DESC LIMIT ?6`, args...)
}

// Completions returns up to n of the stems that begin with prefix, if prefix
// itself is in no note.
func (ix *Index) Completions(ctx context.Context, prefix string, n int) ([]string, error) {
	stems, err := collect(ctx, ix, scanValue[string], `
		SELECT term FROM vocabulary WHERE term >= ?1 AND term <= ?1 || char(0x10FFFF) LIMIT ?2`, prefix, n)
	if slices.Contains(stems, prefix) {
		return nil, err
	}
	return stems, err
}

// anyOf returns the FTS5 query for any of terms, which hold no quotation mark.
func anyOf(terms []string) string { return `"` + strings.Join(terms, `" OR "`) + `"` }

// allOf returns the FTS5 query for all of terms.
func allOf(terms []string) string { return `"` + strings.Join(terms, `" "`) + `"` }
