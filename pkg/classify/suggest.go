package classify

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/vaultd/vaultd/pkg/terms"
)

// plainFences are code languages that say nothing about a note's topic.
var plainFences = []string{"", "shell", "bash", "console", "text", "txt", "json", "yaml", "toml", "ini", "diff"}

// suggest names a folder for a drop that fits none: one of its tags, else a
// word of its subject that the body stresses, else the language of its code.
func (j *Judge) suggest(in Input, t text, stemmer *terms.Stemmer) string {
	stress := func(word string) float64 {
		uses := float64(count(t.prose, word) + count(t.code, word) + count(t.languages, word))
		if capitalised(t.sentences, word) {
			uses *= 3
		}
		return math.Log1p(uses) * j.Topics.Corpus.rarityOf(hash(stemmer.Stem(word)))
	}
	words := slices.DeleteFunc(simple(terms.Split(in.Subject)), func(word string) bool { return stress(word) == 0 })
	slices.SortStableFunc(words, func(a, b string) int { return cmp.Compare(stress(b), stress(a)) })
	languages := slices.DeleteFunc(slices.Clone(t.languages), func(l string) bool { return slices.Contains(plainFences, canonical(l)) })
	for _, name := range slices.Concat(in.Tags, words, languages) {
		name = terms.Fold(name)
		stem := stemmer.Stem(name)
		taken := slices.ContainsFunc(slices.Concat(j.names.whole[canonical(name)], j.names.whole[stem]), func(f int) bool { return f < len(j.labels) })
		if !taken && isFolderName(name) && !isAmbiguous(name, stem) {
			return name
		}
	}
	return ""
}

func isFolderName(name string) bool {
	return strings.ContainsFunc(name, unicode.IsLetter) &&
		!strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' })
}

func count[T comparable](items []T, wanted T) int {
	n := 0
	for _, item := range items {
		if item == wanted {
			n++
		}
	}
	return n
}
