// Package plain turns users' bytes into text, and keeps that text from acting
// as anything else on a terminal.
package plain

import (
	"fmt"
	"strings"
	"unicode"

	unicodeenc "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode converts a file with a UTF-8 or UTF-16 byte-order mark to UTF-8
// without one. Other bytes pass unchanged, valid or not.
func Decode(content []byte) ([]byte, error) {
	decoded, _, err := transform.Bytes(unicodeenc.BOMOverride(transform.Nop), content)
	return decoded, err
}

// Text makes s safe to print: line breaks and tabs stay, other controls show
// as a replacement character.
func Text(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r == '\r':
			return -1
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// Line is Text on one line, with runs of white space folded.
func Line(s string) string { return Text(strings.Join(strings.Fields(s), " ")) }

// Clip shortens s to at most limit characters, marking the cut.
func Clip(s string, limit int) string {
	runes := []rune(s)
	if len(runes) <= limit {
		return s
	}
	return string(runes[:max(limit-1, 0)]) + "…"
}

// Count spells a number of things: "1 drop", "2 drops".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
