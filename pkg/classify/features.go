package classify

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// The features of an option. All folders share one weight per feature, so what
// is learnt on full folders carries over to small and new ones.
const (
	wordScore = iota
	wordCentroid
	wordNearest
	nearCorrection
	folderSize
	folderThin
	nameInSubject
	nameInProse
	nameInCode
	nameOnFence
	namePart
	nameOfThinFolder
	nameReliability
	nameExpected
	glossTerms
	noneOfThese
	textFeatures // those above need no embedding
)

const (
	meaningOfName = textFeatures + iota
	meaningOfThinName
	meaningCentroid
	meaningNearest
	allFeatures
)

// folderPrior holds the cautious built-in weights.
var folderPrior = []belief{
	wordScore:         {K("w0", 5), 2},
	wordCentroid:      {K("w1", 4), 3},
	wordNearest:       {K("w2", 1), 2},
	nearCorrection:    {25, 1},
	folderSize:        {K("w4", 0), 0.3},
	folderThin:        {K("w5", 0), 0.7},
	nameInSubject:     {K("w6", 1.8), 0.7},
	nameInProse:       {K("w7", 1), 0.5},
	nameInCode:        {K("w8", 0.5), 0.5},
	nameOnFence:       {K("w9", 1.5), 0.7},
	namePart:          {K("w10", 0.4), 0.4},
	nameOfThinFolder:  {K("w11", 2), 0.7},
	nameReliability:   {K("w12", 0.4), 0.3},
	nameExpected:      {K("w13", 0.4), 0.3},
	glossTerms:        {K("w14", 2.5), 0.7},
	noneOfThese:       {K("w15", 2), 1},
	meaningOfName:     {K("w17", 0.3), 0.3},
	meaningOfThinName: {K("w18", 0.5), 0.3},
	meaningCentroid:   {K("w19", 2), 2},
	meaningNearest:    {K("w20", 1), 2},
}

const (
	// candidateCount is how many folders are weighed in full. A drop that
	// belongs in another counts as fitting none of these.
	candidateCount = 16
	// unrelated is a similarity that notes on different matters seldom pass.
	unrelated = 0.25
	// none stands for "none of these" among folder numbers.
	none = -1
)

// profile is what a set of notes teaches about one folder.
type profile struct {
	Notes    []uint32
	Boundary boundary
	// Length is that of the sum of the notes' word vectors.
	Length float64
	// Named counts the notes that name the folder; NamedElsewhere, other folders' notes that do.
	Named, NamedElsewhere float64
	Centroid              []float32
}

// probe is a text measured against the vault.
type probe struct {
	similarities []float32
	mentions     map[int]mention
	// embedding and centred are nil when judging without embeddings.
	embedding, centred []float32
}

// candidates returns the folders worth weighing for p, then none, and their
// features. The folder absent is treated as if it did not exist.
func (t *topics) candidates(p probe, profiles []profile, absent int) (folders []int, rows [][]float64) {
	width := textFeatures
	if p.embedding != nil {
		width = allFeatures
	}
	weights := builtIn(folderPrior[:width])
	cells, promise := make([]float64, len(profiles)*width), make([]float64, len(profiles))
	row := func(f int) []float64 { return cells[f*width : (f+1)*width] }
	nameFits := t.nameFits(p.embedding)
	for f := range profiles {
		if f == absent {
			continue
		}
		t.describe(row(f), p, &profiles[f], p.mentions[f])
		if p.embedding != nil {
			row(f)[meaningOfName] = nameFits[f]
			row(f)[meaningOfThinName] = nameFits[f] * row(f)[folderThin]
			row(f)[meaningCentroid] = dot(p.centred, profiles[f].Centroid)
		}
		folders, promise[f] = append(folders, f), floats.Dot(weights, row(f))
	}
	slices.SortStableFunc(folders, func(a, b int) int { return cmp.Compare(promise[b], promise[a]) })
	folders = folders[:min(len(folders), candidateCount)]
	for _, f := range folders {
		if p.centred != nil {
			for _, n := range profiles[f].Notes {
				row(f)[meaningNearest] = max(row(f)[meaningNearest], dot(p.centred, t.Space.Notes[n]))
			}
		}
		rows = append(rows, slices.Clone(row(f)))
	}
	last := make([]float64, width)
	last[noneOfThese] = 1
	return append(slices.Clone(folders), none), append(rows, last)
}

// describe fills in the features that the words give for one folder.
func (t *topics) describe(row []float64, p probe, folder *profile, m mention) {
	for _, n := range folder.Notes {
		similarity := float64(p.similarities[n])
		row[wordCentroid] += similarity / folder.Length
		row[wordNearest] = max(row[wordNearest], similarity)
		if t.Corrected[n] {
			row[nearCorrection] = max(row[nearCorrection], similarity-unrelated)
		}
	}
	size := float64(len(folder.Notes))
	row[wordScore] = folder.Boundary.score(p.similarities)
	row[folderSize] = math.Log1p(size)
	row[folderThin] = thinness(len(folder.Notes))
	row[nameInSubject] = float64(min(m.subject, 1))
	row[nameInProse] = math.Log1p(float64(m.prose))
	row[nameInCode] = math.Log1p(float64(m.code))
	row[nameOnFence] = float64(min(m.fence, 1))
	row[namePart] = math.Log1p(float64(m.part))
	row[glossTerms] = math.Log1p(float64(m.gloss))
	if m.named() {
		row[nameOfThinFolder] = row[folderThin]
		row[nameReliability] = math.Log((folder.Named + 1) / (folder.NamedElsewhere + 1))
	} else {
		row[nameExpected] = math.Log((size - folder.Named + 1) / (size + 1))
	}
}

// nameFits returns by how many standard deviations each folder's name is
// closer to the embedding than the average name.
func (t *topics) nameFits(embedding []float32) []float64 {
	fits := make([]float64, len(t.Folders))
	if embedding == nil || len(fits) < 2 {
		return fits
	}
	for f, name := range t.Space.Names {
		fits[f] = dot(embedding, name)
	}
	mean, deviation := stat.PopMeanStdDev(fits, nil)
	for f := range fits {
		fits[f] = (fits[f] - mean) / max(deviation, 1e-6)
	}
	return fits
}
