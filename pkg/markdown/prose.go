package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"
)

// Masked stands in a Passage for each byte that is not live Markdown.
const Masked = 0

// Passage is a paragraph, a heading or a table row.
type Passage struct {
	// Start is the offset of Text in the body.
	Start int
	// Text is a copy of the passage, of the same length, in which code spans,
	// mathematics, HTML comments and backslash escapes are Masked.
	Text []byte

	isParagraph, isQuoted bool
}

// Prose returns the passages of body in which links and tags count, in order.
// Code blocks and HTML blocks hold none.
func Prose(body []byte) []Passage {
	var passages []Passage
	eachLeaf(body, func(node ast.Node) {
		if !ast.IsParagraph(node) && node.Kind() != ast.KindHeading && node.Kind() != ast.KindTextBlock {
			return
		}
		add := func(start, end int, isParagraph bool) {
			if start < end {
				passages = append(passages, Passage{start, mask(body[start:end]), isParagraph, isQuoted(node)})
			}
		}
		start, end := textRange(node)
		// A row stands alone, so that a stray backtick cannot hide the next.
		for i := range node.Lines().Len() {
			if line := node.Lines().At(i); line.Start < line.Stop && body[line.Start] == '|' {
				add(start, line.Start, true)
				add(line.Start, line.Stop, false)
				start = line.Stop
			}
		}
		add(start, end, node.Kind() != ast.KindHeading)
	})
	return passages
}

func isQuoted(node ast.Node) bool {
	for ; node != nil; node = node.Parent() {
		if node.Kind() == ast.KindBlockquote {
			return true
		}
	}
	return false
}

func mask(source []byte) []byte {
	masked := bytes.Clone(source)
	spans := spanFinder{text: source}
	for at := 0; at < len(source); {
		next := bytes.IndexAny(source[at:], "\\`$<")
		if next < 0 {
			break
		}
		at += next
		end, isSpan := spans.end(at)
		if isSpan {
			clear(masked[at:end])
		}
		at = end
	}
	return masked
}

// spanFinder finds where the spans that hide Markdown end. It remembers what it
// sought in vain, so that many unclosed openers cost no more than one.
type spanFinder struct {
	text []byte
	// lastRun maps a length to the last run of that many backticks.
	lastRun   map[int]int
	noComment bool
}

// end returns the end of the span that opens at offset at or, if none does, of
// the characters that looked like an opener.
func (f *spanFinder) end(at int) (end int, isSpan bool) {
	rest := f.text[at:]
	switch {
	case rest[0] == '`':
		return f.codeEnd(at)
	case rest[0] == '$':
		length, isMath := mathLength(rest)
		return at + length, isMath
	case rest[0] == '\\' && len(rest) > 1 && util.IsPunct(rest[1]):
		return at + 2, true
	case !f.noComment && bytes.HasPrefix(rest, []byte("<!--")):
		if i := bytes.Index(rest[2:], []byte("-->")); i >= 0 {
			return at + 2 + i + len("-->"), true
		}
		f.noComment = true
	}
	return at + 1, false
}

func (f *spanFinder) codeEnd(at int) (end int, isSpan bool) {
	_, opened := f.backticks(at)
	length := opened - at
	if f.lastRun != nil && f.lastRun[length] <= at {
		return opened, false
	}
	for start, end := f.backticks(opened); start < end; start, end = f.backticks(end) {
		if end-start == length {
			return end, true
		}
	}
	f.lastRun = map[int]int{}
	for start, end := f.backticks(opened); start < end; start, end = f.backticks(end) {
		f.lastRun[end-start] = start
	}
	return opened, false
}

// backticks encloses the first run of backticks at or after from, if any.
func (f *spanFinder) backticks(from int) (start, end int) {
	i := bytes.IndexByte(f.text[from:], '`')
	if i < 0 {
		return 0, 0
	}
	return from + i, len(f.text) - len(bytes.TrimLeft(f.text[from+i:], "`"))
}

// mathLength measures the formula that starts text. As in Obsidian, a single
// dollar must hug its formula and not precede a digit, which spares prices.
func mathLength(text []byte) (length int, isMath bool) {
	if rest, isDisplay := bytes.CutPrefix(text, []byte("$$")); isDisplay {
		if i := bytes.Index(rest, []byte("$$")); i >= 0 {
			return i + len("$$$$"), true
		}
		return len("$$"), false
	}
	closer := 1 + bytes.IndexAny(text[1:], "$\n`")
	if closer == 0 || text[closer] != '$' || util.IsSpace(text[1]) || util.IsSpace(text[closer-1]) ||
		closer+1 < len(text) && util.IsNumeric(text[closer+1]) {
		return 1, false
	}
	return closer + 1, true
}
