package config

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// Setting is one change to a config file. Table is empty at the top level, and
// a nil Value removes the key.
type Setting struct {
	Table string
	Key   string
	Value any
}

// Update applies settings to the config file, keeping the user's comments and order.
func Update(path string, settings ...Setting) error {
	content, err := Read(path)
	if err != nil {
		return err
	}
	content = Apply(content, settings...)
	if _, err := Parse(path, content, ""); err != nil {
		return err
	}
	return Save(path, content)
}

// Apply returns the text of a config file with settings made.
func Apply(content []byte, settings ...Setting) []byte {
	newline := "\n"
	if bytes.Contains(content, []byte("\r\n")) {
		newline = "\r\n"
	}
	for _, setting := range settings {
		content = apply(content, setting, newline)
	}
	return content
}

func apply(content []byte, setting Setting, newline string) []byte {
	found := find(content, setting)
	splice := func(from, to int, text string) []byte {
		return slices.Concat(content[:from], []byte(text), content[to:])
	}
	switch {
	case setting.Value == nil && found.key:
		rest := bytes.TrimPrefix(content[found.to:], []byte(newline))
		return splice(found.from, len(content)-len(rest), "")
	case setting.Value == nil:
		return content
	}
	line := assignment(setting.Key, setting.Value)
	if found.key {
		return splice(found.from, found.to, line)
	}
	if !found.table {
		return splice(len(content), len(content), newline+"["+setting.Table+"]"+newline+line+newline)
	}
	// Take the place of the example's commented line, so the help stays beside it.
	if at := bytes.Index(content[found.from:found.to], []byte("\n# "+setting.Key+" = ")); at >= 0 {
		from := found.from + at + 1
		if length := bytes.IndexAny(content[from:], "\r\n"); length >= 0 {
			return splice(from, from+length, line)
		}
	}
	end := found.from + len(bytes.TrimRight(content[found.from:found.to], " \t\r\n"))
	if end == 0 {
		return splice(0, 0, line+newline)
	}
	return splice(end, end, newline+line)
}

// place is the range of a key's assignment or, failing that, of its table.
type place struct {
	key, table bool
	from, to   int
}

func find(content []byte, setting Setting) place {
	found := place{table: setting.Table == "", to: len(content)}
	var parser unstable.Parser
	table := ""
	for parser.Reset(content); parser.NextExpression(); {
		node := parser.Expression()
		keys := node.Key()
		keys.Next()
		name := string(keys.Node().Data)
		if node.Kind == unstable.KeyValue {
			if table == setting.Table && name == setting.Key {
				return place{key: true, from: int(node.Raw.Offset), to: int(node.Raw.Offset + node.Raw.Length)}
			}
			continue
		}
		header := bytes.LastIndexByte(content[:keys.Node().Raw.Offset], '\n') + 1
		if table == setting.Table {
			found.to = header
			break
		}
		if table = name; table == setting.Table {
			found.table, found.from = true, header
		}
	}
	return found
}

func assignment(key string, value any) string {
	line, err := toml.Marshal(map[string]any{key: value})
	if err != nil {
		panic(fmt.Sprintf("config: %T is no TOML value: %v", value, err))
	}
	return strings.TrimSpace(string(line))
}
