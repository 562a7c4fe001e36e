package vault

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/vaultd/vaultd/pkg/markdown"
)

// split separates the frontmatter with which a hunk began its note, if it did.
func (h Hunk) split() (front, body []byte) {
	if h.At > len(byteOrderMark) {
		return nil, []byte(h.Inserted)
	}
	return markdown.Split([]byte(h.Inserted))
}

// withoutProperties removes the properties that a hunk wrote, and returns the
// rest of the hunk. Obsidian rewrites all the frontmatter when one property
// changes, so they are known by their words. One that a person changed is theirs.
func (r *reversal) withoutProperties(h Hunk) (rest []byte) {
	ours, rest := h.split()
	front, body := markdown.Split(r.text)
	if ours == nil || front == nil {
		return rest
	}
	written := map[string]bool{}
	for _, property := range splitProperties(ours) {
		written[r.wordsOf(property)] = true
	}
	kept := slices.Concat(slices.DeleteFunc(splitProperties(front), func(property []byte) bool {
		// A later drop's mark on this note means nothing without the note.
		return written[r.wordsOf(property)] || (r.created && bytes.HasPrefix(property, []byte(KeySupersededBy+":")))
	})...)
	if start := markdown.FrontStart(r.text); len(bytes.Trim(kept, blanks)) > 0 {
		body = slices.Concat(r.text[:start], kept, r.text[start+len(front):])
	}
	r.text = body
	return rest
}

// splitProperties cuts frontmatter before each key and each comment.
func splitProperties(front []byte) [][]byte {
	var properties [][]byte
	for line := range bytes.Lines(front) {
		if last := len(properties) - 1; last >= 0 && strings.ContainsRune(blanks+"-", rune(line[0])) {
			properties[last] = slices.Concat(properties[last], line)
		} else {
			properties = append(properties, line)
		}
	}
	return properties
}

// wordsOf returns a property without what only YAML's styles differ in.
func (r *reversal) wordsOf(property []byte) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsSpace(c) || strings.ContainsRune(`"'\[],->|`, c) {
			return -1
		}
		return c
	}, r.renames.normalise(property))
}
