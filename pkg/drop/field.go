package drop

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/vaultd/vaultd/pkg/markdown"
)

const maxKeyBytes = 100

// Field is one key of a drop's frontmatter.
type Field struct {
	Key string
	// Text is the value as typed, less the quotes or block marks around it.
	Text string
	// Quoted says that Text was marked as a string, whatever it looks like.
	Quoted bool
	// Tree is set when the value is a list or a map within the limits on nesting.
	Tree *yaml.Node
}

func newField(key, value, more string) Field {
	field := Field{Key: key, Text: strings.TrimSpace(value + "\n" + more)}
	more = strings.TrimRight(more, " \t\n")
	isBlock := more != "" && len(value) <= 3 && strings.IndexAny(value, "|>") == 0
	switch node := parseValue(value, more); {
	case isQuoted(field.Text) || isBlock:
		field.Quoted = true
		if node != nil && node.Kind == yaml.ScalarNode {
			field.Text = strings.TrimRight(node.Value, "\n")
		} else if inner := field.Text[1 : len(field.Text)-1]; !isBlock && !strings.Contains(inner, field.Text[:1]) {
			field.Text = inner // such as "C:\Users", which YAML refuses
		}
	case node != nil && node.Kind != yaml.ScalarNode && !isScalarKey(key) && (value == "" || isFlowList(field.Text)):
		field.Tree = node
	case isScalarKey(key) && value == "" && strings.HasPrefix(field.Text, "- "):
		return newField(key, unwrap(field.Text[2:]), "") // Obsidian may write one value as a list
	case isScalarKey(key):
		field.Text = unwrap(field.Text)
	}
	return field
}

func unwrap(text string) string {
	lines := strings.Split(text, "\n")
	for i := range lines {
		lines[i] = strings.TrimSpace(lines[i])
	}
	return strings.Join(lines, " ")
}

func isQuoted(text string) bool {
	return len(text) >= 2 && (text[0] == '"' || text[0] == '\'') && text[len(text)-1] == text[0]
}

func isFlowList(text string) bool {
	return strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") && !strings.HasPrefix(text, "[[")
}

// parseValue reads a value as YAML, if that loses nothing of it and stays in bounds.
func parseValue(value, more string) *yaml.Node {
	if len(value)+len(more) > markdown.MaxYAMLBytes || (value != "" && !strings.ContainsAny(value[:1], `"'|>[`)) {
		return nil
	}
	var document yaml.Node
	if yaml.Unmarshal([]byte("key: "+value+"\n"+more+"\n"), &document) != nil || len(document.Content) == 0 {
		return nil
	}
	pair := document.Content[0].Content
	if len(pair) != 2 || !isPlainTree(&document, markdown.MaxYAMLDepth) {
		return nil
	}
	return pair[1]
}

// isPlainTree refuses comments, anchors, tags and repeated keys, and mends the
// list items that YAML misreads.
func isPlainTree(node *yaml.Node, depth int) bool {
	if depth == 0 || node.Kind == yaml.AliasNode || node.Style&yaml.TaggedStyle != 0 ||
		node.Anchor+node.HeadComment+node.LineComment+node.FootComment != "" {
		return false
	}
	keys := map[string]bool{}
	for i, child := range node.Content {
		if !isPlainTree(child, depth-1) {
			return false
		}
		if node.Kind == yaml.MappingNode && i%2 == 0 {
			if child.Kind != yaml.ScalarNode || keys[child.Value] {
				return false
			}
			keys[child.Value] = true
		} else if only(child) != nil && only(only(child)) != nil && child.Style == yaml.FlowStyle {
			child.SetString("[[" + only(only(child)).Value + "]]")
			child.Content, child.Style = nil, yaml.DoubleQuotedStyle
		}
	}
	return true
}

// only returns the item of a list of one.
func only(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.SequenceNode && len(node.Content) == 1 && node.Content[0].Kind != yaml.MappingNode {
		return node.Content[0]
	}
	return nil
}

// items reads a field as a list of words, however it was written.
func (f Field) items() []string {
	if f.Tree == nil || f.Tree.Kind != yaml.SequenceNode {
		separators := ",\n[]"
		if !strings.ContainsAny(f.Text, ",\n") {
			separators += " "
		}
		var items []string
		for item := range strings.FieldsFuncSeq(f.Text, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
			items = append(items, strings.TrimPrefix(strings.TrimSpace(item), "- "))
		}
		return items
	}
	items := make([]string, len(f.Tree.Content))
	for i, item := range f.Tree.Content {
		items[i] = item.Value
	}
	return items
}
