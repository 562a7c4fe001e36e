package graph

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vaultd/vaultd/pkg/plain"
	"github.com/vaultd/vaultd/pkg/terms"
)

// DefaultBudget is the size of an answer, in tokens, unless another is asked.
const DefaultBudget = 2000

// cutNoticeTokens is kept back from a budget to say what was cut.
const cutNoticeTokens = 20

// Answer is a part of the graph, the nodes that matter most first.
type Answer struct {
	Nodes []Reached `json:"nodes"`
	// Edges are all those that join two of Nodes.
	Edges []Edge `json:"edges"`
	// Cut is how many more nodes the budget left out.
	Cut int `json:"cut"`

	lines []string
}

// Reached is a node of an Answer.
type Reached struct {
	Node
	// Depth is its distance, in links, from where the question began.
	Depth int `json:"depth"`
}

// Edge is a relation between two nodes, given by their paths.
type Edge struct {
	Source   string   `json:"source"`
	Target   string   `json:"target"`
	Relation Relation `json:"relation"`
}

// String gives a numbered line for each node, with its ties to those above it.
// This is the form that the budget measures.
func (a Answer) String() string {
	text := strings.Join(a.lines, "")
	if a.Cut > 0 {
		text += fmt.Sprintf("Cut to fit the budget: %s. Raise it to see them.\n", plain.Count(a.Cut, "more note"))
	}
	return text
}

func (g *Graph) answer(visits []visit, budget int) Answer {
	answer := Answer{Nodes: []Reached{}, Edges: []Edge{}}
	numbers := map[int32]int{}
	for i, v := range visits {
		var ties []edge
		for _, e := range g.edgesOf(v.node) {
			if numbers[g.edges[e].other(v.node)] > 0 {
				ties = append(ties, g.edges[e])
			}
		}
		numbers[v.node] = i + 1
		line := g.describe(v.node, ties, numbers)
		budget -= terms.Tokens(line)
		if isLast := i == len(visits)-1; budget < 0 || !isLast && budget < cutNoticeTokens {
			answer.Cut = len(visits) - i
			break
		}
		answer.lines = append(answer.lines, line)
		answer.Nodes = append(answer.Nodes, Reached{g.nodes[v.node], v.depth})
		for _, e := range ties {
			answer.Edges = append(answer.Edges, Edge{g.nodes[e.From].Path, g.nodes[e.To].Path, e.Relation})
		}
	}
	return answer
}

func (g *Graph) describe(node int32, ties []edge, numbers map[int32]int) string {
	const maxTitle = 120
	line := fmt.Sprintf("[%d] %s (%s)", numbers[node], plain.Clip(plain.Line(g.nodes[node].Title), maxTitle), plain.Text(g.nodes[node].Path))
	var phrases []string
	for _, e := range ties {
		verb := e.Relation.verb(e.From == node)
		if e.Relation == References && slices.Contains(ties, edge{e.To, e.From, References}) {
			verb = "linked both ways with"
		}
		if phrase := fmt.Sprintf("%s [%d]", verb, numbers[e.other(node)]); !slices.Contains(phrases, phrase) {
			phrases = append(phrases, phrase)
		}
	}
	if len(phrases) > 0 {
		line += ": " + strings.Join(phrases, ", ")
	}
	return line + "\n"
}

// verb words the relation as its source, or else its target, would.
func (r Relation) verb(isSource bool) string {
	active, passive := "links to", "linked from"
	switch r {
	case Supersedes:
		active, passive = "supersedes", "superseded by"
	case BelongsTo:
		active, passive = "belongs to", "project of"
	case References:
	}
	if isSource {
		return active
	}
	return passive
}
