package index

import (
	"context"
	"database/sql"
	"path"

	"github.com/vaultd/vaultd/pkg/links"
	"github.com/vaultd/vaultd/pkg/vault"
)

// File is any file of the vault. Title and Tags are set only for a lesson or
// a project note.
type File struct {
	Path    string
	Kind    vault.Kind
	Folder  string
	Project string
	Title   string
	Aliases []string
	Tags    []string
	// Secret is set if a secret was redacted from what the index holds of it.
	Secret bool
}

// Files returns every file, attachments and private notes too, sorted by path.
func (ix *Index) Files(ctx context.Context) ([]File, error) {
	return collect(ctx, ix, func(rows *sql.Rows) (f File, err error) {
		err = rows.Scan(&f.Path, &f.Kind, &f.Folder, &f.Project, &f.Title, (*lines)(&f.Aliases), (*lines)(&f.Tags), &f.Secret)
		return f, err
	}, `SELECT file.path, file.kind, file.folder, file.project, coalesce(title, ''), file.aliases, tags, secret
		FROM file LEFT JOIN note ON note.path = file.path AND file.kind <> ? ORDER BY file.path`, vault.ProjectLog)
}

// Named returns the paths of the files called name, in any case.
func (ix *Index) Named(ctx context.Context, name string) ([]string, error) {
	return collect(ctx, ix, scanValue[string], `SELECT path FROM file WHERE name = ? ORDER BY path`, links.Fold(name))
}

func nameOf(file string) string { return links.Fold(path.Base(file)) }

// Link is a link from a note to a file, which may not exist.
type Link struct {
	Source string
	// Target is as written, without heading or label. It is never empty.
	Target string
	// Property is the frontmatter key that holds the link, or "".
	Property string
}

func scanLink(rows *sql.Rows) (link Link, err error) {
	err = rows.Scan(&link.Source, &link.Target, &link.Property)
	return link, err
}

// Links returns the links of every note, private ones too, by source and in order.
func (ix *Index) Links(ctx context.Context) ([]Link, error) {
	return collect(ctx, ix, scanLink, `SELECT source, target, property FROM link ORDER BY source, start`)
}

// LinksFrom returns the links of some notes.
func (ix *Index) LinksFrom(ctx context.Context, sources []string) ([]Link, error) {
	return collect(ctx, ix, scanLink, `
		SELECT source, target, property FROM link WHERE source IN (SELECT value FROM json_each(?))`, jsonList(sources))
}

// Resolver returns a resolver that is right for targets, and for no others.
func (ix *Index) Resolver(ctx context.Context, targets []string) (*links.Resolver, error) {
	var names []string
	for _, target := range targets {
		names = append(names, links.Names(links.Fold(target))...)
	}
	paths, err := collect(ctx, ix, scanValue[string], `
		SELECT path FROM file WHERE name IN (SELECT value FROM json_each(?)) ORDER BY path`, jsonList(names))
	return links.NewResolver(paths), err
}
