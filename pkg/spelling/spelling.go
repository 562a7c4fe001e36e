// Package spelling holds what a language model might have answered, as the
// beginnings of words that its token probabilities reveal.
package spelling

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// End closes a beginning that is a whole answer.
const End = `"`

// Odds gives the probability of each way to begin an answer, in lower case.
// It owes nothing to the options that were offered, so it serves for others too.
type Odds map[string]float64

// Shares returns the probability of each option, which is a list of names for
// one thing. A beginning that fits several is split among them, and one that
// fits none is left out.
func (o Odds) Shares(options [][]string) []float64 {
	shares := make([]float64, len(options))
	for _, beginning := range slices.Sorted(maps.Keys(o)) {
		meant := matching(options, func(name string) bool { return begins(beginning, name) })
		if len(meant) == 0 {
			meant = matching(options, func(name string) bool { return goesOn(beginning, name) })
		}
		for _, i := range meant {
			shares[i] += o[beginning] / float64(len(meant))
		}
	}
	return shares
}

func matching(options [][]string, match func(name string) bool) (found []int) {
	for i, names := range options {
		if slices.ContainsFunc(names, match) {
			found = append(found, i)
		}
	}
	return found
}

func begins(beginning, name string) bool {
	if whole, ended := strings.CutSuffix(beginning, End); ended {
		return whole == name
	}
	return strings.HasPrefix(name, beginning)
}

// goesOn reports whether beginning is name and then more, as in "git rebase".
// Only a long name may run on within a word: "dockerfile", but not "google".
func goesOn(beginning, name string) bool {
	const longName = 4
	rest, found := strings.CutPrefix(beginning, name)
	next, _ := utf8.DecodeRuneInString(rest)
	return found && (len(name) >= longName || !unicode.IsLetter(next))
}
