package search

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/vaultd/vaultd/pkg/index"
)

const (
	// embedPatience allows for loading the model, and no more.
	embedPatience = 10 * time.Second
	// minCosine keeps a query that resembles nothing from finding the least
	// unlike notes. Models whose cosines all run high are not held back by it.
	minCosine = 0.2
	// nearestKept is how many notes the channel adds to those found by text.
	nearestKept = 30
)

// byMeaning scores found by embeddings, and adds the nearest notes to it. If
// the channel is missing or incomplete, notice says so.
func (s Searcher) byMeaning(ctx context.Context, q Query, found []*candidate) (all []*candidate, notice string, err error) {
	bounded, cancel := context.WithTimeout(ctx, embedPatience)
	defer cancel()
	cosines, err := s.Embeddings.Compare(bounded, q.Text)
	if err != nil {
		return found, fmt.Sprintf("searched by words alone, without embeddings: %v", err), ctx.Err()
	}
	nearest, err := s.nearest(ctx, cosines, q)
	known := map[int64]bool{}
	for _, c := range found {
		known[c.ID] = true
	}
	for _, note := range nearest {
		if !known[note.ID] {
			found = append(found, &candidate{Note: note, state: Filed})
		}
	}
	missing := len(cosines) == 0
	for _, c := range found {
		c.meaning, c.embedded = cosines[c.Hash]
		missing = missing || !c.embedded && c.state == Filed
	}
	if missing {
		notice = "some notes have no embedding yet and were searched by words alone; vaultd embeds them when idle, or now with: vaultd --drain"
	}
	return found, notice, err
}

// nearest looks further down the list for as long as the filter rejects too many.
func (s Searcher) nearest(ctx context.Context, cosines map[string]float64, q Query) (notes []index.Note, err error) {
	const pageSize, maxPages = 100, 20
	type scored struct {
		hash   string
		cosine float64
	}
	var near []scored
	for hash, cosine := range cosines {
		if cosine >= minCosine {
			near = append(near, scored{hash, cosine})
		}
	}
	slices.SortFunc(near, func(a, b scored) int { return cmp.Compare(b.cosine, a.cosine) })
	for page := range slices.Chunk(near[:min(len(near), pageSize*maxPages)], pageSize) {
		hashes := make([]string, len(page))
		for i, entry := range page {
			hashes[i] = entry.hash
		}
		more, err := s.Index.WithHashes(ctx, hashes)
		if err != nil {
			return nil, err
		}
		notes = append(notes, slices.DeleteFunc(more, func(n index.Note) bool { return !q.Filter.Admits(n) })...)
		if len(notes) >= max(nearestKept, q.Limit) {
			break
		}
	}
	return notes, nil
}
