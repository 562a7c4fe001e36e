package terms

import (
	"github.com/kljensen/snowball/english"
	"github.com/kljensen/snowball/french"
)

// IsFunctionWord reports whether a term is one of the small English or French
// words that say nothing of a text's topic.
func IsFunctionWord(term string) bool {
	return english.IsStopWord(term) || french.IsStopWord(term)
}
