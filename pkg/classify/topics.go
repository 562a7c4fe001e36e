package classify

import (
	"context"
	"math"
	"runtime"
	"slices"
	"sync"
)

// topics is what the vault shows about where lessons go.
type topics struct {
	Folders []Folder
	Corpus  corpus
	Space   *space
	// Profiles has the folders, then the other names of Famous.
	Profiles []profile
	Famous   []int
	// Corrected marks the notes that a person placed in review or moved.
	Corrected []bool
	// Text judges without embeddings; Meaning, with them, if there is a Space.
	Text, Meaning fusion
}

// fusion is one way of weighing the vault's evidence, and how it fared.
type fusion struct {
	Weights []float64
	Trials  []trial
}

// lesson is a note as training keeps it.
type lesson struct {
	sample
	mentions  map[int]mention
	embedding []float32
}

// trainTopics fits the profiles on all lessons, and the fusion on held-out ones.
func trainTopics(ctx context.Context, folders []Folder, names names, lessons []lesson, progress func(done, total int)) (*topics, error) {
	samples, embeddings := make([]sample, len(lessons)), make([][]float32, len(lessons))
	t := &topics{Folders: slices.Clone(folders), Famous: names.famous, Corrected: make([]bool, len(lessons))}
	for n, l := range lessons {
		samples[n], embeddings[n], t.Corrected[n] = l.sample, l.embedding, l.origin == Reviewed
	}
	for f := range t.Folders {
		t.Folders[f].Embedding = nil
	}
	t.Corpus, t.Space = newCorpus(vectorsOf(samples)), newSpace(folders, embeddings)

	splits := topicSplits(samples, len(folders))
	profiles, err := t.profiles(ctx, names.count, lessons, samples, append(splits, split{}), progress)
	if err != nil {
		return nil, err
	}
	t.Profiles = profiles[len(splits)]
	var text, meaning []exam
	for s, split := range splits {
		for _, test := range split.tests {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			l := lessons[test.note]
			p := probe{similarities: t.Corpus.similarities(l.vector), mentions: l.mentions}
			text = append(text, t.examine(p, profiles[s], l, test))
			if t.Space.holds(l.embedding) {
				p.embedding, p.centred = l.embedding, t.Space.Notes[test.note]
				meaning = append(meaning, t.examine(p, profiles[s], l, test))
			}
		}
	}
	prior := slices.Clone(folderPrior)
	if t.sparse() {
		const firmness = 5
		for i := range prior {
			prior[i].spread /= firmness
		}
	}
	t.Text, t.Meaning = fuse(prior[:textFeatures], text), fuse(prior, meaning)
	return t, nil
}

// sparse reports whether most folders are empty. Trials on the others then say
// little of the drops to come, and the built-in weights and threshold hold firm.
func (t *topics) sparse() bool { return 2*filled(t.Profiles) < len(t.Folders) }

// profiles returns each folder's profile under each split.
func (t *topics) profiles(ctx context.Context, count int, lessons []lesson, samples []sample, splits []split, progress func(done, total int)) ([][]profile, error) {
	members, naming := make([][]uint32, count), make([][]uint32, count)
	for n, l := range lessons {
		members[l.class] = append(members[l.class], uint32(n))
		for f, m := range l.mentions {
			// A machine may have filed a note for the very name in it.
			if m.named() && (l.origin != Machine || l.class != f) {
				naming[f] = append(naming[f], uint32(n))
			}
		}
	}
	profiles := make([][]profile, len(splits))
	for s := range splits {
		profiles[s] = make([]profile, count)
	}
	pending := make(chan int)
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			solver := newSolver(&t.Corpus, vectorsOf(samples), trustOf(samples))
			for f := range pending {
				rivals := solver.rivals(members[f])
				for s, split := range splits {
					profiles[s][f] = t.profile(solver, split.train(members[f]), split.train(rivals), split.train(naming[f]))
				}
			}
		})
	}
	for f := 0; f < count && ctx.Err() == nil; f++ {
		pending <- f
		progress(f+1, count)
	}
	close(pending)
	workers.Wait()
	return profiles, ctx.Err()
}

func (t *topics) profile(s *solver, members, rivals, naming []uint32) profile {
	p := profile{Notes: members, Boundary: s.separate(members, rivals), Centroid: t.Space.centroid(members)}
	for _, e := range s.sum(members) {
		p.Length += float64(e.Weight * e.Weight)
	}
	for _, n := range members {
		if s.trust[n] != trust[Machine] {
			p.Vouched++
		}
	}
	p.Length = max(math.Sqrt(p.Length), 1)
	for _, n := range naming {
		if _, member := slices.BinarySearch(members, n); member {
			p.Named++
		} else {
			p.NamedElsewhere++
		}
	}
	return p
}

// examine poses a held-out lesson as if it were a drop.
func (t *topics) examine(p probe, profiles []profile, l lesson, test test) exam {
	absent := none
	if test.misfit {
		absent = l.class
	}
	folders, rows := t.candidates(p, profiles, absent)
	chosen := slices.Index(folders, l.class)
	if chosen < 0 {
		chosen = len(folders) - 1
	}
	return exam{choice{rows, chosen, test.weight}, l.key, folders}
}
