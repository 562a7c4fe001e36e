package search

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/links"
	"github.com/vaultd/vaultd/pkg/vault"
)

// Candidates is a survey of the lessons that might be linked.
type Candidates struct {
	// Notes counts the lessons.
	Notes int `json:"notes"`
	// Isolated lists the lessons with no link to or from another shown note.
	Isolated []string `json:"isolated"`
	// Lonely lists those that are linked with a single one.
	Lonely []string `json:"lonely"`
	Pairs  []Pair   `json:"candidates"`
}

// Pair is two notes that resemble each other and are not linked.
type Pair struct {
	A           string   `json:"a"`
	B           string   `json:"b"`
	Score       float64  `json:"score"`
	SharedTags  []string `json:"shared_tags"`
	SameDomain  bool     `json:"same_domaine"`
	SharedTerms []string `json:"shared_terms"`
	Why         string   `json:"why"`
}

// neighboursSurveyed is how many of each lesson's neighbours a survey weighs.
const neighboursSurveyed = 8

// maxPairs is more than any vault has, and safe to add to.
const maxPairs = 1 << 24

// Candidates returns the top pairs that are not linked yet: of the whole
// vault, or only those of one note, given by path or name, which
// is then each pair's A.
func (s Searcher) Candidates(ctx context.Context, note string, top int) (_ Candidates, err error) {
	if note != "" {
		if note, err = s.find(ctx, note); err != nil {
			return Candidates{}, err
		}
	}
	top = min(top, maxPairs)
	lessons, linked, err := s.linkedNotes(ctx)
	if err != nil {
		return Candidates{}, err
	}
	report := Candidates{Notes: len(lessons), Isolated: []string{}, Lonely: []string{}}
	for _, lesson := range lessons {
		switch len(linked[lesson]) {
		case 0:
			report.Isolated = append(report.Isolated, lesson)
		case 1:
			report.Lonely = append(report.Lonely, lesson)
		}
	}
	around, err := s.neighbourhoods(ctx, note, top+len(linked[note]))
	if err != nil {
		return Candidates{}, err
	}
	scores := map[edge]float64{}
	for _, n := range around {
		for _, other := range n.Neighbours {
			pair := edge{n.Path, other.Path}
			if note == "" && pair.to < pair.from {
				pair = edge{pair.to, pair.from}
			}
			if other.Score > 0 && !slices.Contains(linked[n.Path], other.Path) {
				scores[pair] = other.Score
			}
		}
	}
	report.Pairs, err = s.explain(ctx, bestPairs(scores, top))
	return report, err
}

func bestPairs(scores map[edge]float64, top int) []Pair {
	pairs := make([]Pair, 0, len(scores))
	for pair, score := range scores {
		pairs = append(pairs, Pair{A: pair.from, B: pair.to, Score: rounded(score)})
	}
	slices.SortFunc(pairs, func(p, q Pair) int {
		if p.Score != q.Score {
			return cmp.Compare(q.Score, p.Score)
		}
		return cmp.Or(cmp.Compare(p.A, q.A), cmp.Compare(p.B, q.B))
	})
	return pairs[:min(len(pairs), top)]
}

// linkedNotes returns the lessons and, for each shown note, those that a link
// joins it to in either direction.
func (s Searcher) linkedNotes(ctx context.Context) (lessons []string, linked map[string][]string, err error) {
	files, err := s.Index.Files(ctx)
	if err != nil {
		return nil, nil, err
	}
	paths := make([]string, len(files))
	for i, file := range files {
		if paths[i] = file.Path; file.Kind == vault.Lesson && s.shows(file.Path) {
			lessons = append(lessons, file.Path)
		}
	}
	written, err := s.Index.Links(ctx)
	linked = map[string][]string{}
	edges := resolve(written, links.NewResolver(paths))
	for e := range edges {
		if e.from > e.to && edges[edge{e.to, e.from}] {
			continue // a reciprocal link counts once
		}
		if e.from != e.to && s.shows(e.from) && s.shows(e.to) {
			linked[e.from], linked[e.to] = append(linked[e.from], e.to), append(linked[e.to], e.from)
		}
	}
	return lessons, linked, err
}

// neighbourhoods returns that of one note or, if note is empty, of every lesson.
func (s Searcher) neighbourhoods(ctx context.Context, note string, n int) ([]index.Neighbourhood, error) {
	if note != "" {
		neighbours, err := s.Similar(ctx, note, n)
		return []index.Neighbourhood{{Path: note, Neighbours: neighbours}}, err
	}
	all, err := s.Index.Neighbourhoods(ctx, neighboursSurveyed)
	all = slices.DeleteFunc(all, func(n index.Neighbourhood) bool { return !s.shows(n.Path) })
	for i, n := range all {
		all[i].Neighbours = s.rerank(n.Hash, n.Neighbours)
	}
	return all, err
}

// Similar is the index's Similar, reordered by the embeddings that are cached.
func (s Searcher) Similar(ctx context.Context, path string, n int) ([]index.Neighbour, error) {
	const reranked = 30
	note, err := s.Index.Note(ctx, path)
	if err != nil {
		return nil, err
	}
	neighbours, err := s.Index.Similar(ctx, path, max(n, reranked))
	neighbours = s.rerank(note.Hash, neighbours)
	return neighbours[:min(n, len(neighbours))], err
}

// rerank scores each neighbour by the geometric mean of its two cosines, of
// words and of embeddings, and leaves out those that are not shown.
func (s Searcher) rerank(hash string, neighbours []index.Neighbour) []index.Neighbour {
	neighbours = slices.DeleteFunc(neighbours, func(n index.Neighbour) bool { return !s.shows(n.Path) })
	if s.Embeddings == nil {
		return neighbours
	}
	blended := slices.Clone(neighbours)
	for i, n := range blended {
		cosine, ok := s.Embeddings.Cosine(hash, n.Hash)
		if !ok {
			return neighbours // scores on two scales cannot be ordered
		}
		blended[i].Score = math.Sqrt(n.Score * max(0, cosine))
	}
	slices.SortStableFunc(blended, func(a, b index.Neighbour) int { return cmp.Compare(b.Score, a.Score) })
	return blended
}
