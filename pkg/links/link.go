// Package links is vaultd's one model of Obsidian's links: which text is a
// link, which file it opens, and how to write or redirect one.
package links

import (
	"bytes"
	"strings"

	"github.com/vaultd/vaultd/pkg/markdown"
)

// Link is a link from a note to a file of the vault. Web addresses are not.
type Link struct {
	// Target is the file as written, percent-decoded in a Markdown link. It is
	// empty for a link within the note.
	Target string
	// Heading is what follows the first "#": headings, "^block" or "page=3".
	Heading string
	Label   string
	Embed   bool
	// Markdown is set for [label](target), as opposed to [[target|label]].
	Markdown bool
	// Property is the frontmatter key that holds the link, or "" in the body.
	Property string
	// Start and End enclose the whole link in the note's content.
	Start, End int

	// targetStart and targetEnd enclose Target as it is written.
	targetStart, targetEnd int
	// quote is the YAML quotation mark around a link in a property.
	quote byte
}

// Parse returns the links of a whole note, frontmatter included, in order.
func Parse(content []byte) []Link {
	front, body := markdown.Split(content)
	var found []Link
	if mayHoldLinks(front) {
		found = propertyLinks(front, markdown.FrontStart(content))
	}
	if mayHoldLinks(body) {
		for _, passage := range markdown.Prose(body) {
			start := len(content) - len(body) + passage.Start
			for _, link := range scan(content[start:start+len(passage.Text)], passage.Text) {
				found = append(found, link.shifted(start))
			}
		}
	}
	return found
}

func mayHoldLinks(text []byte) bool {
	return bytes.Contains(text, []byte("[[")) || bytes.Contains(text, []byte("]("))
}

// propertyLinks returns the quoted values that are one link and nothing else.
func propertyLinks(front []byte, offset int) []Link {
	var found []Link
	for _, property := range markdown.Properties(front) {
		for _, value := range property.Values {
			// YAML escapes make the text differ from the bytes: the first
			// gives the link's meaning and the second its place.
			meant, isLink := ParseOne(value.Text)
			link, isPlaced := ParseOne(string(front[value.Start:value.End]))
			if isLink && isPlaced {
				link.Target, link.Heading, link.Label = meant.Target, meant.Heading, meant.Label
				link.Property, link.quote = property.Key, value.Quote
				found = append(found, link.shifted(offset+value.Start))
			}
		}
	}
	return found
}

// ParseOne reads text that is a single link, such as "[[Note|label]]".
func ParseOne(text string) (link Link, ok bool) {
	found := scan([]byte(text), []byte(text))
	if len(found) != 1 || strings.TrimSpace(text) != text[found[0].Start:found[0].End] {
		return Link{}, false
	}
	return found[0], true
}

func (l Link) shifted(by int) Link {
	l.Start, l.End, l.targetStart, l.targetEnd = l.Start+by, l.End+by, l.targetStart+by, l.targetEnd+by
	return l
}

// Retarget returns the edit that points a link from Parse at another target.
// The link's form, heading and label stay as they are.
func (l Link) Retarget(target string) Change {
	if l.Markdown {
		target = strings.NewReplacer("%", "%25", " ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", ":", "%3A").Replace(target)
	}
	switch l.quote {
	case '\'':
		target = strings.ReplaceAll(target, "'", "''")
	case '"':
		target = strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(target)
	}
	return Change{l.targetStart, l.targetEnd, target}
}
