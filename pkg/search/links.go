package search

import (
	"context"
	"errors"
	"slices"

	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/links"
	"github.com/vaultd/vaultd/pkg/vault"
)

// edge is a live link, by the paths at its ends.
type edge struct{ from, to string }

// edges returns the live links out of some notes.
func (s Searcher) edges(ctx context.Context, sources []string) (map[edge]bool, error) {
	written, err := s.Index.LinksFrom(ctx, sources)
	if err != nil || len(written) == 0 {
		return nil, err
	}
	targets := make([]string, len(written))
	for i, link := range written {
		targets[i] = link.Target
	}
	resolver, err := s.Index.Resolver(ctx, targets)
	return resolve(written, resolver), err
}

func resolve(written []index.Link, resolver *links.Resolver) map[edge]bool {
	edges := map[edge]bool{}
	for _, link := range written {
		if to, ok := resolver.Resolve(link.Target, link.Source); ok {
			edges[edge{link.Source, to}] = true
		}
	}
	return edges
}

func (c *candidate) isWholeNote() bool { return c.state == Filed && c.Kind != vault.ProjectLog }

// putSuccessorsFirst moves each note that replaces another above it, bringing
// it in if the query missed it. Scores stay in falling order.
func (s Searcher) putSuccessorsFirst(ctx context.Context, found []*candidate, q Query) ([]*candidate, error) {
	byPath := map[string]*candidate{}
	for _, c := range found {
		if c.isWholeNote() {
			byPath[c.Path] = c
		}
	}
	for _, c := range found {
		replaced, err := s.opened(ctx, c.Supersedes, c.Path)
		if err != nil {
			return nil, err
		}
		for _, path := range replaced {
			if old := byPath[path]; old != nil {
				old.successor = c.Path
			}
		}
	}
	var ordered []*candidate
	for _, c := range found {
		if len(ordered) >= q.Limit {
			break
		}
		line, err := s.lineage(ctx, c, byPath)
		if err != nil {
			return nil, err
		}
		for _, next := range slices.Backward(line) {
			if !slices.Contains(ordered, next) && q.Filter.Admits(next.Note) {
				next.fused, ordered = c.fused, append(ordered, next)
			}
		}
	}
	return ordered, nil
}

// lineage returns c, its successor, and so on to the newest. byPath gains the
// notes that had to be fetched.
func (s Searcher) lineage(ctx context.Context, c *candidate, byPath map[string]*candidate) (line []*candidate, err error) {
	for !slices.Contains(line, c) {
		line = append(line, c)
		named, err := s.opened(ctx, c.SupersededBy, c.Path)
		if err != nil {
			return nil, err
		}
		if len(named) > 0 {
			c.successor = named[0]
		}
		if c.successor == "" {
			break
		}
		if byPath[c.successor] == nil {
			note, err := s.Index.Note(ctx, c.successor)
			if errors.Is(err, index.ErrNotFound) {
				break
			} else if err != nil {
				return nil, err
			}
			byPath[note.Path] = &candidate{Note: note, state: Filed}
		}
		c = byPath[c.successor]
	}
	return line, nil
}

// opened returns the other notes, not private, that targets open from source.
func (s Searcher) opened(ctx context.Context, targets []string, source string) (paths []string, err error) {
	if len(targets) == 0 {
		return nil, nil
	}
	resolver, err := s.Index.Resolver(ctx, targets)
	for _, target := range targets {
		if path, ok := resolver.Resolve(target, source); ok && path != source && s.offers(path) {
			paths = append(paths, path)
		}
	}
	return paths, err
}
