package index

import (
	"cmp"
	"context"
	"database/sql"
	"math"
	"slices"
	"strings"
)

// Statistics says how rare some terms are. It lags by at most a tenth of the notes.
type Statistics struct {
	// Notes counts notes and log entries.
	Notes int
	// MeanLength is the mean number of stems in a body.
	MeanLength float64

	frequency map[string]int
}

// Frequency returns the number of notes that hold a term. One that is in no
// note counts as being in one.
func (s Statistics) Frequency(term string) int { return max(1, s.frequency[term]) }

// IDF returns the weight that BM25 gives a term for its rarity.
func (s Statistics) IDF(term string) float64 {
	frequency := float64(s.Frequency(term))
	return math.Log(1 + (max(float64(s.Notes), frequency)-frequency+0.5)/(frequency+0.5))
}

// RarestFirst returns the distinct stems, sorted by frequency.
func (s Statistics) RarestFirst(stems []string) []string {
	return slices.Compact(slices.SortedFunc(slices.Values(stems), func(a, b string) int {
		return cmp.Or(cmp.Compare(s.Frequency(a), s.Frequency(b)), strings.Compare(a, b))
	}))
}

// Statistics returns the statistics of some stems.
func (ix *Index) Statistics(ctx context.Context, stems []string) (Statistics, error) {
	return ix.statistics(ctx, `SELECT term, notes FROM json_each(?) CROSS JOIN frequency ON term = value`, jsonList(stems))
}

func (ix *Index) statistics(ctx context.Context, frequencies string, args ...any) (Statistics, error) {
	s, err := first(ctx, ix, func(rows *sql.Rows) (s Statistics, err error) {
		err = rows.Scan(&s.Notes, &s.MeanLength)
		return s, err
	}, `SELECT notes, max(length, 1) FROM state`)
	if err != nil {
		return s, err
	}
	s.frequency = map[string]int{}
	_, err = collect(ctx, ix, func(rows *sql.Rows) (struct{}, error) {
		var term string
		var notes int
		err := rows.Scan(&term, &notes)
		s.frequency[term] = notes
		return struct{}{}, err
	}, frequencies, args...)
	return s, err
}
