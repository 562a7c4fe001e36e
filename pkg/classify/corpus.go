package classify

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// damping flattens the effect of repeating a term, beyond the usual logarithm.
const damping = 0.8

// entry is one coordinate of a sparse vector: a term of a note, or a note of a term.
type entry struct {
	ID     uint32
	Weight float32
}

// sorted returns b's terms in a fixed order, so that sums over them are reproducible.
func (b bag) sorted() []entry {
	entries := make([]entry, 0, len(b))
	for term, weight := range b {
		entries = append(entries, entry{term, weight})
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.ID, b.ID) })
	return entries
}

// corpus is an inverted index of TF-IDF vectors. Every piece of evidence that
// the vault's words give derives from a text's similarity to each note.
type corpus struct {
	Size  int
	Terms []uint32 // hashes, ascending; a term's number is its position
	// Term i occurs in Notes[Starts[i]:Starts[i+1]] with those Weights.
	Starts  []uint32
	Notes   []uint32
	Weights []float32
}

// newCorpus indexes the notes' sorted bags, and turns each into its unit
// vector over term numbers, in place.
func newCorpus(notes [][]entry) corpus {
	counts := map[uint32]uint32{}
	for _, note := range notes {
		for _, e := range note {
			counts[e.ID]++
		}
	}
	c := corpus{Size: len(notes), Terms: slices.Sorted(maps.Keys(counts)), Starts: make([]uint32, len(counts)+1)}
	for i, term := range c.Terms {
		c.Starts[i+1] = c.Starts[i] + counts[term]
	}
	total := c.Starts[len(c.Terms)]
	c.Notes, c.Weights = make([]uint32, total), make([]float32, total)
	next := slices.Clone(c.Starts)
	for n, note := range notes {
		for _, e := range c.vector(note, 0) {
			c.Notes[next[e.ID]], c.Weights[next[e.ID]] = uint32(n), e.Weight
			next[e.ID]++
		}
	}
	return c
}

// vector turns a sorted bag into a vector, in place. A text from outside adds
// 1 to its terms' counts, so that it is weighed just as a held-out note is;
// its unknown terms are left out but still count towards its length.
func (c *corpus) vector(terms []entry, outside uint32) []entry {
	known, squares := terms[:0], 0.0
	for _, e := range terms {
		i, found := slices.BinarySearch(c.Terms, e.ID)
		notes := outside
		if found {
			notes += c.Starts[i+1] - c.Starts[i]
		}
		weight := math.Pow(math.Log1p(float64(e.Weight)), damping) * c.rarity(notes)
		squares += weight * weight
		if found {
			known = append(known, entry{uint32(i), float32(weight)})
		}
	}
	for i := range known {
		known[i].Weight /= float32(math.Sqrt(squares))
	}
	return known
}

// rarity is the inverse document frequency of a term found in so many notes.
func (c *corpus) rarity(notes uint32) float64 {
	return 1 + math.Log(float64(c.Size+2)/float64(notes+1))
}

// rarityOf is the rarity of a hashed term.
func (c *corpus) rarityOf(term uint32) float64 {
	if i, found := slices.BinarySearch(c.Terms, term); found {
		return c.rarity(c.Starts[i+1] - c.Starts[i])
	}
	return c.rarity(0)
}

// similarities returns the dot product of vector with every note.
func (c *corpus) similarities(vector []entry) []float32 {
	dots := make([]float32, c.Size)
	for _, e := range vector {
		start, end := c.Starts[e.ID], c.Starts[e.ID+1]
		weights := c.Weights[start:end]
		for i, note := range c.Notes[start:end] {
			dots[note] += e.Weight * weights[i]
		}
	}
	return dots
}
