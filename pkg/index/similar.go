package index

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/vaultd/vaultd/pkg/vault"
)

// Neighbour is a lesson that resembles a note.
type Neighbour struct {
	Path string
	// Hash is the lesson's Note.Hash.
	Hash string
	// Score is the cosine of the two TF-IDF vectors, from 0 to 1.
	Score float64
}

// Similar returns the n lessons most like the note at path, best first,
// whether or not they are linked to it. The note's heaviest terms find a
// shortlist, so the cost hardly grows with the vault.
func (ix *Index) Similar(ctx context.Context, path string, n int) ([]Neighbour, error) {
	const effort, shortlistSize = 2500, 50
	own, err := first(ctx, ix, scanHit, selectHits+`WHERE path = ? AND kind <> ?`, path, vault.ProjectLog)
	if err != nil {
		return nil, err
	}
	if own.Path == "" {
		return nil, fmt.Errorf("%s: %w", path, ErrNotFound)
	}
	var s space
	v := s.count(own)
	probe := Probe{Effort: effort, Shortlist: max(shortlistSize, 2*n), Filter: Filter{LessonsOnly: true}}
	if probe.Stats, err = ix.Statistics(ctx, s.terms); err != nil {
		return nil, err
	}
	s.weigh(probe.Stats, v)
	probe.Stems = s.probeStems(v, probe.Stats)
	hits, err := ix.Match(ctx, probe)
	if err != nil {
		return nil, err
	}
	hits = slices.DeleteFunc(hits, func(h Hit) bool { return h.Path == path })
	others, neighbours := make([]vector, len(hits)), make([]Neighbour, len(hits))
	for i, h := range hits {
		others[i] = s.count(h)
	}
	stats, err := ix.Statistics(ctx, s.terms)
	if err != nil {
		return nil, err
	}
	s.weigh(stats, others...)
	for i, score := range s.cosines(v, others) {
		neighbours[i] = Neighbour{hits[i].Path, hits[i].Hash, score}
	}
	return closest(neighbours, n), nil
}

// probeTerms is how many of a note's heaviest terms look for its neighbours.
const probeTerms = 24

// probeStems counts apart the terms that no other note had at the last count.
// They cost little, and find only a neighbour that has come since.
func (s *space) probeStems(v vector, stats Statistics) []string {
	var shared, unique []string
	for _, c := range v {
		if stem := s.terms[c.term]; stats.Frequency(stem) == 1 {
			unique = append(unique, stem)
		} else if len(shared) < probeTerms {
			shared = append(shared, stem)
		}
	}
	return append(unique[:min(len(unique), probeTerms)], shared...)
}

func closest(neighbours []Neighbour, n int) []Neighbour {
	slices.SortFunc(neighbours, func(a, b Neighbour) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), strings.Compare(a.Path, b.Path))
	})
	return neighbours[:min(n, len(neighbours))]
}
