package search

import (
	"cmp"
	"context"
	"slices"
)

// The weight of each channel. Links and recency only settle near ties.
const (
	contentWeight = 2 // words and meaning together
	namesWeight   = 0.5
	linksWeight   = 0.04
	recencyWeight = 0.02
)

const (
	// rankOffset is reciprocal rank fusion's constant. The usual 60 leaves so
	// little between first and second that any weak channel would swap them.
	rankOffset = 3
	// tolerance is the share by which scores may differ and still tie.
	tolerance = 0.01
)

// fuse sorts candidates by the weighted sum of their reciprocal ranks.
func (s Searcher) fuse(ctx context.Context, found []*candidate) error {
	byText := reciprocalRanks(found, tolerance, func(c *candidate) float64 { return c.text })
	byNames := reciprocalRanks(found, tolerance, func(c *candidate) float64 { return c.names })
	byMeaning := reciprocalRanks(found, 0, func(c *candidate) float64 { return c.meaning })
	meaningWeight := weightOfMeaning(found, byText)
	for _, c := range found {
		if !c.embedded {
			byMeaning[c] = byText[c] // or the newest notes would rank last
		}
		content := (byText[c] + meaningWeight*byMeaning[c]) / (1 + meaningWeight)
		c.fused = contentWeight*content + namesWeight*byNames[c]
	}
	sortByFused(found)
	support, err := s.support(ctx, found)
	byLinks := reciprocalRanks(found, 0, func(c *candidate) float64 { return support[c.Path] })
	byRecency := reciprocalRanks(found, 0, func(c *candidate) float64 { return float64(c.Date.Unix()) })
	for _, c := range found {
		c.fused += linksWeight*byLinks[c] + recencyWeight*byRecency[c]
		c.fused /= contentWeight + namesWeight + linksWeight + recencyWeight
	}
	sortByFused(found)
	return err
}

// weightOfMeaning is relative to that of words. It grows with the share of the
// query that their best match lacks: a note's own words need little help.
func weightOfMeaning(found []*candidate, byText map[*candidate]float64) float64 {
	const least, most = 0.2, 2
	coverage := 0.0
	for _, c := range found {
		if byText[c] == 1 {
			coverage = max(coverage, c.coverage)
		}
	}
	return most - (most-least)*coverage
}

func sortByFused(found []*candidate) {
	slices.SortFunc(found, func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(b.fused, a.fused), cmp.Compare(b.text, a.text), cmp.Compare(a.Path, b.Path), cmp.Compare(b.Start, a.Start))
	})
}

// reciprocalRanks gives 1 to the best score and less to each lower one. A
// candidate without a positive score has no rank.
func reciprocalRanks(found []*candidate, tolerance float64, score func(*candidate) float64) map[*candidate]float64 {
	sorted := slices.SortedFunc(slices.Values(found), func(a, b *candidate) int { return cmp.Compare(score(b), score(a)) })
	ranks := make(map[*candidate]float64, len(found))
	rank := 0
	for i, c := range sorted {
		if score(c) <= 0 {
			break
		}
		if score(c) < score(sorted[rank])*(1-tolerance) {
			rank = i
		}
		ranks[c] = rankOffset / float64(rankOffset+rank)
	}
	return ranks
}

// support sums, for each of the best notes, the scores of those among them
// that link to it. A log's links belong to no one entry, and are left out.
func (s Searcher) support(ctx context.Context, found []*candidate) (map[string]float64, error) {
	const considered = 20
	scores := map[string]float64{}
	var sources []string
	for _, c := range found[:min(len(found), considered)] {
		if c.isWholeNote() {
			scores[c.Path], sources = c.fused, append(sources, c.Path)
		}
	}
	edges, err := s.edges(ctx, sources)
	support := map[string]float64{}
	for edge := range edges {
		if edge.from != edge.to && scores[edge.to] > 0 {
			support[edge.to] += scores[edge.from]
		}
	}
	return support, err
}
