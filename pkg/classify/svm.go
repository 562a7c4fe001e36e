package classify

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

const (
	// slack is the SVM's regularisation, 1/2C for a note of weight 1.
	slack = 0.3
	// Training ends when no note's weight moves by more than tolerance.
	tolerance, maxEpochs = 0.05, 20
	// negligible is a weight that is not worth keeping.
	negligible = 0.002
	// rivalCount bounds the other classes' notes that a class is trained
	// against. Those that resemble it least would not move the boundary.
	rivalCount = 1000
)

// boundary separates one class from the rest. It is a linear SVM kept in its
// dual form, as signed weights on notes.
type boundary []entry

// score is near 1 for a typical member, and 0 for a text that shares no word
// with the class. That holds however many classes there are, even for one.
func (b boundary) score(similarities []float32) float64 {
	var sum float32
	for _, e := range b {
		sum += e.Weight * similarities[e.ID]
	}
	return float64(sum)
}

// solver trains boundaries over one corpus. It serves one goroutine.
type solver struct {
	corpus  *corpus
	vectors [][]entry
	// trust is each note's weight in training.
	trust []float32
	dense []float32 // scratch, by term number; all zero between calls
}

func newSolver(c *corpus, vectors [][]entry, trust []float32) *solver {
	return &solver{corpus: c, vectors: vectors, trust: trust, dense: make([]float32, len(c.Terms))}
}

// sum adds up the vectors of notes.
func (s *solver) sum(notes []uint32) []entry {
	var total []entry
	for _, n := range notes {
		for _, e := range s.vectors[n] {
			if s.dense[e.ID] == 0 {
				total = append(total, entry{ID: e.ID})
			}
			s.dense[e.ID] += e.Weight
		}
	}
	for i, e := range total {
		total[i].Weight, s.dense[e.ID] = s.dense[e.ID], 0
	}
	return total
}

// rivals returns the notes outside members, which is sorted, that resemble them most.
func (s *solver) rivals(members []uint32) []uint32 {
	likeness := s.corpus.similarities(s.sum(members))
	var rivals []uint32
	for n, like := range likeness {
		if _, member := slices.BinarySearch(members, uint32(n)); like > 0 && !member {
			rivals = append(rivals, uint32(n))
		}
	}
	slices.SortFunc(rivals, func(a, b uint32) int { return cmp.Or(cmp.Compare(likeness[b], likeness[a]), cmp.Compare(a, b)) })
	return rivals[:min(len(rivals), rivalCount+2*len(members))]
}

// separate finds weights that score members 1 or more and rivals 0 or less,
// by dual coordinate descent on the squared hinge loss (Hsieh et al., 2008).
func (s *solver) separate(members, rivals []uint32) boundary {
	if len(members) == 0 {
		return nil
	}
	type constraint struct {
		note                uint32
		sign, target, alpha float32
	}
	active := make([]constraint, 0, len(members)+len(rivals))
	for _, n := range members {
		active = append(active, constraint{note: n, sign: 1, target: 1})
	}
	for _, n := range rivals {
		active = append(active, constraint{note: n, sign: -1})
	}
	random := rand.New(rand.NewPCG(1, 1))
	for epoch, worst := 0, float32(1); epoch < maxEpochs && worst > tolerance; epoch++ {
		worst = 0
		for i := range active {
			c := &active[i]
			vector, give := s.vectors[c.note], slack/s.trust[c.note]
			var score float32
			for _, e := range vector {
				score += e.Weight * s.dense[e.ID]
			}
			step := max(-c.alpha, (c.target-c.sign*score-give*c.alpha)/(1+give))
			if step == 0 {
				continue
			}
			c.alpha += step
			worst = max(worst, step, -step)
			for _, e := range vector {
				s.dense[e.ID] += c.sign * step * e.Weight
			}
		}
		random.Shuffle(len(active), func(i, j int) { active[i], active[j] = active[j], active[i] })
	}
	clear(s.dense)
	var b boundary
	for _, c := range active {
		if c.alpha > negligible {
			b = append(b, entry{c.note, c.sign * c.alpha})
		}
	}
	return slices.Clone(b)
}
