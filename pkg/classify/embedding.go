package classify

import (
	"slices"
	"strings"

	"gonum.org/v1/gonum/blas/gonum"
)

// minCentred is the fewest notes whose mean says what all texts have in common.
const minCentred = 16

// Yardsticks are assorted topics. How close a text is to them tells what it
// means for it to be close to a folder's name, whatever the embedding model.
var Yardsticks = strings.Split("databases, networking, compilers, web browsers, text editors, version control, containers, "+
	"testing, security, statistics, typesetting, spreadsheets, graphics, audio, mobile apps, machine learning, "+
	"operating systems, cloud hosting, electronics, cooking, travel, finance, health, history", ", ")

// Topic returns the text whose embedding stands for a folder's name or a
// yardstick. A bare word lies further from the notes about it.
func Topic(name string) string { return "Notes about " + spaces.Replace(name) }

// space holds the embeddings of the notes and of the folders' names. The mean
// note is subtracted from the notes, since models differ widely in how alike
// they find unrelated texts; after that, unrelated means 0 for all of them.
type space struct {
	Dimensions int
	Mean       []float32 // nil with too few notes
	Notes      [][]float32
	Names      [][]float32
	Yardsticks [][]float32
}

// newSpace takes over notes, which holds nil for a note not yet embedded. It
// returns nil unless every folder and nearly every note has an embedding.
func newSpace(folders []Folder, yardsticks, notes [][]float32) *space {
	if len(folders) == 0 || len(yardsticks) == 0 {
		return nil
	}
	s := &space{Dimensions: len(folders[0].Embedding), Notes: make([][]float32, len(notes))}
	for _, folder := range folders {
		if !s.holds(folder.Embedding) {
			return nil
		}
		s.Names = append(s.Names, unit(slices.Clone(folder.Embedding)))
	}
	for _, v := range yardsticks {
		if s.holds(v) {
			s.Yardsticks = append(s.Yardsticks, unit(slices.Clone(v)))
		}
	}
	mean, count := make([]float32, s.Dimensions), 0
	for _, v := range notes {
		if s.holds(v) {
			addScaled(mean, 1/length(v), v)
			count++
		}
	}
	if !EnoughEmbedded(count, len(notes)) {
		return nil
	}
	if count >= minCentred {
		gonum.Implementation{}.Sscal(len(mean), 1/float32(count), mean, 1)
		s.Mean = mean
	}
	for n, v := range notes {
		s.Notes[n] = s.centred(v)
	}
	return s
}

// EnoughEmbedded reports whether embeddings of so many notes out of a total
// represent the vault well enough to be used.
func EnoughEmbedded(count, total int) bool { return count*10 >= total*9 }

func (s *space) holds(v []float32) bool {
	return s != nil && len(v) > 0 && len(v) == s.Dimensions && length(v) > 0
}

// centred returns v as the notes are stored, or nil if it cannot be compared with them.
func (s *space) centred(v []float32) []float32 {
	if !s.holds(v) || s.Mean == nil {
		return nil
	}
	centred := unit(slices.Clone(v))
	addScaled(centred, -1, s.Mean)
	return unit(centred)
}

// centroid returns the direction of the notes, or nil.
func (s *space) centroid(notes []uint32) []float32 {
	if s == nil || s.Mean == nil || len(notes) == 0 {
		return nil
	}
	sum := make([]float32, s.Dimensions)
	for _, n := range notes {
		addScaled(sum, 1, s.Notes[n])
	}
	return unit(sum)
}

// dot is 0 if either vector is missing.
func dot(a, b []float32) float64 {
	return float64(gonum.Implementation{}.Sdot(min(len(a), len(b)), a, 1, b, 1))
}

func length(v []float32) float32 { return gonum.Implementation{}.Snrm2(len(v), v, 1) }

func addScaled(to []float32, factor float32, v []float32) {
	gonum.Implementation{}.Saxpy(len(v), factor, v, 1, to, 1)
}

// unit scales v to length 1, in place.
func unit(v []float32) []float32 {
	if l := length(v); l > 0 {
		gonum.Implementation{}.Sscal(len(v), 1/l, v, 1)
	}
	return v
}
