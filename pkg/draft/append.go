package draft

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/vaultd/vaultd/pkg/markdown"
	"github.com/vaultd/vaultd/pkg/plain"
	"github.com/vaultd/vaultd/pkg/vault"
)

// ErrEncoding means that a note cannot be added to without mixing two encodings.
var ErrEncoding = errors.New("is not saved as UTF-8; save it so, and move the drop back to raw/")

// Entry returns the edit that adds a drop to a project log, whose bytes are old,
// under the day's heading.
func Entry(filing Filing, logPath string, old []byte) (vault.Edit, error) {
	day := filing.Day.Format(time.DateOnly)
	end, dated := vault.DayEnd(old, day)
	var scaffold []string
	if old == nil {
		scaffold = append(scaffold, fmt.Sprintf("# %s: %s\n", title(filing.Project), strings.TrimSuffix(path.Base(logPath), ".md")))
	}
	if !dated {
		scaffold = append(scaffold, "\n## "+day+"\n")
	}
	return insert(logPath, old, end, scaffold, "\n"+entryText(filing))
}

func entryText(filing Filing) string {
	d := filing.Drop
	text := fmt.Sprintf("### %s\n%s\n\n%s\n", title(d.Subject), vault.Marker(filing.ID), closed(demoted(d.Body)))
	var facts strings.Builder
	fact := func(key, value string) {
		if value != "" {
			fmt.Fprintf(&facts, "> %s: %s\n", key, plain.Line(value))
		}
	}
	fact("source", d.Source)
	fact("tags", strings.Join(d.Tags, ", "))
	fact(vault.KeySupersedes, wikiLink(filing.Supersedes))
	for _, field := range d.Extra {
		fact(field.Key, field.Text)
	}
	if facts.Len() > 0 {
		text += "\n" + facts.String()
	}
	return text
}

// demoted puts a drop's headings below its entry's, so that they cannot end the day.
func demoted(body string) string {
	headings := markdown.Headings([]byte(body))
	if len(headings) == 0 {
		return body
	}
	top := slices.MinFunc(headings, func(a, b markdown.Heading) int { return a.Level - b.Level }).Level
	var result strings.Builder
	done := 0
	for _, heading := range headings {
		line := strings.TrimLeft(body[heading.Start:heading.End], " #")
		if heading.Underlined {
			line = plain.Line(heading.Text) + "\n"
		}
		result.WriteString(body[done:heading.Start] + strings.Repeat("#", min(heading.Level+max(4-top, 0), 6)) + " " + line)
		done = heading.End
	}
	return strings.TrimRight(result.String()+body[done:], "\n")
}

// Routed returns the edit that creates a pre-routed note, or appends it if the note exists.
func Routed(notePath string, old []byte, text string) (vault.Edit, error) {
	if len(old) == 0 {
		return vault.NewEdit(notePath, old, vault.Hunk{Inserted: vault.Text(text + "\n")}), nil
	}
	// A note has one frontmatter; a second would show as a rule and a heading.
	if front, body := markdown.Split([]byte(text)); len(markdown.Properties(front)) > 0 {
		text = "````yaml\n" + string(front) + "````\n" + string(body)
	}
	return insert(notePath, old, len(old), nil, "\n"+strings.TrimRight(text, "\n")+"\n")
}

// insert adds whole lines after the last text before end, in the note's own line ends.
func insert(notePath string, old []byte, end int, scaffold []string, text string) (vault.Edit, error) {
	if bytes.IndexByte(old, 0) >= 0 {
		return vault.Edit{}, fmt.Errorf("%s %w", notePath, ErrEncoding)
	}
	at := end
	if end < len(old) {
		at = len(bytes.TrimRight(old[:end], " \t\r\n"))
		at += bytes.IndexByte(old[at:end], '\n') + 1
	} else if fence := vault.OpenFence(old); fence != "" {
		scaffold = slices.Insert(scaffold, 0, fence+"\n")
	}
	if at > 0 && old[at-1] != '\n' {
		scaffold = slices.Insert(scaffold, 0, "\n")
	}
	newline := vault.Newline(old)
	var hunks []vault.Hunk
	for i, lines := range append(scaffold, text) {
		hunks = append(hunks, vault.Hunk{At: at, Inserted: vault.Text(strings.ReplaceAll(lines, "\n", newline)), Scaffold: i < len(scaffold)})
	}
	return vault.NewEdit(notePath, old, hunks...), nil
}

// Superseded returns the edit that marks a note as replaced by the one that successor opens.
func Superseded(notePath string, old []byte, successor string) (vault.Edit, error) {
	front, body := markdown.Split(old)
	if markdown.Properties(front).Get(vault.KeySupersededBy) != "" || bytes.IndexByte(old, 0) >= 0 || bytes.HasPrefix(front, []byte("{")) {
		return insert(notePath, old, len(old), nil, "\n> "+vault.KeySupersededBy+": "+wikiLink(successor)+"\n")
	}
	newline := vault.Newline(old)
	line := fmt.Sprintf("%s: %q%s", vault.KeySupersededBy, wikiLink(successor), newline)
	if front == nil {
		return vault.NewEdit(notePath, old, vault.Hunk{At: len(old) - len(body), Inserted: vault.Text("---" + newline + line + "---" + newline)}), nil
	}
	return vault.NewEdit(notePath, old, vault.Hunk{At: markdown.FrontStart(old) + len(front), Inserted: vault.Text(line)}), nil
}
