package graph

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/links"
	"github.com/vaultd/vaultd/pkg/vault"
)

// Build reads the graph from the index. Private notes, and notes that hold a
// secret, are left out with every link that touches them.
func Build(ctx context.Context, ix *index.Index, v *vault.Vault) (*Graph, error) {
	files, err := ix.Files(ctx)
	if err != nil {
		return nil, err
	}
	stored, err := ix.Links(ctx)
	if err != nil {
		return nil, err
	}
	projects, err := v.Projects()
	if err != nil {
		return nil, err
	}
	b := newBuilder(files, projects)
	for _, file := range files {
		if file.Kind != vault.Lesson {
			b.join(file.Path, file.Folder, BelongsTo)
		}
	}
	for _, link := range stored {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		b.addLink(link, v.Words().ProjectKey)
	}
	slices.SortFunc(b.edges, func(a, b edge) int {
		return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To), cmp.Compare(rank(a.Relation), rank(b.Relation)))
	})
	edges := slices.CompactFunc(b.edges, func(a, b edge) bool { return a.From == b.From && a.To == b.To })
	return newGraph(b.nodes, edges), nil
}

// rank puts first the relation that says more, since two nodes keep only one in
// each direction.
func rank(r Relation) int {
	return slices.Index([]Relation{Supersedes, BelongsTo, References}, r)
}

type builder struct {
	nodes     []Node
	edges     []edge
	positions map[string]int32
	resolver  *links.Resolver
	// projects maps a folded name to its folder, or to "" if two share it.
	projects map[string]string
}

func newBuilder(files []index.File, projects []vault.Project) *builder {
	b := &builder{positions: make(map[string]int32, len(files)), projects: map[string]string{}}
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
		if file.Kind == vault.Private || file.Secret {
			continue
		}
		title := file.Title
		if file.Kind == vault.ProjectLog {
			title = file.Project + " " + strings.TrimSuffix(path.Base(file.Path), path.Ext(file.Path))
		}
		b.nodes = append(b.nodes, Node{Path: file.Path, Title: cmp.Or(title, path.Base(file.Path)), Tags: file.Tags, Aliases: file.Aliases})
	}
	for _, project := range projects {
		b.nodes = append(b.nodes, Node{Path: project.Path, Title: project.Name, Project: true})
		name := vault.Fold(project.Name)
		if _, taken := b.projects[name]; taken {
			project.Path = ""
		}
		b.projects[name] = project.Path
	}
	slices.SortFunc(b.nodes, func(a, b Node) int { return strings.Compare(a.Path, b.Path) })
	for i, node := range b.nodes {
		b.positions[node.Path] = int32(i)
	}
	b.resolver = links.NewResolver(paths)
	return b
}

func (b *builder) addLink(link index.Link, projectKey string) {
	target, alive := b.resolver.Resolve(link.Target, link.Source)
	if !alive {
		target = b.projects[vault.Fold(link.Target)]
	}
	switch link.Property {
	case projectKey:
		b.join(link.Source, cmp.Or(b.projects[vault.Fold(link.Target)], target), BelongsTo)
	case vault.KeySupersedes:
		b.join(link.Source, target, Supersedes)
	case vault.KeySupersededBy:
		b.join(target, link.Source, Supersedes)
	default:
		b.join(link.Source, target, References)
	}
}

func (b *builder) join(source, target string, relation Relation) {
	from, hasSource := b.positions[source]
	to, hasTarget := b.positions[target]
	if hasSource && hasTarget && from != to {
		b.edges = append(b.edges, edge{from, to, relation})
	}
}
