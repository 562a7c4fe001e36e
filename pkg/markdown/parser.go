package markdown

import (
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// maxNesting bounds quotes and lists, because each open level costs goldmark a
// step on every later line. Deeper marks are read as text.
const maxNesting = 40

// blockParser knows blocks only. Goldmark's inline nodes do not say where a
// link's destination lies, so inline syntax is left to Prose and its callers.
var blockParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(parser.WithBlockParsers(
		util.Prioritized(parser.NewSetextHeadingParser(), 100),
		util.Prioritized(parser.NewThematicBreakParser(), 200),
		util.Prioritized(shallowParser{parser.NewListParser()}, 300),
		util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(fenceParser{parser.NewFencedCodeBlockParser()}, 700),
		util.Prioritized(shallowParser{parser.NewBlockquoteParser()}, 800),
		util.Prioritized(parser.NewHTMLBlockParser(), 900),
		util.Prioritized(parser.NewParagraphParser(), 1000),
	))
})

// shallowParser opens no container beyond maxNesting.
type shallowParser struct{ parser.BlockParser }

func (p shallowParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for node := parent; node != nil; node = node.Parent() {
		depth++
	}
	if depth > maxNesting {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, pc)
}

// closingFence is the attribute in which fenceParser leaves the offset past a
// code block's closing line, which goldmark does not keep.
const closingFence = "closing-fence"

type fenceParser struct{ parser.BlockParser }

func (p fenceParser) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	_, line := reader.PeekLine()
	state := p.BlockParser.Continue(node, reader, pc)
	if state == parser.Close {
		node.SetAttributeString(closingFence, line.Stop)
	}
	return state
}

// eachLeaf calls visit for each block of body that holds no other, in order.
func eachLeaf(body []byte, visit func(ast.Node)) {
	var walk func(ast.Node)
	walk = func(parent ast.Node) {
		for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
			switch node.Kind() {
			case ast.KindBlockquote, ast.KindList, ast.KindListItem:
				walk(node)
			default:
				visit(node)
			}
		}
	}
	walk(blockParser().Parse(text.NewReader(body)))
}

// textRange encloses a block's own lines. It is empty for a block without any.
func textRange(node ast.Node) (start, end int) {
	lines := node.Lines()
	if lines.Len() == 0 {
		return 0, 0
	}
	return lines.At(0).Start, lines.At(lines.Len() - 1).Stop
}
