package index

import (
	"cmp"
	"context"
	"database/sql"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/vaultd/vaultd/pkg/vault"
)

const (
	// probeTerms is how many of a note's heaviest terms look for its neighbours.
	probeTerms = 24
	// shortlistSize is how many of the notes found are then compared in full.
	shortlistSize = 40
)

// Neighbour is a lesson that resembles another.
type Neighbour struct {
	Path string
	// Score is the cosine of the two notes' TF-IDF vectors, from 0 to 1.
	Score float64
}

// Similar returns the n lessons most like the note at path, best first,
// whether or not they are linked to it. Its cost hardly grows with the vault.
func (ix *Index) Similar(ctx context.Context, path string, n int) ([]Neighbour, error) {
	note, err := ix.Note(ctx, path)
	if err != nil {
		return nil, err
	}
	own, _, stats, err := ix.vectors(ctx, []int64{note.ID})
	if err != nil || len(own) == 0 {
		return nil, err
	}
	var probes []string
	cost := 0
	for _, term := range own[0].heaviest() {
		if frequency := stats.Frequency(term); cost+frequency <= rowBudget && cost < rowBudget {
			probes, cost = append(probes, term), cost+frequency
		}
		if len(probes) == 4*probeTerms {
			break
		}
	}
	if len(probes) == 0 {
		return nil, nil
	}
	ids, err := collect(ctx, ix, scanValue[int64], `
		SELECT words.rowid FROM words CROSS JOIN note ON note.id = words.rowid
		WHERE words MATCH ? AND kind = ? AND note.id <> ? ORDER BY bm25(words, 2) LIMIT ?`,
		anyOf(probes), vault.Lesson, note.ID, max(shortlistSize, 2*n))
	if err != nil {
		return nil, err
	}
	others, paths, _, err := ix.vectors(ctx, ids)
	neighbours := make([]Neighbour, len(others))
	for i, other := range others {
		neighbours[i] = Neighbour{paths[i], own[0].dot(other)}
	}
	slices.SortFunc(neighbours, func(a, b Neighbour) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), strings.Compare(a.Path, b.Path))
	})
	return neighbours[:min(n, len(neighbours))], err
}

const rowBudget = 2500

func (ix *Index) vectors(ctx context.Context, ids []int64) (vectors []vector, paths []string, stats Statistics, err error) {
	all := map[string]bool{}
	vectors, err = collect(ctx, ix, func(rows *sql.Rows) (vector, error) {
		var c columns
		var path string
		err := rows.Scan(&path, &c.title, &c.labels, &c.body)
		paths = append(paths, path)
		v := vector{}
		for term := range strings.FieldsSeq(c.title + " " + c.title + " " + c.labels + " " + c.body) {
			v[term]++
			all[term] = true
		}
		return v, err
	}, `SELECT path, words.title, labels, body FROM json_each(?) CROSS JOIN note ON note.id = value CROSS JOIN words ON words.rowid = note.id`, jsonList(ids))
	if err != nil {
		return nil, nil, stats, err
	}
	stats, err = ix.Statistics(ctx, slices.Collect(maps.Keys(all)))
	for _, v := range vectors {
		for term, count := range v {
			v[term] = (1 + math.Log(count)) * stats.IDF(term)
		}
		norm := math.Sqrt(v.dot(v))
		for term := range v {
			v[term] /= norm
		}
	}
	return vectors, paths, stats, err
}

type vector map[string]float64

func (v vector) dot(other vector) (sum float64) {
	for term, weight := range v {
		sum += weight * other[term]
	}
	return sum
}

func (v vector) heaviest() []string {
	return slices.SortedFunc(maps.Keys(v), func(a, b string) int { return cmp.Or(cmp.Compare(v[b], v[a]), strings.Compare(a, b)) })
}
