// Package terms cuts text into the words that vaultd compares, so that the
// index, the classifier and a query all agree on what a word is.
package terms

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Fold returns s in lower case, without accents, and with ligatures and
// full-width forms spelt plainly: "Cœur Élevé" becomes "coeur eleve".
func Fold(s string) string {
	if isASCII(s) {
		return strings.ToLower(s)
	}
	var folded strings.Builder
	folded.Grow(len(s))
	for _, r := range norm.NFKD.String(s) {
		switch r = unicode.ToLower(r); {
		case isAccent(r):
		case r == 'œ':
			folded.WriteString("oe")
		case r == 'æ':
			folded.WriteString("ae")
		case r == 'ß':
			folded.WriteString("ss")
		case r == '’':
			folded.WriteByte('\'')
		default:
			folded.WriteRune(r)
		}
	}
	return norm.NFC.String(folded.String())
}

// Split returns the folded terms of text, in order.
//
// An identifier yields its words and then itself, so "DEC-0054" gives "dec",
// "0054" and "dec-0054", and "--onto" gives "onto" and "--onto". "C++" and
// "C#" are words. Scripts written without spaces yield each pair of
// neighbouring characters.
func Split(text string) []string {
	s := scanner{text: Fold(text)}
	s.terms = make([]string, 0, len(s.text)/5)
	for s.at < len(s.text) {
		switch r, size := s.peek(s.at); {
		case IsUnspaced(r):
			s.pairs()
		case isWordRune(r):
			s.identifier()
		default:
			s.at += size
		}
	}
	return s.terms
}

// IsUnspaced reports whether r belongs to a script that puts no spaces
// between words, or few: Chinese, Japanese, Korean and Thai.
func IsUnspaced(r rune) bool {
	return r >= 0x0E00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}

// maxTermBytes leaves out hashes and encoded data, which nobody looks for whole.
const maxTermBytes = 64

type scanner struct {
	text  string
	at    int
	terms []string
}

func (s *scanner) peek(at int) (rune, int) { return utf8.DecodeRuneInString(s.text[at:]) }

func (s *scanner) emit(start int) {
	if s.at-start <= maxTermBytes {
		s.terms = append(s.terms, s.text[start:s.at])
	}
}

// skip advances over the runes that satisfy keep.
func (s *scanner) skip(keep func(rune) bool) {
	for r, size := s.peek(s.at); keep(r); r, size = s.peek(s.at) {
		s.at += size
	}
}

// identifier reads words joined by hyphens, dots or underscores.
func (s *scanner) identifier() {
	start, words := s.at, 0
	for {
		word := s.at
		s.skip(isWordRune)
		s.languageSuffix(word)
		s.emit(word)
		words++
		if !s.joiner() {
			break
		}
	}
	if strings.HasSuffix(s.text[:start], "--") {
		s.emit(start - 2)
	}
	if words > 1 {
		s.emit(start)
	}
}

// languageSuffix keeps the signs that tell C++ and C# from C.
func (s *scanner) languageSuffix(word int) {
	rest := s.text[s.at:]
	switch {
	case strings.HasPrefix(rest, "++"):
		s.at += 2
	case strings.HasPrefix(rest, "#") && s.at-word == 1:
		s.at++
	}
}

// joiner advances over one joining sign if another word follows it.
func (s *scanner) joiner() bool {
	if s.at == len(s.text) || !strings.ContainsRune("-._", rune(s.text[s.at])) {
		return false
	}
	if r, _ := s.peek(s.at + 1); !isWordRune(r) {
		return false
	}
	s.at++
	return true
}

// pairs reads a run of unspaced script. A lone character is its own term.
func (s *scanner) pairs() {
	start := s.at
	_, size := s.peek(start)
	s.at += size
	if r, _ := s.peek(s.at); !IsUnspaced(r) {
		s.emit(start)
	}
	for r, size := s.peek(s.at); IsUnspaced(r); r, size = s.peek(s.at) {
		second := s.at
		s.at += size
		s.emit(start)
		start = second
	}
}

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r && r <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) && !IsUnspaced(r) && !unicode.Is(unicode.Variation_Selector, r)
}

// isAccent covers the combining marks of Latin, Greek and Cyrillic. Those of
// other scripts change the letter, and stay.
func isAccent(r rune) bool { return 0x0300 <= r && r <= 0x036F }

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
