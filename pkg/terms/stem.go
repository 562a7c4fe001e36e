package terms

import (
	"strings"

	"github.com/kljensen/snowball/english"
)

// maxCachedStems bounds a long-lived Stemmer to a few megabytes.
const maxCachedStems = 30_000

// Stemmer reduces words to their English stem, which also joins most French
// plurals and feminines. It remembers its answers, since stemming costs far
// more than splitting. The zero value is ready; it serves one goroutine.
type Stemmer struct {
	stems map[string]string
}

// Split is the package's Split with each term stemmed.
func (s *Stemmer) Split(text string) []string {
	terms := Split(text)
	for i, term := range terms {
		terms[i] = s.Stem(term)
	}
	return terms
}

// Stem returns the stem of a folded term. Identifiers, numbers and other
// scripts stay as they are.
func (s *Stemmer) Stem(term string) string {
	if stem, ok := s.stems[term]; ok {
		return stem
	}
	if strings.ContainsFunc(term, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return term
	}
	if s.stems == nil || len(s.stems) >= maxCachedStems {
		s.stems = make(map[string]string)
	}
	term = strings.Clone(term) // or the cache would pin the whole text
	stem := english.Stem(term, true)
	s.stems[term] = stem
	return stem
}
