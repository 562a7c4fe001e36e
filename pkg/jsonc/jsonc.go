// Package jsonc edits JSON with comments, leaving every other byte as it was.
// Places in a document are named by JSON pointers, such as "/hooks/0/command".
package jsonc

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

// A Document is a parsed file whose top level is an object.
type Document struct {
	root            hujson.Value
	newline, indent string
}

// Parse reads a document. Blank text is an empty one.
func Parse(text string) (*Document, error) {
	if strings.TrimSpace(text) == "" {
		text = "{}\n"
	}
	root, err := hujson.Parse([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	object, ok := root.Value.(*hujson.Object)
	if !ok {
		return nil, errors.New("not a JSON object")
	}
	document := &Document{root: root, newline: "\n", indent: "  "}
	if strings.Contains(text, "\r\n") {
		document.newline = "\r\n"
	}
	if len(object.Members) > 0 {
		lead := object.Members[0].Name.BeforeExtra
		if at := bytes.LastIndexByte(lead, '\n'); at >= 0 && isBlank(lead[at:]) {
			document.indent = cmp.Or(string(lead[at+1:]), document.indent)
		}
	}
	return document, nil
}

// String returns the document's text.
func (d *Document) String() string { return d.root.String() }

// Has reports whether there is a value at pointer.
func (d *Document) Has(pointer string) bool { return d.root.Find(pointer) != nil }

// Decode reads the value at pointer into target, which it leaves alone if there is none.
func (d *Document) Decode(pointer string, target any) error {
	found := d.root.Find(pointer)
	if found == nil {
		return nil
	}
	standard := found.Clone()
	standard.Standardize()
	if err := json.Unmarshal(standard.Pack(), target); err != nil {
		return fmt.Errorf("%s: %w", pointer, err)
	}
	return nil
}

// Empty reports whether pointer names an object or array without values or comments.
func (d *Document) Empty(pointer string) bool {
	found := d.root.Find(pointer)
	if found == nil {
		return false
	}
	container, ok := asContainer(found)
	return ok && len(container.items) == 0 && isBlank(*container.closing)
}

// Set puts value at pointer, creating what leads there. A final "-" appends to an array.
func (d *Document) Set(pointer string, value any) error {
	depth := strings.Count(pointer, "/")
	rendered, err := d.render(value, depth)
	if err != nil {
		return err
	}
	if found := d.root.Find(pointer); found != nil {
		found.Value = rendered.Value
		return nil
	}
	parent, key := split(pointer)
	found := d.root.Find(parent)
	switch {
	case found == nil && key == "-":
		return d.Set(parent, []any{value})
	case found == nil:
		return d.Set(parent, map[string]any{key: value})
	}
	container, ok := asContainer(found)
	if !ok || (found.Value.Kind() == '[') != (key == "-") {
		return fmt.Errorf("%s holds an unexpected kind of value", parent)
	}
	container.append(key, rendered, d.lineAt(depth), d.lineAt(depth-1))
	return nil
}

// Remove deletes the value at pointer, if any. Comments around it stay.
func (d *Document) Remove(pointer string) {
	parent, _ := split(pointer)
	if found := d.root.Find(pointer); found != nil {
		container, _ := asContainer(d.root.Find(parent))
		container.remove(found)
	}
}

func (d *Document) render(value any, depth int) (hujson.Value, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(strings.Repeat(d.indent, depth), d.indent)
	if err := encoder.Encode(value); err != nil {
		return hujson.Value{}, err
	}
	return hujson.Parse(bytes.ReplaceAll(bytes.TrimSpace(text.Bytes()), []byte("\n"), []byte(d.newline)))
}

func (d *Document) lineAt(depth int) hujson.Extra {
	return hujson.Extra(d.newline + strings.Repeat(d.indent, depth))
}

func split(pointer string) (parent, key string) {
	at := strings.LastIndexByte(pointer, '/')
	return pointer[:at], pointer[at+1:]
}
