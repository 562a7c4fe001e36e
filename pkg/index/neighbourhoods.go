package index

import (
	"cmp"
	"context"
	"database/sql"
	"slices"

	"github.com/vaultd/vaultd/pkg/vault"
)

// Neighbourhood is a lesson and those most like it, best first.
type Neighbourhood struct {
	Path, Hash string
	Neighbours []Neighbour
}

// Neighbourhoods is Similar for every lesson at once. It works in memory, a
// hundred times faster than a call for each, and compares a lesson only with
// those that weigh one of its own heaviest terms most.
func (ix *Index) Neighbourhoods(ctx context.Context, n int) ([]Neighbourhood, error) {
	type lesson struct {
		path, hash string
		vector     vector
	}
	var s space
	lessons, err := collect(ctx, ix, func(rows *sql.Rows) (lesson, error) {
		var h Hit
		err := rows.Scan(&h.Path, &h.Hash, &h.TitleStems, &h.LabelStems, &h.BodyStems)
		return lesson{h.Path, h.Hash, s.count(h)}, err
	}, `SELECT path, hash, words.title, labels, body FROM words CROSS JOIN note ON note.id = words.rowid WHERE kind = ?`, vault.Lesson)
	if err != nil {
		return nil, err
	}
	stats, err := ix.statistics(ctx, `SELECT term, notes FROM frequency`)
	if err != nil {
		return nil, err
	}
	vectors := make([]vector, len(lessons))
	for i, l := range lessons {
		vectors[i] = l.vector
	}
	s.weigh(stats, vectors...)
	finder := newFinder(vectors, len(s.terms))
	all := make([]Neighbourhood, len(lessons))
	for i, l := range lessons {
		found := finder.shortlist(int32(i), 3*n)
		others, neighbours := make([]vector, len(found)), make([]Neighbour, len(found))
		for j, other := range found {
			others[j] = vectors[other.note]
		}
		for j, score := range s.cosines(l.vector, others) {
			other := lessons[found[j].note]
			neighbours[j] = Neighbour{other.path, other.hash, score}
		}
		all[i] = Neighbourhood{l.path, l.hash, slices.Clone(closest(neighbours, n))}
	}
	return all, ctx.Err()
}

type posting struct {
	note   int32
	weight float32
}

// finder is an inverted index whose lists are cut short, which keeps the work
// for each note constant.
type finder struct {
	vectors  []vector
	postings [][]posting // by term
	sums     []float32   // by note; zero between calls
	touched  []int32
}

func newFinder(vectors []vector, terms int) *finder {
	const termsPerNote, notesPerTerm = 64, 64
	f := &finder{vectors: vectors, postings: make([][]posting, terms), sums: make([]float32, len(vectors))}
	for note, v := range vectors {
		for _, c := range v[:min(len(v), termsPerNote)] {
			f.postings[c.term] = keepHeaviest(f.postings[c.term], posting{int32(note), c.weight}, notesPerTerm)
		}
	}
	return f
}

// shortlist returns the n notes with the largest partial cosine.
func (f *finder) shortlist(note int32, n int) (best []posting) {
	probes := 0
	for _, c := range f.vectors[note] {
		for _, p := range f.postings[c.term] {
			if f.sums[p.note] == 0 {
				f.touched = append(f.touched, p.note)
			}
			f.sums[p.note] += c.weight * p.weight
		}
		if len(f.postings[c.term]) > 1 {
			if probes++; probes == probeTerms {
				break
			}
		}
	}
	for _, other := range f.touched {
		if other != note {
			best = keepHeaviest(best, posting{other, f.sums[other]}, n)
		}
		f.sums[other] = 0
	}
	f.touched = f.touched[:0]
	return best
}

// keepHeaviest inserts p into a list that is sorted by falling weight and at most n long.
func keepHeaviest(list []posting, p posting, n int) []posting {
	if len(list) == n {
		if p.weight <= list[n-1].weight {
			return list
		}
		list = list[:n-1]
	}
	at, _ := slices.BinarySearchFunc(list, p, func(a, b posting) int { return cmp.Compare(b.weight, a.weight) })
	return slices.Insert(list, at, p)
}
