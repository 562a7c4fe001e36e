package agents

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/vaultd/vaultd/pkg/vault"
)

// An edit adds vaultd to the text of one settings file, and takes it out again.
// Both are idempotent. original is the file as the first install found it.
type edit interface {
	install(text string) (string, error)
	uninstall(text, original string) (string, error)
}

const (
	blockBegin = "<!-- vaultd:begin -->"
	blockEnd   = "<!-- vaultd:end -->"
)

//go:embed instructions.md
var instructionsText string

// instructions keeps our marked block in an agent's global instructions.
type instructions struct{}

func (instructions) install(text string) (string, error) {
	block := blockBegin + "\n" + instructionsText + blockEnd + "\n"
	from, to, err := findBlock(text)
	if err != nil || from == to {
		return appendBlock(text, block), err
	}
	if withNewlinesOf("", text[from:to]) == withNewlinesOf("", block) {
		return text, nil
	}
	return text[:from] + withNewlinesOf(text, block) + text[to:], nil
}

func (instructions) uninstall(text, _ string) (string, error) {
	from, to, err := findBlock(text)
	return cutBlock(text, from, to), err
}

// findBlock returns the lines from one marker to the other, or an empty range.
func findBlock(text string) (from, to int, err error) {
	var markers []string
	at := 0
	for line := range strings.Lines(text) {
		switch strings.TrimSpace(line) {
		case blockBegin:
			markers, from = append(markers, blockBegin), at
		case blockEnd:
			markers, to = append(markers, blockEnd), at+len(line)
		}
		at += len(line)
	}
	if found := strings.Join(markers, ""); found != "" && found != blockBegin+blockEnd {
		return 0, 0, fmt.Errorf("expected one %s line and then one %s line", blockBegin, blockEnd)
	}
	return from, to, nil
}

// ownership is in every file that is wholly ours.
const ownership = "installed-by: vaultd"

// wholeFile is a file that is wholly ours.
type wholeFile string

func (f wholeFile) install(string) (string, error) { return string(f), nil }

func (wholeFile) uninstall(text, original string) (string, error) {
	if strings.Contains(text, ownership) {
		return original, nil
	}
	return text, nil
}

//go:embed opencode.js
var pluginText string

// openCodePlugin stands in for the hook commands that OpenCode lacks.
func openCodePlugin(hook []string, guard bool) wholeFile {
	words, _ := json.Marshal(hook) // Strings always encode.
	return wholeFile(strings.NewReplacer("HOOK_WORDS", string(words), "GUARD_IS_ON", strconv.FormatBool(guard)).Replace(pluginText))
}

// appendBlock adds lines to the end of text, after a blank one.
func appendBlock(text, block string) string {
	switch {
	case text == "":
	case strings.HasSuffix(text, "\n"):
		block = "\n" + block
	default:
		block = "\n\n" + block
	}
	return text + withNewlinesOf(text, block)
}

// cutBlock undoes appendBlock.
func cutBlock(text string, from, to int) string {
	before, after := text[:from], text[to:]
	newline := vault.Newline([]byte(text))
	if strings.HasSuffix(before, newline+newline) && (after == "" || strings.HasPrefix(after, newline)) {
		before = strings.TrimSuffix(before, newline)
	}
	return before + after
}

func withNewlinesOf(text, block string) string {
	return strings.ReplaceAll(strings.ReplaceAll(block, "\r\n", "\n"), "\n", vault.Newline([]byte(text)))
}

// lineEnd returns the offset just past the line that holds offset at.
func lineEnd(text string, at int) int {
	if length := strings.IndexByte(text[at:], '\n'); length >= 0 {
		return at + length + 1
	}
	return len(text)
}
