package draft

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/vaultd/vaultd/pkg/markdown"
	"github.com/vaultd/vaultd/pkg/terms"
)

const (
	minDescription = 20
	maxDescription = 280
	// describedBytes is how far into a long drop its gist is looked for.
	describedBytes = 8 << 10
)

// descriptions returns the sentences that could describe a drop, best first: those
// that stand alone, share the subject's words, and come early.
func descriptions(subject, body string) []string {
	var stemmer terms.Stemmer
	wanted := stemmer.Split(subject)
	scores := map[string]float64{}
	var sentences []string
	for i, wrapped := range markdown.Sentences([]byte(body[:min(len(body), describedBytes)])) {
		sentence := strings.Join(strings.Fields(wrapped), " ")
		if _, rest, marked := cutMark(sentence); marked {
			sentence = rest
		}
		if _, repeated := scores[sentence]; repeated || !canDescribe(sentence) {
			continue
		}
		stems := stemmer.Split(sentence)
		score := -0.04 * float64(i)
		for _, stem := range wanted {
			if len(stem) > 2 && slices.Contains(stems, stem) {
				score += 1 / float64(len(wanted))
			}
		}
		if last, _ := utf8.DecodeLastRuneInString(sentence); !strings.ContainsRune(".!。！", last) {
			score-- // it only leads into what follows
		}
		if first, _ := utf8.DecodeRuneInString(sentence); unicode.IsLower(first) {
			score -= 0.5 // it probably goes on from a code block
		}
		if strings.Contains(sentence, "://") {
			score-- // an address is clutter in a property
		}
		scores[sentence] = score
		sentences = append(sentences, sentence)
	}
	slices.SortStableFunc(sentences, func(a, b string) int { return cmp.Compare(scores[b], scores[a]) })
	if weak := slices.IndexFunc(sentences, func(s string) bool { return scores[s] < scores[sentences[0]]-0.4 }); weak > 0 {
		return sentences[:weak]
	}
	return sentences
}

// canDescribe leaves out links to notes, which would count twice.
func canDescribe(sentence string) bool {
	return len(sentence) >= minDescription && utf8.RuneCountInString(sentence) <= maxDescription &&
		strings.Count(sentence, "](") == strings.Count(sentence, "](http") && !strings.Contains(sentence, "[[") &&
		strings.ContainsFunc(sentence, unicode.IsLetter)
}
