package index

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// titleWeight counts a word of the title as so many of the body.
const titleWeight = 2

// space numbers the terms of a set of notes, which makes their vectors compact.
type space struct {
	numbers map[string]int32
	terms   []string
	// scratch holds one value for each term, and is zero between calls.
	scratch []float32
}

type component struct {
	term   int32
	weight float32
}

// vector is a note's terms. Once weighed, it has length 1 and the heaviest first.
type vector []component

// count returns the vector of a note's term counts.
func (s *space) count(h Hit) vector {
	var seen []int32
	add := func(stems string, weight float32) {
		for stem := range strings.FieldsSeq(stems) {
			term := s.number(stem)
			if s.scratch[term] == 0 {
				seen = append(seen, term)
			}
			s.scratch[term] += weight
		}
	}
	add(h.TitleStems, titleWeight)
	add(h.LabelStems, 1)
	add(h.BodyStems, 1)
	v := make(vector, len(seen))
	for i, term := range seen {
		v[i], s.scratch[term] = component{term, s.scratch[term]}, 0
	}
	return v
}

func (s *space) number(stem string) int32 {
	term, ok := s.numbers[stem]
	if !ok {
		if s.numbers == nil {
			s.numbers = map[string]int32{}
		}
		stem, term = strings.Clone(stem), int32(len(s.terms))
		s.numbers[stem] = term
		s.terms, s.scratch = append(s.terms, stem), append(s.scratch, 0)
	}
	return term
}

// weigh turns counts into TF-IDF, in place.
func (s *space) weigh(stats Statistics, vectors ...vector) {
	idf := make([]float64, len(s.terms))
	for term, stem := range s.terms {
		idf[term] = stats.IDF(stem)
	}
	for _, v := range vectors {
		var squares float64
		for i, c := range v {
			weight := (1 + math.Log(float64(c.weight))) * idf[c.term]
			v[i].weight, squares = float32(weight), squares+weight*weight
		}
		for i := range v {
			v[i].weight /= float32(math.Sqrt(squares))
		}
		slices.SortFunc(v, func(a, b component) int { return cmp.Compare(b.weight, a.weight) })
	}
}

// cosines compares v with each of others.
func (s *space) cosines(v vector, others []vector) []float64 {
	for _, c := range v {
		s.scratch[c.term] = c.weight
	}
	cosines := make([]float64, len(others))
	for i, other := range others {
		var sum float32
		for _, c := range other {
			sum += c.weight * s.scratch[c.term]
		}
		cosines[i] = min(1, float64(sum))
	}
	for _, c := range v {
		s.scratch[c.term] = 0
	}
	return cosines
}
