// Package graph is the vault's link graph: the notes that agents may see, the
// projects they belong to, and the live links between them. It answers
// questions within a token budget and exports itself in graphify's format.
package graph

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/vaultd/vaultd/pkg/terms"
)

// Node is a note or a project.
type Node struct {
	// Path is the note's file or the project's folder.
	Path  string `json:"path"`
	Title string `json:"title"`
	// Project is set for a project's own node.
	Project bool     `json:"project,omitempty"`
	Tags    []string `json:"tags,omitempty"`
	Aliases []string `json:"aliases,omitempty"`
}

// Relation says what an edge means, read from its source to its target.
type Relation string

// The relations.
const (
	References Relation = "references"
	Supersedes Relation = "supersedes"
	BelongsTo  Relation = "belongs_to"
)

// edge joins two nodes by their positions.
type edge struct {
	From, To int32
	Relation Relation
}

// other returns the end of e that is not node.
func (e edge) other(node int32) int32 { return e.From + e.To - node }

// Graph is immutable, and so safe for concurrent use.
type Graph struct {
	// nodes are sorted by path.
	nodes []Node
	edges []edge
	// The edges that touch node n, either way, are touching[first[n]:first[n+1]].
	first, touching []int32
}

func newGraph(nodes []Node, edges []edge) *Graph {
	g := &Graph{nodes, edges, make([]int32, len(nodes)+1), make([]int32, 2*len(edges))}
	for _, e := range edges {
		g.first[e.From+1]++
		g.first[e.To+1]++
	}
	for n := range nodes {
		g.first[n+1] += g.first[n]
	}
	next := slices.Clone(g.first)
	for i, e := range edges {
		for _, end := range []int32{e.From, e.To} {
			g.touching[next[end]] = int32(i)
			next[end]++
		}
	}
	return g
}

// Size returns the number of nodes and of edges.
func (g *Graph) Size() (nodes, edges int) { return len(g.nodes), len(g.edges) }

func (g *Graph) edgesOf(node int32) []int32 { return g.touching[g.first[node]:g.first[node+1]] }

func (g *Graph) position(p string) (int32, bool) {
	at, found := slices.BinarySearchFunc(g.nodes, p, func(n Node, p string) int { return strings.Compare(n.Path, p) })
	return int32(at), found
}

// Named returns the paths of the nodes that name means: a path or its end, with
// or without ".md" and double brackets, or failing those a title or an alias.
// Case and accents do not matter.
func (g *Graph) Named(name string) []string {
	name = strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(name), "[["), "]]")
	for _, exact := range []string{name, name + ".md"} {
		if _, found := g.position(exact); found {
			return []string{exact}
		}
	}
	wanted := terms.Fold(name)
	ending := path.Join("/", strings.TrimSuffix(wanted, ".md"))
	isWanted := func(text string) bool { return terms.Fold(text) == wanted }
	var byPath, byTitle []string
	for _, node := range g.nodes {
		if strings.HasSuffix("/"+strings.TrimSuffix(terms.Fold(node.Path), ".md"), ending) {
			byPath = append(byPath, node.Path)
		} else if isWanted(node.Title) || slices.ContainsFunc(node.Aliases, isWanted) {
			byTitle = append(byTitle, node.Path)
		}
	}
	if len(byPath) > 0 {
		return byPath
	}
	return byTitle
}

// Find returns the path of the one node that name means.
func (g *Graph) Find(name string) (string, error) {
	const listed = 5
	switch paths := g.Named(name); len(paths) {
	case 0:
		return "", fmt.Errorf("no note or project in the graph is named %q; find its path with: vaultctl search", name)
	case 1:
		return paths[0], nil
	default:
		return "", fmt.Errorf("%q may mean %d notes; give a path such as: %s", name, len(paths), strings.Join(paths[:min(len(paths), listed)], ", "))
	}
}
