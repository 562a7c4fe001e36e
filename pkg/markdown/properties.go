package markdown

import (
	"bytes"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// Limits on frontmatter. A larger block is read line by line instead of as
// YAML, and deeper values are left out.
const (
	MaxYAMLBytes = 64 << 10
	MaxYAMLDepth = 16
)

// Props holds a note's properties in the order written. Keys match in any case.
type Props []Property

// Property is one top-level key with every scalar found beneath it.
type Property struct {
	Key    string
	Values []Value
}

// Value is one scalar of a property.
type Value struct {
	Text string
	// Quote is the quotation mark around a well-formed YAML string, or 0.
	Quote byte
	// Start and End enclose, in the frontmatter, the text between the
	// quotation marks as it is written. They are set only with Quote.
	Start, End int
}

// Properties reads frontmatter as returned by Split. Where it is not valid
// YAML, its "key: rest of line" and "- item" lines still count. YAML aliases
// are never expanded.
func Properties(front []byte) Props {
	if len(front) == 0 {
		return nil
	}
	var document yaml.Node
	if len(front) > MaxYAMLBytes || yaml.Unmarshal(front, &document) != nil ||
		len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		return propertiesByLine(string(front))
	}
	pairs := document.Content[0].Content
	props := make(Props, 0, len(pairs)/2)
	cursor := yamlCursor{source: front, line: 1, column: 1}
	for i := 0; i+1 < len(pairs); i += 2 {
		props = append(props, Property{pairs[i].Value, appendScalars(nil, pairs[i+1], &cursor, 0)})
	}
	return props
}

func appendScalars(values []Value, node *yaml.Node, cursor *yamlCursor, depth int) []Value {
	if node.Kind == yaml.ScalarNode && node.Tag != "!!null" {
		return append(values, cursor.value(node))
	}
	if depth == MaxYAMLDepth {
		return values
	}
	for i, child := range node.Content {
		if isKey := node.Kind == yaml.MappingNode && i%2 == 0; !isKey {
			values = appendScalars(values, child, cursor, depth+1)
		}
	}
	return values
}

func propertiesByLine(front string) Props {
	var props Props
	for line := range strings.Lines(front) {
		value, isItem := strings.CutPrefix(strings.TrimSpace(line), "- ")
		if !isItem {
			key, rest, isPair := strings.Cut(line, ":")
			if !isPair || strings.IndexAny(key, " \t#") == 0 {
				continue
			}
			props, value = append(props, Property{Key: strings.TrimSpace(key)}), rest
		}
		if value = strings.Trim(value, " \t\r\n\"'"); value != "" && len(props) > 0 {
			last := &props[len(props)-1]
			last.Values = append(last.Values, Value{Text: value})
		}
	}
	return props
}

// List returns the values of the first of keys that has any.
func (p Props) List(keys ...string) []string {
	for _, key := range keys {
		for _, property := range p {
			if len(property.Values) == 0 || !strings.EqualFold(property.Key, key) {
				continue
			}
			texts := make([]string, len(property.Values))
			for i, value := range property.Values {
				texts[i] = value.Text
			}
			return texts
		}
	}
	return nil
}

// Get returns the first value of the first of keys that has any, or "".
func (p Props) Get(keys ...string) string {
	if values := p.List(keys...); len(values) > 0 {
		return values[0]
	}
	return ""
}

// Title returns the title property, or "".
func (p Props) Title() string { return p.Get("title") }

// Aliases returns the note's other names.
func (p Props) Aliases() []string { return p.List("aliases", "alias") }

// Tags returns the tags without "#". Older notes hold several in one string.
func (p Props) Tags() []string {
	return strings.FieldsFunc(strings.Join(p.List("tags", "tag"), " "), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(`,#[]"'`, r)
	})
}

// Date returns the day, in UTC, with which the first of keys that holds a date
// begins. It is the zero time if none does.
func (p Props) Date(keys ...string) time.Time {
	for _, key := range keys {
		value := p.Get(key)
		if day, err := time.Parse(time.DateOnly, value[:min(len(value), len(time.DateOnly))]); err == nil {
			return day
		}
	}
	return time.Time{}
}

// yamlCursor turns the lines and columns of YAML nodes, visited in order, into
// byte offsets.
type yamlCursor struct {
	source               []byte
	offset, line, column int
}

func (c *yamlCursor) value(node *yaml.Node) Value {
	value := Value{Text: node.Value}
	if node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) == 0 {
		return value
	}
	c.advanceTo(node.Line, node.Column)
	if length := quotedLength(c.source[c.offset:]); length > 0 {
		value.Quote, value.Start, value.End = c.source[c.offset], c.offset+1, c.offset+length-1
	}
	return value
}

func (c *yamlCursor) advanceTo(line, column int) {
	for c.offset < len(c.source) && (c.line < line || c.line == line && c.column < column) {
		r, size := utf8.DecodeRune(c.source[c.offset:])
		c.offset += size
		c.column++
		startsCRLF := r == '\r' && bytes.HasPrefix(c.source[c.offset:], []byte("\n"))
		if strings.ContainsRune("\n\r\u0085\u2028\u2029", r) && !startsCRLF {
			c.line, c.column = c.line+1, 1
		}
	}
}

// quotedLength returns the length of the quoted YAML string that starts text,
// with its quotation marks, or 0.
func quotedLength(text []byte) int {
	if len(text) == 0 || text[0] != '"' && text[0] != '\'' {
		return 0
	}
	quote := text[0]
	for i := 1; i < len(text); i++ {
		switch {
		case quote == '"' && text[i] == '\\', quote == '\'' && bytes.HasPrefix(text[i:], []byte("''")):
			i++
		case text[i] == quote:
			return i + 1
		}
	}
	return 0
}
