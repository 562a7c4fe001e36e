package index

import (
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/vaultd/vaultd/pkg/terms"
	"github.com/vaultd/vaultd/pkg/vault"
)

// Filter narrows a search. Names match without regard to case or accents, and
// a zero field admits everything.
type Filter struct {
	// Project admits its notes and entries, and the lessons that name it.
	Project string
	// Folder is a path or a part of one, such as "git". Subfolders count.
	Folder string
	// Tag also admits the tags nested under it.
	Tag string
	// Since and Until are the first and last Date admitted.
	Since, Until time.Time
	LessonsOnly  bool
}

// Admits reports whether a note passes the filter.
func (f Filter) Admits(n Note) bool {
	since, until := f.period()
	if date := n.Date.UnixMilli(); date < since || date > until || f.LessonsOnly && n.Kind != vault.Lesson {
		return false
	}
	for _, wanted := range f.facets() {
		if !slices.Contains(n.facets(), wanted) {
			return false
		}
	}
	return true
}

func (f Filter) period() (since, until int64) {
	if f.Until.IsZero() {
		return f.Since.UnixMilli(), math.MaxInt64
	}
	return f.Since.UnixMilli(), f.Until.UnixMilli()
}

// A facet is a mark for one project, folder or tag. Being in the full-text
// table, it narrows a search before any note is ranked.
func facet(kind, name string) string {
	return mark(hashOf(kind + terms.Fold(strings.Trim(strings.ReplaceAll(name, `\`, "/"), " /#[]"))))
}

func (f Filter) facets() (marks []string) {
	for _, field := range [][2]string{{"project", f.Project}, {"folder", f.Folder}, {"tag", f.Tag}} {
		if field[1] != "" {
			marks = append(marks, facet(field[0], field[1]))
		}
	}
	return marks
}

func (n Note) facets() (marks []string) {
	if n.Project != "" {
		marks = append(marks, facet("project", n.Project))
	}
	for _, tag := range n.Tags {
		for _, parent := range parents(tag) {
			marks = append(marks, facet("tag", parent))
		}
	}
	for _, folder := range parents(path.Dir(n.Path)) {
		for more := true; more; _, folder, more = strings.Cut(folder, "/") {
			marks = append(marks, facet("folder", folder))
		}
	}
	return marks
}

// parents returns "a", "a/b" and "a/b/c" for "a/b/c".
func parents(name string) (all []string) {
	for i, r := range name {
		if r == '/' {
			all = append(all, name[:i])
		}
	}
	return append(all, name)
}
