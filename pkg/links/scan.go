package links

import (
	"bytes"
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/yuin/goldmark/util"

	"github.com/vaultd/vaultd/pkg/markdown"
)

// maxLinkLength bounds the search for a link's end, and so the cost of each
// bracket that opens nothing. No file system allows a longer path.
const maxLinkLength = 4096

// maxParentheses bounds their nesting in a destination, as CommonMark allows.
const maxParentheses = 32

// scan finds the links of one passage. Syntax is looked for in live, where code
// and escapes are masked, and text is taken from source.
func scan(source, live []byte) []Link {
	var found []Link
	var brackets []int
	for at := 0; at < len(live); {
		next := bytes.IndexAny(live[at:], "[]")
		if next < 0 {
			break
		}
		at += next
		var link Link
		switch {
		case live[at] == '[':
			if link = wikiLink(source, live, at); link.End == 0 {
				brackets = append(brackets, at)
			}
		case len(brackets) > 0:
			link = markdownLink(source, live, brackets[len(brackets)-1], at)
			brackets = brackets[:len(brackets)-1]
		}
		at = max(at+1, link.End)
		if link.Target == "" && link.Heading == "" {
			continue
		}
		if link.Start > 0 && live[link.Start-1] == '!' {
			link.Start, link.Embed = link.Start-1, true
		}
		found = append(found, link)
	}
	// An image inside a link's label ends first, but starts second.
	slices.SortStableFunc(found, func(a, b Link) int { return cmp.Compare(a.Start, b.Start) })
	return found
}

// wikiLink reads [[target#heading|label]] at offset start, or returns zero.
func wikiLink(source, live []byte, start int) Link {
	if !bytes.HasPrefix(live[start:], []byte("[[")) || bytes.HasPrefix(live[start:], []byte("[[[")) {
		return Link{}
	}
	from := start + len("[[")
	end := from
	for ; !bytes.HasPrefix(live[end:], []byte("]]")); end++ {
		if end == len(live) || source[end] == '\n' || bytes.HasPrefix(live[end:], []byte("[[")) {
			return Link{}
		}
	}
	address, label, hasLabel := bytes.Cut(source[from:end], []byte("|"))
	if hasLabel {
		address = bytes.TrimSuffix(address, []byte(`\`))
	}
	target, heading, _ := bytes.Cut(address, []byte("#"))
	from += util.TrimLeftSpaceLength(target)
	target = util.TrimRightSpace(util.TrimLeftSpace(target))
	return Link{
		Target: string(target), Heading: string(bytes.TrimSpace(heading)), Label: string(bytes.TrimSpace(label)),
		Start: start, End: end + len("]]"), targetStart: from, targetEnd: from + len(target),
	}
}

// markdownLink reads [label](target#heading "title"), given its brackets, or
// returns zero. Of a web link it returns only the end.
func markdownLink(source, live []byte, opening, closing int) Link {
	if !bytes.HasPrefix(live[closing:], []byte("](")) {
		return Link{}
	}
	live = live[:min(len(live), closing+maxLinkLength)]
	from, to, after := destination(live, skipSpace(live, closing+len("](")))
	end := skipSpace(live, skipTitle(live, skipSpace(live, after)))
	if end == len(live) || live[end] != ')' {
		return Link{}
	}
	if isExternal(source[from:to]) {
		return Link{End: end + 1}
	}
	target, heading, _ := bytes.Cut(source[from:to], []byte("#"))
	return Link{
		Target: decode(target), Heading: decode(heading), Label: string(source[opening+1 : min(closing, opening+maxLinkLength)]),
		Markdown: true, Start: opening, End: end + 1, targetStart: from, targetEnd: from + len(target),
	}
}

// destination encloses the address at offset start, and gives the offset after
// it, which differs where it is written in angle brackets.
func destination(live []byte, start int) (from, to, after int) {
	if bytes.HasPrefix(live[start:], []byte("<")) {
		length := bytes.IndexAny(live[start+1:], "<>\n")
		if to = start + 1 + length; length < 0 || live[to] != '>' {
			return start, start, start
		}
		return start + 1, to, to + 1
	}
	depth := 0
	for to = start; to < len(live) && (live[to] > ' ' || live[to] == markdown.Masked); to++ {
		switch live[to] {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth < 0 || depth > maxParentheses {
			break
		}
	}
	if depth > 0 {
		return start, start, start
	}
	return start, to, to
}

func skipSpace(text []byte, at int) int {
	return at + util.TrimLeftSpaceLength(text[at:])
}

func skipTitle(text []byte, at int) int {
	if at < len(text) && (text[at] == '"' || text[at] == '\'') {
		if length := bytes.IndexByte(text[at+1:], text[at]); length >= 0 {
			return at + length + len(`""`)
		}
	}
	return at
}

// isExternal reports whether address has a scheme or a host. No file name in a
// vault holds a colon.
func isExternal(address []byte) bool {
	file, _, _ := bytes.Cut(address, []byte("#"))
	return bytes.ContainsRune(file, ':') || bytes.HasPrefix(file, []byte("//"))
}

func decode(written []byte) string {
	text := string(util.UnescapePunctuations(written))
	if decoded, err := url.PathUnescape(text); err == nil {
		text = decoded
	}
	return strings.TrimSpace(text)
}
