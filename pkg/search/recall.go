package search

import (
	"context"
	"math"
	"slices"
	"strings"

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

// A match is strong if one passage of a lesson holds most of one message, and
// what it holds is too particular to be there by chance.
const (
	minCoverage = 0.65
	// minEvidence is counted in words that no other note has.
	minEvidence   = 1.4
	minWords      = 3
	minCodeWeight = 0.55
)

const excerptTokens = 250

// Recall returns the one lesson that strongly matches a failed tool's output.
// The usual answer is nil. It reads only the index, and calls no model.
func (s Searcher) Recall(ctx context.Context, output string) (*Lesson, error) {
	stated := messages(output)
	hits, err := s.suspects(ctx, stated)
	if err != nil {
		return nil, err
	}
	var best *candidate
	for _, hit := range hits {
		for _, m := range stated {
			if strength := m.strength(hit); strength > 0 && s.shows(hit.Path) && (best == nil || strength > best.fused) {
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

// weigh rates each term by the share of notes that hold it. The vault is
// imagined no smaller than some hundred notes, since a handful cannot show
// what is rare, and being in one note of a thousand is as rare as counts.
func (m message) weigh(stats index.Statistics) {
	const minor, smallVault, rarest = 0.1, 100, 1000
	for i, term := range m {
		odds := float64(max(stats.Notes, smallVault)) / float64(stats.Frequency(term.stem))
		m[i].weight = max(minor, min(1, math.Log(odds)/math.Log(rarest)))
		if term.minor {
			m[i].weight = minor
		}
	}
}

// strength is 0 unless the match is strong.
func (m message) strength(hit index.Hit) (best float64) {
	places := map[string][]int{}
	for i, term := range m {
		places[term.stem] = append(places[term.stem], i)
	}
	// worth[i] is how well the passage holds term i: in its order, or only somewhere.
	mark := func(worth []float64, stems []string) {
		const scattered = 0.6
		for at, stem := range stems {
			for _, i := range places[stem] {
				worth[i] = max(worth[i], scattered)
				if at > 0 && i > 0 && stems[at-1] == m[i-1].stem {
					worth[i-1], worth[i] = 1, 1
				}
			}
		}
	}
	named := make([]float64, len(m))
	mark(named, strings.Fields(hit.TitleStems+" "+hit.LabelStems))
	body, span := strings.Fields(hit.BodyStems), len(m)+20
	best = m.judge(named)
	for i, term := range m {
		// A lesson that is named after a rare error code is about that error.
		if term.code && named[i] > 0 && term.weight >= minCodeWeight {
			best = max(best, minEvidence)
		}
	}
	for at, stem := range body {
		if len(places[stem]) > 0 {
			worth := slices.Clone(named)
			mark(worth, body[at:min(len(body), at+span)])
			best = max(best, m.judge(worth))
		}
	}
	return best
}

// judge returns the evidence in a passage if it is strong, given how well the
// passage holds each term. Variable terms count only in its favour.
func (m message) judge(worth []float64) float64 {
	const particular, maxBonus = 0.25, 0.5
	var held, total, bonus float64
	words := 0
	for i, term := range m {
		if slices.ContainsFunc(m[:i], func(t messageTerm) bool { return t.stem == term.stem }) {
			continue
		}
		if term.variable {
			bonus += particular * worth[i] * term.weight
			continue
		}
		held, total = held+worth[i]*term.weight, total+term.weight
		if worth[i] > 0 && !term.minor {
			words++
		}
	}
	if words < minWords || held < minCoverage*total || held+min(bonus, maxBonus) < minEvidence {
		return 0
	}
	return held + bonus
}
