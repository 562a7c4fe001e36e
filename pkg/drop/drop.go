// Package drop reads what arrives in the outbox, however it was typed or saved,
// and finds what must never reach a vault unasked.
package drop

import (
	"bytes"
	"cmp"
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/vaultd/vaultd/pkg/markdown"
	"github.com/vaultd/vaultd/pkg/plain"
	"github.com/vaultd/vaultd/pkg/vault"
)

// ErrNotText is the reason for which Parse refuses a file.
var ErrNotText = errors.New("its bytes are not UTF-8 text, nor UTF-16 with a byte-order mark; save it as UTF-8 and move it back to raw/")

// Drop is one lesson as its producer wrote it. Line ends are LF.
type Drop struct {
	Subject string
	Source  string
	Project string
	// Folder and Log are set when the producer already knows the destination.
	Folder     string
	Log        vault.Log
	Supersedes string
	Tags       []string
	// Extra holds the other keys, in order.
	Extra []Field
	Body  string

	// Directive is set for a pre-routed note, whose Body is then the whole note.
	Directive *Directive
}

// Parse reads a drop. stem, its file name without extension, is the subject of
// last resort.
func Parse(stem string, content []byte) (Drop, error) {
	text, err := Decode(content)
	if err != nil {
		return Drop{}, err
	}
	if directive, note, ok := cutDirective(text); ok {
		return Drop{Subject: stem, Directive: &directive, Body: trimBlankLines(note)}, nil
	}
	fields, body := splitFrontmatter(text)
	d := Drop{Body: trimBlankLines(body)}
	d.take(fields)
	d.Subject = strings.TrimSpace(cmp.Or(d.Subject, d.takeExtra("title"), firstHeading(d.Body), stem))
	d.Body = withoutTitle(d.Body, d.Subject)
	return d, nil
}

// Decode returns a file's text with LF line ends, or ErrNotText.
func Decode(content []byte) (string, error) {
	decoded, err := plain.Decode(content)
	replacement := []byte(string(utf8.RuneError))
	if err != nil || !utf8.Valid(decoded) || bytes.IndexByte(decoded, 0) >= 0 ||
		bytes.Count(decoded, replacement) > bytes.Count(content, replacement) {
		return "", ErrNotText
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded)), nil
}

func (d *Drop) take(fields []Field) {
	var log string
	scalars := map[string]*string{
		"subject": &d.Subject, "source": &d.Source, "project": &d.Project,
		"folder": &d.Folder, "log": &log, "supersedes": &d.Supersedes,
	}
	for _, field := range fields {
		key := strings.ToLower(field.Key)
		switch target := scalars[key]; {
		case key == "tags":
			d.Tags = append(d.Tags, field.items()...)
		case target != nil && *target == "":
			*target = strings.TrimSpace(strings.ReplaceAll(field.Text, "\n", " "))
		default:
			d.Extra = append(d.Extra, field)
		}
	}
	d.Log = vault.Log(strings.ToLower(log))
}

// takeExtra removes a key from Extra and returns its value, unless the subject is known.
func (d *Drop) takeExtra(key string) string {
	for i, field := range d.Extra {
		if d.Subject == "" && strings.EqualFold(field.Key, key) {
			d.Extra = append(d.Extra[:i], d.Extra[i+1:]...)
			return strings.ReplaceAll(field.Text, "\n", " ")
		}
	}
	return ""
}

// ProjectName is the project without the brackets, label or spaces typed around it.
func (d Drop) ProjectName() string { return LinkTarget(d.Project) }

// LinkTarget returns what a value names, whether or not it was typed as a wiki link.
func LinkTarget(typed string) string {
	name := strings.TrimSpace(typed)
	if inner, ok := strings.CutPrefix(name, "[["); ok && strings.HasSuffix(inner, "]]") {
		name, _, _ = strings.Cut(strings.TrimSuffix(inner, "]]"), "|")
	}
	return norm.NFC.String(strings.TrimSpace(name))
}

// Fingerprint is equal for drops with the same subject, body and project.
func (d Drop) Fingerprint() string {
	parts := []string{d.Subject, d.Body, vault.Fold(d.ProjectName())}
	if d.Directive != nil {
		parts = []string{d.Directive.Path, d.Body}
	}
	return vault.Hash(norm.NFC.Bytes([]byte(strings.Join(parts, "\x00"))))
}

func firstHeading(body string) string {
	for _, heading := range markdown.Headings([]byte(body)) {
		if heading.Text != "" {
			return strings.ReplaceAll(heading.Text, "\n", " ")
		}
	}
	return ""
}

// withoutTitle removes an opening heading that only repeats the subject, which
// the note's own title will show.
func withoutTitle(body, subject string) string {
	first, rest, _ := strings.Cut(body, "\n")
	if title := strings.TrimLeft(first, "#"); title != first && strings.TrimSpace(title) == subject {
		return trimBlankLines(rest)
	}
	return body
}

// trimBlankLines keeps the first line's indentation, which may make it code.
func trimBlankLines(text string) string {
	text = strings.TrimRightFunc(text, unicode.IsSpace)
	indented := len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace))
	return text[strings.LastIndexByte(text[:indented], '\n')+1:]
}
