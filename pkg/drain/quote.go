package drain

import (
	"context"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/markdown"
	"github.com/vaultd/vaultd/pkg/terms"
)

const (
	// maxQuotation is the longest sentence worth quoting, in characters.
	maxQuotation = 280
	// maxSentences bounds the search in a very long note.
	maxSentences = 200
)

// quotation returns the sentence of a note that best shows what it shares with
// another: the one richest in rare terms of both. Go picks it, so it is always
// the note's own words. It is "" if neither a sentence nor the title will do.
func quotation(ctx context.Context, ix *index.Index, note, other index.Note) (string, error) {
	var stemmer terms.Stemmer
	stems := func(text string) []string {
		all := stemmer.Split(text)
		slices.Sort(all)
		return slices.Compact(all)
	}
	shared := stems(other.Title + "\n" + other.Body)
	statistics, err := ix.Statistics(ctx, shared)
	if err != nil {
		return "", err
	}
	sentences := markdown.Sentences([]byte(note.Body))
	best, bestScore := "", 0.0
	for _, sentence := range sentences[:min(len(sentences), maxSentences)] {
		if sentence = strings.Join(strings.Fields(sentence), " "); !isQuotable(sentence) {
			continue
		}
		own, score := stems(sentence), 0.0
		for _, stem := range own {
			if _, isShared := slices.BinarySearch(shared, stem); isShared {
				score += statistics.IDF(stem)
			}
		}
		// A long sentence shares more by chance.
		if score /= math.Sqrt(math.Sqrt(float64(len(own)))); score > bestScore {
			best, bestScore = sentence, score
		}
	}
	if best == "" && isQuotable(note.Title) {
		return note.Title, nil
	}
	return best, nil
}

// isQuotable reports whether a sentence is short and would be mere text in
// another note: no link, tag, HTML or comment, and nothing that a plugin runs.
func isQuotable(sentence string) bool {
	if utf8.RuneCountInString(sentence) > maxQuotation || containsAny(sentence, "<%", "`=", "` =", "$=", "%%") {
		return false
	}
	passages := markdown.Prose([]byte(sentence))
	return len(passages) == 1 && len(markdown.Tags([]byte(sentence))) == 0 &&
		!containsAny(string(passages[0].Text), "[", "<", "`", "$$", "::", "://") && !strings.Contains(sentence, "<!--")
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
