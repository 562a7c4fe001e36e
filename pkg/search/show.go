package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vaultd/vaultd/pkg/drop"
	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/links"
	"github.com/vaultd/vaultd/pkg/markdown"
	"github.com/vaultd/vaultd/pkg/plain"
	"github.com/vaultd/vaultd/pkg/terms"
	"github.com/vaultd/vaultd/pkg/vault"
)

// ErrNotShown is the same for a private note and for one that does not exist,
// so that asking reveals nothing.
var ErrNotShown = errors.New("no such note among the lessons and projects; find its path with: vaultctl search WORDS")

// Page is the text of a note, of a part of one, or of a drop.
type Page struct {
	Path string `json:"path"`
	Text string `json:"text"`
	// Truncated is set if the budget cut Text short.
	Truncated bool `json:"truncated"`
}

// newPage cuts text to budget tokens; 0 means no bound.
func newPage(path, text string, budget int) Page {
	page := Page{Path: path, Text: text}
	if budget > 0 {
		page.Text = terms.Fit(text, budget)
		page.Truncated = len(page.Text) < len(text)
	}
	return page
}

// Show reads a note as it is on disk, but for its secrets. ref is a path, a
// name or a [[link]], and may end in "#" and a heading; or it is a drop's path
// in the outbox.
func (s Searcher) Show(ctx context.Context, ref string, budget int) (Page, error) {
	file, heading, err := s.locate(ctx, ref)
	if errors.Is(err, ErrNotShown) {
		if text, ok := s.unfiledText(ref); ok {
			return newPage(ref, text, budget), nil
		}
	}
	if err != nil {
		return Page{}, err
	}
	content, err := s.Vault.Read(file)
	if err == nil {
		content, err = plain.Decode(content)
	}
	if err != nil {
		return Page{}, fmt.Errorf("cannot read %s: %w", file, err)
	}
	text := drop.Redact(strings.ToValidUTF8(string(content), "\uFFFD"))
	if heading != "" {
		if text = s.sections(file, text, heading); text == "" {
			return Page{}, fmt.Errorf("%s has no heading %q; leave it out to see the whole note", file, heading)
		}
	}
	return newPage(file, text, budget), nil
}

// locate tries each "#" of ref as the start of a heading, since a file name
// and a heading may both hold one.
func (s Searcher) locate(ctx context.Context, ref string) (file, heading string, err error) {
	name := strings.TrimSpace(ref)
	if link, ok := links.ParseOne(name); ok {
		name = link.Target + "#" + link.Heading
	}
	for end := len(name); end > 0; end = strings.LastIndexByte(name[:end], '#') {
		if file, err = s.find(ctx, name[:end]); !errors.Is(err, ErrNotShown) {
			return file, strings.TrimPrefix(name[end:], "#"), err
		}
	}
	return "", "", fmt.Errorf("%q: %w", plain.Clip(ref, maxTitle), ErrNotShown)
}

// find returns the path of the shown note that a path or a file name means.
func (s Searcher) find(ctx context.Context, typed string) (string, error) {
	name := typed
	if relative, err := filepath.Rel(s.Vault.Root, name); err == nil {
		name = relative
	}
	if name = filepath.ToSlash(name); !vault.IsNote(name) {
		name += ".md"
	}
	if file, ok := s.shownFile(name); ok {
		return file, nil
	}
	named, err := s.Index.Named(ctx, path.Base(name))
	named = slices.DeleteFunc(named, func(file string) bool {
		_, shown := s.shownFile(file)
		return !shown || !strings.HasSuffix(links.Fold("/"+file), links.Fold("/"+name))
	})
	switch {
	case err != nil:
		return "", err
	case len(named) == 0:
		return "", fmt.Errorf("%q: %w", plain.Clip(typed, maxTitle), ErrNotShown)
	case len(named) > 1:
		return "", fmt.Errorf("%q may mean %s; give its whole path", typed, strings.Join(named[:min(len(named), 5)], " or "))
	}
	return named[0], nil
}

// shownFile returns a path as the disk spells it, if it is a shown note's and
// passes no symbolic link.
func (s Searcher) shownFile(name string) (file string, ok bool) {
	file, err := s.Vault.Resolve(name)
	if err != nil || !s.shows(file) {
		return "", false
	}
	info, err := s.Vault.Stat(file)
	return file, err == nil && durable.IsFile(info.Mode())
}

// sections returns every part of a note that stands under heading.
func (s Searcher) sections(file, text, heading string) string {
	wanted := terms.Fold(plain.Line(heading))
	matches := func(title string) bool {
		title = plain.Line(title)
		return terms.Fold(title) == wanted || terms.Fold(plain.Clip(title, maxTitle)) == wanted
	}
	var parts strings.Builder
	if s.Vault.Classify(file).Kind == vault.ProjectLog {
		for _, entry := range vault.Entries([]byte(text)) {
			if matches(cmp.Or(entry.Title, strings.TrimSuffix(path.Base(file), path.Ext(file)))) || entry.Date == wanted {
				parts.WriteString(text[entry.Start:entry.End])
			}
		}
		return parts.String()
	}
	_, body := markdown.Split([]byte(text))
	level, start := 0, 0 // of the open section; level 0 if there is none
	for _, h := range append(markdown.Headings(body), markdown.Heading{Start: len(body)}) {
		if level > 0 && h.Level <= level {
			parts.Write(body[start:h.Start])
			level = 0
		}
		if level == 0 && matches(h.Text) {
			level, start = h.Level, h.Start
		}
	}
	return parts.String()
}
