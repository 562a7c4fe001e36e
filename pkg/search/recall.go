package search

import (
	"context"
	"slices"

	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/plain"
	"github.com/vaultd/vaultd/pkg/terms"
)

// Lesson is what the vault knows about an error.
type Lesson struct {
	Path    string `json:"path"`
	Title   string `json:"title"`
	Excerpt string `json:"excerpt"`
}

const excerptTokens = 250

// Recall returns the one lesson that strongly matches a failed tool's output.
// The usual answer is nil. It never scans the vault, and calls no model.
func (s Searcher) Recall(ctx context.Context, output string) (*Lesson, error) {
	stated := messages(output)
	hits, err := s.suspects(ctx, stated)
	if err != nil {
		return nil, err
	}
	var best *candidate
	for _, hit := range hits {
		for _, m := range stated {
			if strength := m.strength(hit); strength > 0 && s.offers(hit.Path) && (best == nil || strength > best.fused) {
				best = &candidate{Note: hit.Note, state: Filed, fused: strength}
			}
		}
	}
	if best == nil {
		return nil, nil
	}
	line, err := s.lineage(ctx, best, map[string]*candidate{best.Path: best})
	if err != nil {
		return nil, err
	}
	note, err := s.Index.Note(ctx, line[len(line)-1].Path)
	if err != nil {
		return nil, err
	}
	excerpt := terms.Fit(note.Body, excerptTokens)
	if len(excerpt) < len(note.Body) {
		excerpt += "…"
	}
	return &Lesson{Path: note.Path, Title: plain.Clip(note.Title, maxTitle), Excerpt: plain.Text(excerpt)}, nil
}

// suspects weighs the messages' terms, and returns the lessons that hold the rarest.
func (s Searcher) suspects(ctx context.Context, stated []message) ([]index.Hit, error) {
	const effort, shortlist = 500, 12
	var all, fixed []string
	for _, term := range slices.Concat(stated...) {
		all = append(all, term.stem)
		if term.code || !term.minor && !term.variable {
			fixed = append(fixed, term.stem)
		}
	}
	if len(fixed) == 0 {
		return nil, nil
	}
	stats, err := s.Index.Statistics(ctx, all)
	if err != nil {
		return nil, err
	}
	for _, m := range stated {
		m.weigh(stats)
	}
	return s.Index.Match(ctx, index.Probe{
		Stems: stats.RarestFirst(fixed), Stats: stats, Effort: effort, Shortlist: shortlist, Filter: index.Filter{LessonsOnly: true},
	})
}
