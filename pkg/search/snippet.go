package search

import (
	"strings"
	"unicode/utf8"

	"github.com/vaultd/vaultd/pkg/plain"
	"github.com/vaultd/vaultd/pkg/terms"
)

const (
	snippetTokens = 45
	// snippetLead is the number of words shown before the first that matches.
	snippetLead = 4
	// snippetReach bounds the work on one very long note.
	snippetReach = 64 << 10
)

// snippet returns, on one line, the part of body that holds most of the query.
func (q *question) snippet(body string, stemmer *terms.Stemmer) string {
	words := pieces(plain.Line(withoutMarks(body[:min(len(body), snippetReach)])))
	held := make([][]int, len(words)) // the places of the query's stems in each word
	for i, word := range words {
		for _, stem := range stemmer.Split(word) {
			if place, ok := q.place[stem]; ok && q.isProbe(place) {
				held[i] = append(held[i], place)
			}
		}
	}
	best, bestWeight := 0, 0.0
	for i, word := range words {
		if len(q.stems) == 0 && bestWeight == 0 && strings.Contains(word, q.text) {
			best, bestWeight = max(0, i-snippetLead), 1
		}
		if len(held[i]) == 0 {
			continue
		}
		start := max(0, i-snippetLead)
		if terms.Tokens(strings.Join(words[start:i], "")) > snippetTokens/3 {
			start = i
		}
		if weight := q.weight(held[start : start+fitting(words[start:])]); weight > bestWeight {
			best, bestWeight = start, weight
		}
	}
	// A snippet that reaches the end has room for more of the start.
	for best > 0 && best-1+fitting(words[best-1:]) == len(words) {
		best--
	}
	end := best + fitting(words[best:])
	text := strings.TrimSpace(terms.Fit(strings.Join(words[best:end], ""), snippetTokens))
	if best > 0 {
		text = "…" + text
	}
	if end < len(words) {
		text += "…"
	}
	return text
}

// withoutMarks leaves out code fences and the marks of headings, which mean
// nothing once the lines are joined.
func withoutMarks(body string) string {
	var kept strings.Builder
	for line := range strings.Lines(body) {
		if strings.HasPrefix(line, "```") {
			continue
		}
		if text := strings.TrimLeft(line, "#"); strings.HasPrefix(line, "##") && strings.HasPrefix(text, " ") {
			line = strings.TrimRight(text, ": \n") + ": "
		}
		kept.WriteString(line)
	}
	return kept.String()
}

// weight sums the distinct stems that some words hold.
func (q *question) weight(held [][]int) (sum float64) {
	seen := make([]bool, len(q.stems))
	for _, places := range held {
		for _, place := range places {
			seen[place] = true
		}
	}
	for place, weight := range q.weights {
		if seen[place] {
			sum += weight
		}
	}
	return sum
}

// fitting returns how many of words make a snippet: at least one, if there is one.
func fitting(words []string) int {
	bytes := 0
	for i, word := range words {
		if bytes += len(word); i > 0 && bytes > 3*snippetTokens {
			return i
		}
	}
	return len(words)
}

// pieces cuts text after each space, and each Chinese comma or full stop.
func pieces(text string) (words []string) {
	start := 0
	for i, r := range text {
		if r == ' ' || r == '，' || r == '。' {
			end := i + utf8.RuneLen(r)
			words, start = append(words, text[start:end]), end
		}
	}
	return append(words, text[start:])
}
