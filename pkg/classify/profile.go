package classify

import (
	"context"
	"math"
	"runtime"
	"slices"
	"sync"
)

// profile is what a set of notes teaches about one folder.
type profile struct {
	Notes []uint32
	// Vouched counts the notes that a person placed.
	Vouched  float64
	Boundary boundary
	// Length is that of the sum of the notes' word vectors.
	Length float64
	// Named counts the notes that name the folder; NamedElsewhere, other folders' notes that do.
	Named, NamedElsewhere float64
	Centroid              []float32
}

// profiler learns every folder's profile, for one split after another.
type profiler struct {
	space   *space
	solvers []*solver // one for each processor
	// By folder: its notes, those that most resemble them, and those that name it.
	members, rivals, naming [][]uint32
}

func newProfiler(ctx context.Context, t *topics, lessons []lesson, samples []sample) *profiler {
	count := len(t.Famous)
	p := &profiler{space: t.Space, members: make([][]uint32, count), rivals: make([][]uint32, count), naming: make([][]uint32, count)}
	for range runtime.GOMAXPROCS(0) {
		p.solvers = append(p.solvers, newSolver(&t.Corpus, vectorsOf(samples), trustOf(samples)))
	}
	for n, l := range lessons {
		p.members[l.class] = append(p.members[l.class], uint32(n))
		for f, m := range l.mentions {
			// A machine may have filed a note for the very name in it.
			if m.named() && (l.origin != Machine || l.class != f) {
				p.naming[f] = append(p.naming[f], uint32(n))
			}
		}
	}
	p.eachFolder(ctx, func(s *solver, f int) { p.rivals[f] = slices.Clone(s.rivals(p.members[f])) })
	return p
}

// profiles is incomplete if ctx ends.
func (p *profiler) profiles(ctx context.Context, split split) []profile {
	profiles := make([]profile, len(p.members))
	p.eachFolder(ctx, func(s *solver, f int) {
		profiles[f] = p.profile(s, split.train(p.members[f]), split.train(p.rivals[f]), split.train(p.naming[f]))
	})
	return profiles
}

func (p *profiler) eachFolder(ctx context.Context, work func(s *solver, f int)) {
	pending := make(chan int)
	var workers sync.WaitGroup
	for _, s := range p.solvers {
		workers.Go(func() {
			for f := range pending {
				work(s, f)
			}
		})
	}
	for f := 0; f < len(p.members) && ctx.Err() == nil; f++ {
		pending <- f
	}
	close(pending)
	workers.Wait()
}

func (p *profiler) profile(s *solver, members, rivals, naming []uint32) profile {
	made := profile{Notes: members, Boundary: s.separate(members, rivals), Centroid: p.space.centroid(members)}
	for _, e := range s.sum(members) {
		made.Length += float64(e.Weight * e.Weight)
	}
	for _, n := range members {
		if s.trust[n] != trust[Machine] {
			made.Vouched++
		}
	}
	made.Length = max(math.Sqrt(made.Length), 1)
	for _, n := range naming {
		if _, member := slices.BinarySearch(members, n); member {
			made.Named++
		} else {
			made.NamedElsewhere++
		}
	}
	return made
}
