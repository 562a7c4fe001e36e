package markdown

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// Tags returns the inline tags of body, without "#", each once, in order.
func Tags(body []byte) []string {
	if !bytes.ContainsRune(body, '#') {
		return nil
	}
	var tags []string
	seen := map[string]bool{}
	for _, passage := range Prose(body) {
		for word := range bytes.FieldsSeq(passage.Text) {
			tag, ok := bytes.CutPrefix(word, []byte("#"))
			if !ok {
				continue
			}
			tag = tag[:len(tag)-len(bytes.TrimLeftFunc(tag, isTagRune))]
			if len(bytes.TrimFunc(tag, unicode.IsDigit)) > 0 && !seen[string(tag)] {
				seen[string(tag)] = true
				tags = append(tags, string(tag))
			}
		}
	}
	return tags
}

func isTagRune(r rune) bool {
	return r == '_' || r == '-' || r == '/' ||
		r != utf8.RuneError && unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark, unicode.So)
}
