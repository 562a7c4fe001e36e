package graph

import (
	"cmp"
	"slices"
)

// hubDegree is the number of edges above which a walk does not pass through a
// node: an index page joins everything to everything, and so says nothing.
const hubDegree = 50

// Walk says how far and in which order to explore.
type Walk struct {
	// Depth is the most links followed from a starting note.
	Depth int
	// DepthFirst follows each chain to its end before the next.
	DepthFirst bool
}

// visit is a node and the number of links that led to it.
type visit struct {
	node  int32
	depth int
}

// Around returns the notes at seeds and those within reach of them, following
// links either way, as far as budget tokens allow. Paths that are not in the
// graph are passed over.
func (g *Graph) Around(seeds []string, walk Walk, budget int) Answer {
	var starts []int32
	for _, seed := range seeds {
		if node, found := g.position(seed); found && !slices.Contains(starts, node) {
			starts = append(starts, node)
		}
	}
	visits := g.breadthFirst(starts, walk.Depth)
	if walk.DepthFirst {
		visits = g.depthFirst(visits)
	}
	return g.answer(visits, budget)
}

func (g *Graph) breadthFirst(starts []int32, maxDepth int) []visit {
	seen := make([]bool, len(g.nodes))
	var visits []visit
	for _, node := range starts {
		seen[node], visits = true, append(visits, visit{node, 0})
	}
	for i := 0; i < len(visits) && visits[i].depth < maxDepth; i++ {
		for _, next := range g.onward(visits[i]) {
			if !seen[next] {
				seen[next], visits = true, append(visits, visit{next, visits[i].depth + 1})
			}
		}
	}
	return visits
}

// depthFirst reorders the visits of breadthFirst, so that both orders reach the
// same notes.
func (g *Graph) depthFirst(visits []visit) []visit {
	waiting := make(map[visit]bool, len(visits))
	for _, v := range visits {
		waiting[v] = true
	}
	ordered := make([]visit, 0, len(visits))
	var descend func(visit)
	descend = func(v visit) {
		if !waiting[v] {
			return
		}
		waiting[v], ordered = false, append(ordered, v)
		for _, next := range g.onward(v) {
			descend(visit{next, v.depth + 1})
		}
	}
	for _, v := range visits {
		descend(v)
	}
	return ordered
}

// onward returns where a walk goes from v, the least linked first: those say
// the most about it.
func (g *Graph) onward(v visit) []int32 {
	edges := g.edgesOf(v.node)
	if v.depth > 0 && (g.nodes[v.node].Project || len(edges) > hubDegree) {
		return nil
	}
	next := make([]int32, len(edges))
	for i, e := range edges {
		next[i] = g.edges[e].other(v.node)
	}
	slices.SortFunc(next, func(a, b int32) int {
		return cmp.Or(cmp.Compare(len(g.edgesOf(a)), len(g.edgesOf(b))), cmp.Compare(a, b))
	})
	return next
}

// Between returns a shortest chain of links, followed either way, from one node
// to another, as far as budget tokens allow. It is empty if there is none.
func (g *Graph) Between(from, to string, budget int) Answer {
	start, hasStart := g.position(from)
	goal, hasGoal := g.position(to)
	if !hasStart || !hasGoal {
		return g.answer(nil, budget)
	}
	// Searching from the goal leaves each node pointing the way to it.
	const unreached = -1
	toward := slices.Repeat([]int32{unreached}, len(g.nodes))
	toward[goal] = goal
	for queue := []int32{goal}; len(queue) > 0 && toward[start] == unreached; queue = queue[1:] {
		for _, e := range g.edgesOf(queue[0]) {
			if next := g.edges[e].other(queue[0]); toward[next] == unreached {
				toward[next], queue = queue[0], append(queue, next)
			}
		}
	}
	if toward[start] == unreached {
		return g.answer(nil, budget)
	}
	chain := []visit{{start, 0}}
	for node := start; node != goal; node = toward[node] {
		chain = append(chain, visit{toward[node], len(chain)})
	}
	return g.answer(chain, budget)
}
