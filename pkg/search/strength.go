package search

import (
	"math"
	"slices"
	"strings"

	"github.com/vaultd/vaultd/pkg/index"
)

// A lesson matches a message strongly in one of three ways: a passage holds
// most of the message, it quotes a clause, or it is named after the error's
// code. What it holds must also be too particular to be there by chance.
const (
	minCoverage = 0.65
	minQuoted   = 0.5
	// minEvidence is counted in words that no other note has.
	minEvidence   = 1.4
	minWords      = 3
	minCodeWeight = 0.55
)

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
	best = max(m.judge(named), m.quoted(strings.Fields(hit.TitleStems), places), m.quoted(body, places))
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

// quoted returns the evidence in the best run of words that stems and one
// clause of the message have in common, if it is strong.
func (m message) quoted(stems []string, places map[string][]int) (best float64) {
	for at, stem := range stems {
		for _, start := range places[stem] {
			end := start
			for end < len(m) && at+end-start < len(stems) && m[end].stem == stems[at+end-start] && m[end].clause == m[start].clause {
				end++
			}
			if end-start < minWords {
				continue
			}
			clause := slices.DeleteFunc(slices.Clone(m), func(t messageTerm) bool { return t.clause != m[start].clause })
			if held := m[start:end].evidence(); held >= minEvidence && held >= minQuoted*clause.evidence() {
				best = max(best, held)
			}
		}
	}
	return best
}

func (m message) evidence() (sum float64) {
	for _, term := range m {
		if !term.variable {
			sum += term.weight
		}
	}
	return sum
}
