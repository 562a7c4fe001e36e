package drain

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vaultd/vaultd/pkg/links"
	"github.com/vaultd/vaultd/pkg/markdown"
	"github.com/vaultd/vaultd/pkg/vault"
)

const bulletStart = "- [["

// errUnlinkable means that a link would not work in a note as it stands.
var errUnlinkable = errors.New("cannot be linked")

// addRelated returns the edit that lists target, with a quotation from it,
// under the note's heading for related notes. It only ever inserts.
func addRelated(path string, content []byte, heading, target, quotation string) (vault.Edit, error) {
	if !links.Writable(target) {
		return vault.Edit{}, fmt.Errorf("%s %w: Obsidian cannot link to that name; rename it", target, errUnlinkable)
	}
	bullet := bulletStart + target + "]]"
	if quotation != "" {
		bullet += ": “" + quotation + "”"
	}
	newline := vault.Newline(content)
	at, before, after := placeBullet(content, heading)
	scaffold := func(text string) vault.Hunk {
		return vault.Hunk{At: at, Inserted: vault.Text(strings.ReplaceAll(text, "\n", newline)), Scaffold: true}
	}
	edit := vault.NewEdit(path, content, scaffold(before), vault.Hunk{At: at, Inserted: vault.Text(bullet + newline + strings.ReplaceAll(after, "\n", newline))})

	isUTF16 := bytes.HasPrefix(content, []byte{0xFF, 0xFE}) || bytes.HasPrefix(content, []byte{0xFE, 0xFF})
	if isUTF16 || len(links.Parse(edit.Result(content))) != len(links.Parse(content))+1 {
		return vault.Edit{}, fmt.Errorf("%s %w: close its last code block or comment, and save it as UTF-8", path, errUnlinkable)
	}
	return edit, nil
}

// placeBullet returns where a new bullet goes, and what must come before and
// after it there.
func placeBullet(content []byte, heading string) (at int, before, after string) {
	_, body := markdown.Split(content)
	headings := markdown.Headings(body)
	i := slices.IndexFunc(headings, func(h markdown.Heading) bool { return strings.EqualFold(h.Text, heading) })
	if i < 0 {
		return len(content), blankLineAfter(content) + "## " + heading + "\n\n", ""
	}
	at = len(content) - len(body) + headings[i].End
	rest := content[at:]
	list := bytes.TrimLeft(rest, "\r\n")
	if !bytes.HasPrefix(list, []byte(bulletStart)) {
		if len(list) > 0 && len(list) == len(rest) {
			after = "\n"
		}
		return at, blankLineAfter(content[:at]), after
	}
	first := len(content) - len(list)
	at = first
	for line := range bytes.Lines(list) {
		if len(bytes.TrimSpace(line)) == 0 {
			break
		}
		if !bytes.HasPrefix(line, []byte(bulletStart)) {
			// The last bullet goes on, and must not be parted from its text.
			return first, "", ""
		}
		at += len(line)
	}
	if content[at-1] != '\n' {
		before = "\n"
	}
	return at, before, ""
}

// blankLineAfter returns what text lacks to end with an empty line.
func blankLineAfter(text []byte) string {
	ending := text[len(bytes.TrimRight(text, "\r\n")):]
	return strings.Repeat("\n", max(0, 2-bytes.Count(ending, []byte("\n"))))
}
