package terms

import (
	"strings"
	"unicode"
)

// Humps returns the words inside text's camel-case names, which Split keeps
// whole: "call findAllUsers" gives "find All Users ".
func Humps(text string) string {
	var humps strings.Builder
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		start := 0
		for i := 1; i < len(word) && len(word) <= maxTermBytes; i++ {
			if 'a' <= word[i-1] && word[i-1] <= 'z' && 'A' <= word[i] && word[i] <= 'Z' {
				humps.WriteString(word[start:i] + " ")
				start = i
			}
		}
		if start > 0 {
			humps.WriteString(word[start:] + " ")
		}
	}
	return humps.String()
}
