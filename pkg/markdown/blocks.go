package markdown

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// Heading is a heading of the note itself: not in code, a quote or a list.
type Heading struct {
	Level int
	Text  string
	// Start and End enclose its whole lines, with the last line ending.
	Start, End int
	// Underlined is set for a heading marked by a line of "=" or "-".
	Underlined bool
}

// Headings returns the headings of body, in order.
func Headings(body []byte) []Heading {
	var headings []Heading
	eachLeaf(body, func(node ast.Node) {
		block, ok := node.(*ast.Heading)
		if !ok || node.Parent().Kind() != ast.KindDocument {
			return
		}
		start, end := textRange(node)
		heading := Heading{
			Level: block.Level,
			Text:  strings.Join(strings.Fields(string(body[start:end])), " "),
			Start: lineStart(body, node.Pos()),
			End:   lineEnd(body, max(node.Pos(), end-1)),
		}
		if heading.Underlined = start < end && !bytes.ContainsRune(body[heading.Start:start], '#'); heading.Underlined {
			heading.End = lineEnd(body, heading.End)
		}
		headings = append(headings, heading)
	})
	return headings
}

// CodeBlock is a fenced or indented block of code, at any depth.
type CodeBlock struct {
	Language string
	// Code is the content, without fences, indentation or quote marks.
	Code string
	// Start and End enclose its whole lines, fences included.
	Start, End int
	// Fence is the opening run of backticks or tildes; "" if indented.
	Fence string
	// Closed is false for a fence that nothing answers.
	Closed bool
}

// CodeBlocks returns the code blocks of body, in order.
func CodeBlocks(body []byte) []CodeBlock {
	var blocks []CodeBlock
	eachLeaf(body, func(node ast.Node) {
		if node.Kind() != ast.KindCodeBlock && node.Kind() != ast.KindFencedCodeBlock {
			return
		}
		start, end := textRange(node)
		block := CodeBlock{Code: string(node.Lines().Value(body)), Start: lineStart(body, start), End: end, Closed: true}
		if fenced, ok := node.(*ast.FencedCodeBlock); ok {
			block.Language = string(fenced.Language(body))
			block.locateFences(body, fenced)
		}
		blocks = append(blocks, block)
	})
	return blocks
}

func (b *CodeBlock) locateFences(body []byte, node *ast.FencedCodeBlock) {
	// A partly consumed tab shifts Pos, at worst onto the line ending.
	b.Start = lineStart(body, min(node.Pos(), len(body)-1))
	opening := body[b.Start:lineEnd(body, b.Start)]
	if i := bytes.IndexAny(opening, "`~"); i >= 0 {
		afterFence := bytes.TrimLeft(opening[i:], string(opening[i]))
		b.Fence = string(opening[i : len(opening)-len(afterFence)])
	}
	b.End = max(b.End, b.Start+len(opening))
	closing, _ := node.AttributeString(closingFence)
	end, closed := closing.(int)
	b.End, b.Closed = max(b.End, end), closed
}
