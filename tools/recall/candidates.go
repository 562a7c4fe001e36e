package main

import (
	"context"
	"path"
	"slices"

	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/links"
	"github.com/vaultd/vaultd/pkg/search"
)

const candidatesCounted = 5

// candidates cuts the authors' links out, labels and all, and looks for each
// linked note among the first candidates of the note that linked to it.
func (b *bench) candidates(ctx context.Context) error {
	notes, linked := cutLinks(b.notes)
	return b.eachWay(ctx, notes, func(s search.Searcher, way string) error {
		var found mean
		for source, targets := range linked {
			neighbours, err := s.Similar(ctx, source, candidatesCounted)
			if err != nil {
				return err
			}
			b.tally(&found, source, targets, neighbours)
		}
		found.print("linked note among the first five candidates, " + way)
		if s.Embeddings != nil {
			return nil
		}
		all, err := s.Index.Neighbourhoods(ctx, candidatesCounted)
		found = mean{}
		for _, n := range all {
			b.tally(&found, n.Path, linked[n.Path], n.Neighbours)
		}
		found.print("the same in a survey of the whole vault")
		return err
	})
}

func (b *bench) tally(found *mean, source string, targets []string, neighbours []index.Neighbour) {
	for _, target := range targets {
		hit := slices.ContainsFunc(neighbours, func(n index.Neighbour) bool { return n.Path == target })
		if found.count(hit); !hit {
			b.mistake("%s misses %s", source, target)
		}
	}
}

func cutLinks(notes []note) (cut []note, linked map[string][]string) {
	var paths []string
	for _, n := range notes {
		paths = append(paths, n.path())
	}
	resolver, linked := links.NewResolver(paths), map[string][]string{}
	for _, n := range notes {
		for _, link := range slices.Backward(links.Parse([]byte(n.Body))) {
			// By name alone, since a site's links start from its own root.
			target, ok := resolver.Resolve(path.Base(link.Target), n.path())
			if !ok || target == n.path() || link.End > len(n.Body) {
				continue
			}
			n.Body = n.Body[:link.Start] + n.Body[link.End:]
			if !slices.Contains(linked[n.path()], target) {
				linked[n.path()] = append(linked[n.path()], target)
			}
		}
		cut = append(cut, n)
	}
	return cut, linked
}
