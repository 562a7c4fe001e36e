package app

import (
	"context"

	"github.com/vaultd/vaultd/pkg/graph"
	"github.com/vaultd/vaultd/pkg/search"
)

// querySeeds is how many search results a graph query starts from.
const querySeeds = 3

// GraphSummary describes the vault's graph and those of the repositories.
type GraphSummary struct {
	Nodes int `json:"nodes"`
	Edges int `json:"edges"`
	// File is the vault's graph.json, which lies outside the vault.
	File         string            `json:"file"`
	Repositories []RepositoryGraph `json:"repositories"`
}

// GraphSummary brings the vault's graph.json up to date and describes it.
func (a *App) GraphSummary(ctx context.Context) (GraphSummary, error) {
	g, err := a.graph(ctx)
	if err != nil {
		return GraphSummary{}, err
	}
	summary := GraphSummary{File: graph.File(a.Config), Repositories: a.Repositories(ctx)}
	summary.Nodes, summary.Edges = g.Size()
	_, err = g.Publish(ctx, a.Config)
	return summary, err
}

// GraphQuery returns the notes that a question names or matches best, and those
// linked with them.
func (a *App) GraphQuery(ctx context.Context, question string, walk graph.Walk, budget int) (graph.Answer, error) {
	ix, err := a.Index(ctx)
	if err != nil {
		return graph.Answer{}, err
	}
	g, err := graph.Load(ctx, a.Config, ix, a.Vault)
	if err != nil {
		return graph.Answer{}, err
	}
	found, err := search.Searcher{Vault: a.Vault, Index: ix}.Search(ctx, search.Query{Text: question, Limit: querySeeds})
	if err != nil {
		return graph.Answer{}, err
	}
	seeds := g.Named(question)
	for _, result := range found.Results {
		seeds = append(seeds, result.Path)
	}
	return g.Around(seeds, walk, budget), nil
}

// GraphPath returns a shortest chain of links between two notes or projects.
func (a *App) GraphPath(ctx context.Context, from, to string, budget int) (graph.Answer, error) {
	g, err := a.graph(ctx)
	if err != nil {
		return graph.Answer{}, err
	}
	if from, err = g.Find(from); err != nil {
		return graph.Answer{}, err
	}
	if to, err = g.Find(to); err != nil {
		return graph.Answer{}, err
	}
	return g.Between(from, to, budget), nil
}

// GraphExplain returns one note or project, and what is linked with it.
func (a *App) GraphExplain(ctx context.Context, name string, walk graph.Walk, budget int) (graph.Answer, error) {
	g, err := a.graph(ctx)
	if err != nil {
		return graph.Answer{}, err
	}
	node, err := g.Find(name)
	if err != nil {
		return graph.Answer{}, err
	}
	return g.Around([]string{node}, walk, budget), nil
}

func (a *App) graph(ctx context.Context) (*graph.Graph, error) {
	ix, err := a.Index(ctx)
	if err != nil {
		return nil, err
	}
	return graph.Load(ctx, a.Config, ix, a.Vault)
}
