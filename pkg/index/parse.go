package index

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/vaultd/vaultd/pkg/drop"
	"github.com/vaultd/vaultd/pkg/links"
	"github.com/vaultd/vaultd/pkg/markdown"
	"github.com/vaultd/vaultd/pkg/plain"
	"github.com/vaultd/vaultd/pkg/vault"
)

// MaxTextSize is how much of a note, or of one log entry, is searched.
const MaxTextSize = 1 << 20

// document is a Note on its way into the index.
type document struct {
	Note
	// properties is the frontmatter's prose, which is searched like the body.
	properties string
	secret     bool
	// words is nil until the document is known to need a new row.
	words *columns
}

// parseNote reads a lesson or a project note. base holds what its path says.
func parseNote(base Note, content []byte) document {
	text, secret := cleanText(content)
	front, body := markdown.Split([]byte(text))
	props := markdown.Properties(front)
	heading, rest := splitBody(body)

	doc := document{Note: base, secret: secret}
	doc.Title = plain.Line(cmp.Or(heading, props.Title(), stem(base.Path)))
	doc.Body = rest
	doc.Tags = oneLineEach(slices.Concat(props.Tags(), markdown.Tags(body)))
	doc.Aliases = oneLineEach(props.Aliases())
	doc.Date = cmp.Or(props.Date("date", "created"), Day(base.Modified))
	doc.DropID = props.Get(vault.KeyID)
	doc.Hash = Hash(doc.Title, doc.Body)
	doc.Supersedes = targets(props.List(vault.KeySupersedes))
	doc.SupersededBy = targets(props.List(vault.KeySupersededBy))
	if doc.Project == "" {
		doc.Project = projectOf(props)
	}
	doc.properties = prose(props, doc)
	return doc
}

// parseEntry reads one entry of the log whose bytes are content.
func parseEntry(base Note, content []byte, entry vault.Entry) document {
	_, text := markdown.Split(content[entry.Body:entry.End])
	if entry.Start > 0 {
		text = content[entry.Body:entry.End] // only a log's very start is frontmatter
	}
	title, secretInTitle := cleanText([]byte(entry.Title))
	body, secret := cleanText(text)

	doc := document{Note: base, secret: secret || secretInTitle}
	doc.Start = entry.Start
	doc.Title = plain.Line(cmp.Or(title, stem(base.Path)))
	doc.Body = strings.TrimSpace(body)
	doc.Tags = markdown.Tags([]byte(body))
	date, _ := time.Parse(time.DateOnly, entry.Date)
	doc.Date = cmp.Or(date, Day(base.Modified))
	doc.DropID = entry.DropID
	doc.Hash = Hash(doc.Title, doc.Body)
	return doc
}

// cleanText returns bounded, valid UTF-8 with plain line ends and no secret.
func cleanText(content []byte) (text string, secret bool) {
	text = strings.ToValidUTF8(string(content[:min(len(content), MaxTextSize)]), "\uFFFD")
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\x00", " ")
	redacted := drop.Redact(text)
	return redacted, redacted != text
}

// splitBody takes off the title line and the links to related notes, whose
// quotations are other notes' words.
func splitBody(body []byte) (title, rest string) {
	var kept strings.Builder
	at := 0
	for i, h := range markdown.Headings(body) {
		switch {
		case i == 0 && h.Level == 1 && len(bytes.TrimSpace(body[:h.Start])) == 0:
			title, at = h.Text, h.End
		case h.Start >= at && isRelatedHeading(h.Text):
			kept.Write(body[at:h.Start])
			at = h.End + linkListLength(body[h.End:])
		}
	}
	kept.Write(body[at:])
	return title, strings.TrimSpace(kept.String())
}

func isRelatedHeading(text string) bool {
	for _, words := range vault.Languages {
		if strings.EqualFold(text, words.Related) {
			return true
		}
	}
	return false
}

// linkListLength measures the bullets at the start of text that open with a link.
func linkListLength(text []byte) (length int) {
	for line := range bytes.Lines(text) {
		item := bytes.TrimSpace(line)
		if len(item) > 0 && !bytes.HasPrefix(item, []byte("- [[")) {
			break
		}
		length += len(line)
	}
	return length
}

// droppedText undoes drafting as far as it can: it returns the original that
// is folded under a rewrite, or else body without the section headings.
func droppedText(body string) string {
	for _, words := range vault.Languages {
		if _, original, ok := strings.Cut(body, "> [!quote]- "+words.Original+"\n"); ok {
			return original
		}
		for _, section := range words.Sections {
			body = strings.ReplaceAll(body, "## "+section+"\n", "")
		}
	}
	return body
}

func projectOf(props markdown.Props) string {
	for _, words := range vault.Languages {
		if named := targets(props.List(words.ProjectKey)); len(named) > 0 {
			return path.Base(named[0])
		}
	}
	return ""
}

// prose returns the values of the properties that say something of their own,
// such as a summary or a list of symptoms.
func prose(props markdown.Props, doc document) string {
	var text strings.Builder
	for _, property := range props {
		if isBookkeeping(strings.ToLower(property.Key)) {
			continue
		}
		for _, value := range property.Values {
			if value.Text != doc.Title && !strings.Contains(doc.Body, value.Text) {
				text.WriteString(value.Text + "\n")
			}
		}
	}
	return text.String()
}

func isBookkeeping(key string) bool {
	switch key {
	case vault.KeyID, vault.KeySupersedes, vault.KeySupersededBy, "type", "date", "created", "source", "tags", "aliases", "cssclasses":
		return true
	}
	for _, words := range vault.Languages {
		if key == words.DomainKey || key == words.ProjectKey {
			return true
		}
	}
	return false
}

// targets reads values that name notes, with or without brackets.
func targets(values []string) []string {
	named := oneLineEach(values)
	for i, value := range named {
		if link, ok := links.ParseOne(value); ok {
			named[i] = link.Target
		}
	}
	return named
}

// oneLineEach makes values fit to store as lines, and drops blanks and repeats.
func oneLineEach(values []string) (kept []string) {
	seen := map[string]bool{"": true}
	for _, value := range values {
		value = plain.Line(value)
		if key := strings.ToLower(value); !seen[key] {
			seen[key] = true
			kept = append(kept, value)
		}
	}
	return kept
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// Day returns the local calendar day of t, at midnight UTC like a stated date.
func Day(t time.Time) time.Time {
	year, month, date := t.Local().Date()
	return time.Date(year, month, date, 0, 0, 0, 0, time.UTC)
}
