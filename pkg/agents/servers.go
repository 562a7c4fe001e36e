package agents

import (
	"encoding/json"
	"path"
	"reflect"

	"github.com/vaultd/vaultd/pkg/jsonc"
)

// jsonServer registers the MCP server as Claude Code and Gemini CLI expect it.
type jsonServer struct {
	Type    string   `json:"type,omitempty"`
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

const jsonServerPointer = "/mcpServers/vaultd"

func (s jsonServer) install(text string) (string, error) { return setEntry(text, jsonServerPointer, s) }

func (jsonServer) uninstall(text, original string) (string, error) {
	return restoreEntry(text, original, jsonServerPointer)
}

// openCodeServer registers the MCP server as OpenCode expects it.
type openCodeServer struct {
	Type    string   `json:"type"`
	Command []string `json:"command"`
}

// pointer follows the file's own form: version 2 nests the servers one level deeper.
func (openCodeServer) pointer(text string) string {
	if document, err := jsonc.Parse(text); err == nil && document.Has("/mcp/servers") {
		return "/mcp/servers/vaultd"
	}
	return "/mcp/vaultd"
}

func (s openCodeServer) install(text string) (string, error) {
	return setEntry(text, s.pointer(text), s)
}

func (s openCodeServer) uninstall(text, original string) (string, error) {
	return restoreEntry(text, original, s.pointer(text))
}

// setEntry leaves an entry that already says all of this alone, with what the user added to it.
func setEntry[T any](text, pointer string, entry T) (string, error) {
	document, err := jsonc.Parse(text)
	if err != nil {
		return "", err
	}
	var present T
	if document.Decode(pointer, &present) == nil && reflect.DeepEqual(present, entry) {
		return text, nil
	}
	err = document.Set(pointer, entry)
	return document.String(), err
}

func restoreEntry(text, original, pointer string) (string, error) {
	document, err := jsonc.Parse(text)
	if err != nil || !document.Has(pointer) {
		return text, err
	}
	before, err := jsonc.Parse(original)
	if err != nil {
		return "", err
	}
	var displaced json.RawMessage
	if err := before.Decode(pointer, &displaced); err != nil {
		return "", err
	}
	if displaced != nil {
		err = document.Set(pointer, displaced)
		return document.String(), err
	}
	document.Remove(pointer)
	if parent := path.Dir(pointer); !before.Has(parent) {
		prune(document, parent)
	}
	return document.String(), nil
}
