package terms

import "unicode/utf8"

// Tokens estimates what text costs a language model: a token for four ASCII
// characters, and one for any other character.
func Tokens(text string) int {
	quarters := 0
	for _, r := range text {
		quarters += quartersOf(r)
	}
	return (quarters + 3) / 4
}

// Fit returns the longest start of text that costs at most tokens.
func Fit(text string, tokens int) string {
	quarters := 0
	for i, r := range text {
		if quarters += quartersOf(r); (quarters+3)/4 > tokens {
			return text[:i]
		}
	}
	return text
}

func quartersOf(r rune) int {
	if r < utf8.RuneSelf {
		return 1
	}
	return 4
}
