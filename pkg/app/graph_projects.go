package app

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/graphify"
	"github.com/vaultd/vaultd/pkg/realpath"
	"github.com/vaultd/vaultd/pkg/vault"
)

// RepositoryGraph is a repository that is tied to a project, and its code graph.
type RepositoryGraph struct {
	Root    string         `json:"root"`
	Project string         `json:"project"`
	State   graphify.State `json:"state"`
	// Graph is the path of the repository's graph.json.
	Graph string `json:"graph"`
	// Problem says what is wrong and how to mend it, or is empty.
	Problem string `json:"problem,omitempty"`
}

// Repositories reports on every tied repository, at one call of git each.
func (a *App) Repositories(ctx context.Context) []RepositoryGraph {
	graphs := []RepositoryGraph{}
	for _, root := range slices.Sorted(maps.Keys(a.Config.Repositories)) {
		graphs = append(graphs, a.inspect(ctx, root))
	}
	return graphs
}

// RepositoryAt reports on the tied repository that holds dir, if one does.
func (a *App) RepositoryAt(ctx context.Context, dir string) (RepositoryGraph, bool) {
	root := a.rootOf(dir)
	if root == "" {
		return RepositoryGraph{}, false
	}
	return a.inspect(ctx, root), true
}

// ProjectAt returns the project of the tied repository that holds dir, or "".
func (a *App) ProjectAt(dir string) string {
	return a.Config.Repositories[a.rootOf(dir)]
}

// rootOf returns the innermost tied repository that holds dir, or "".
func (a *App) rootOf(dir string) (root string) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return ""
	}
	dir = realpath.Of(dir)
	for tied := range a.Config.Repositories {
		if rel, err := filepath.Rel(realpath.Of(tied), dir); err == nil && filepath.IsLocal(rel) && len(tied) > len(root) {
			root = tied
		}
	}
	return root
}

func (a *App) inspect(ctx context.Context, root string) RepositoryGraph {
	r := RepositoryGraph{Root: root, Project: a.Config.Repositories[root], State: graphify.Inspect(ctx, root), Graph: graphify.GraphFile(root)}
	_, missing := graphify.Locate(a.Config.Graphify.Command)
	switch {
	case r.State == graphify.Gone:
		r.Problem = "the repository is gone; run: vaultctl graph project remove " + root
	case missing != nil:
		r.Problem = missing.Error()
	case r.State == graphify.Absent:
		r.Problem = "its graph is not built; run: vaultctl graph project update " + r.Project
	case r.State == graphify.Stale:
		r.Problem = "its graph is stale, built at another commit; run: vaultctl graph project update " + r.Project
	}
	return r
}

// TieRepository ties the repository that holds dir to a project of the vault,
// and returns its root. It runs no graphify: see UpdateRepository.
func (a *App) TieRepository(ctx context.Context, project, dir string) (root string, err error) {
	projects, err := a.Vault.Projects()
	if err != nil {
		return "", err
	}
	matches := vault.MatchProjects(projects, project)
	if len(matches) == 0 {
		return "", fmt.Errorf("the vault has no project %q: create its folder under %q first", project, a.Config.Layout.Projects)
	}
	if len(matches) > 1 {
		return "", fmt.Errorf("%q may mean %s or %s: rename one, since drops name a project by its folder alone", project, matches[0].Path, matches[1].Path)
	}
	if root, err = graphify.Root(ctx, dir); err != nil {
		return "", err
	}
	if rel, err := filepath.Rel(root, realpath.Of(a.Vault.Root)); err == nil && filepath.IsLocal(rel) {
		return "", fmt.Errorf("%s holds the vault, whose private notes graphify would read: name a code repository", root)
	}
	if err := config.Update(a.Config.Path, config.Setting{Table: "repositories", Key: root, Value: matches[0].Name}); err != nil {
		return "", err
	}
	if a.Config.Repositories == nil {
		a.Config.Repositories = map[string]string{}
	}
	a.Config.Repositories[root] = matches[0].Name
	return root, nil
}

// RepositoriesNamed returns the roots that a project's name or a folder means.
func (a *App) RepositoriesNamed(name string) ([]string, error) {
	var roots []string
	for _, root := range slices.Sorted(maps.Keys(a.Config.Repositories)) {
		if vault.Fold(a.Config.Repositories[root]) == vault.Fold(name) || root == name {
			roots = append(roots, root)
		}
	}
	if len(roots) > 0 {
		return roots, nil
	}
	// A mistyped project must not pass for a folder of the current repository.
	if _, err := os.Stat(name); err == nil && a.rootOf(name) != "" {
		return []string{a.rootOf(name)}, nil
	}
	return nil, fmt.Errorf("%q is neither a tied repository nor its project; list them with: vaultctl graph", name)
}

// UpdateRepository runs graphify in a tied repository. It records where
// graphify is, since a service does not have the user's PATH.
func (a *App) UpdateRepository(ctx context.Context, root string, force bool) (RepositoryGraph, error) {
	program, err := graphify.Locate(a.Config.Graphify.Command)
	if err == nil && program != a.Config.Graphify.Command {
		a.Config.Graphify.Command = program
		err = config.Update(a.Config.Path, config.Setting{Table: "graphify", Key: "command", Value: program})
	}
	if err == nil {
		err = graphify.Runner{Program: program, Timeout: a.Config.Graphify.Timeout.Std(), Force: force}.Update(ctx, root)
	}
	return a.inspect(ctx, root), err
}

// UntieRepositories forgets repositories, and with purge deletes their graphs.
func (a *App) UntieRepositories(roots []string, purge bool) error {
	var removals []config.Setting
	for _, root := range roots {
		removals = append(removals, config.Setting{Table: "repositories", Key: root})
		if !purge {
			continue
		}
		if err := os.RemoveAll(filepath.Join(root, graphify.OutputDir)); err != nil {
			return err
		}
	}
	return config.Update(a.Config.Path, removals...)
}
