package classify

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/vaultd/vaultd/pkg/terms"
)

// properNames holds the folded words that a text writes as the name of
// something. That tells the tool "Poetry" from a remark on poetry.
type properNames map[string]bool

func (t text) properNames() properNames {
	p := properNames{}
	p.addProse(t.title + "\n" + t.sentences)
	p.addCode(t.listings)
	return p
}

// addProse takes the words with a capital that no sentence or title accounts
// for, and those that begin a span of code.
func (p properNames) addProse(prose string) {
	for line := range strings.Lines(prose) {
		styled := isTitleCase(strings.TrimLeft(line, "# "))
		opening := true
		for field := range strings.FieldsSeq(line) {
			word := firstWord(field)
			if word == "" {
				continue
			}
			first, size := utf8.DecodeRuneInString(word)
			if field[0] == '`' || unicode.IsUpper(first) && !opening && !styled || strings.ContainsFunc(word[size:], unicode.IsUpper) {
				p[terms.Fold(word)] = true
			}
			opening = strings.ContainsAny(field[len(field)-1:], ".!?:")
		}
	}
}

// addCode takes the word that begins each line, which is often a command.
func (p properNames) addCode(code string) {
	for line := range strings.Lines(code) {
		p[terms.Fold(firstWord(line))] = true
	}
}

func firstWord(s string) string {
	for word := range strings.FieldsFuncSeq(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) || terms.IsUnspaced(r) }) {
		return word
	}
	return ""
}

// isTitleCase reports whether the capitals in title are mere style, as in "Go To A Line".
func isTitleCase(title string) bool {
	words := strings.Fields(title)
	return len(words) > 2 && !slices.ContainsFunc(words, func(word string) bool { return unicode.IsLower([]rune(word)[0]) })
}

// capitalised reports whether text holds word with a capital first letter.
func capitalised(text, word string) bool {
	for written := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if written[0] != word[0] && strings.EqualFold(written, word) {
			return true
		}
	}
	return false
}
