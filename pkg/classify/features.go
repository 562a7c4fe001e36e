package classify

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/vaultd/vaultd/pkg/terms"
)

// The features of an option. All folders share one weight per feature, so what
// is learnt on full folders carries over to small and new ones.
const (
	wordScore      = iota // the folder's SVM
	wordCentroid          // the likeness to its average note
	wordsOfMachine        // both of those, as far as they rest on a machine's filings
	wordsUnopposed        // and as far as few other folders have notes to set against them
	nearCorrection        // the likeness to a note that a person moved there
	folderSize
	folderThin // 1 for an empty folder, towards 0 for a full one
	nameInSubject
	nameInProse
	nameInCode
	nameOnFence
	namePart
	nameOfThinFolder // a name counts for more where there is little else
	nameOrdinary     // but less if it is no tool's and is said in passing
	nameReliability  // how often notes that name the folder belong in it
	nameExpected     // it is not named, though its notes mostly name it
	glossTerms
	noneOfThese
	noneAmongMany
	strangerNamed // a well-known tool that has no folder
	textFeatures  // those above need no embedding
)

const (
	meaningOfName = textFeatures + iota
	meaningOfThinName
	meaningCentroid
	meaningNearest
	// noneWithMeaning makes up for some name always being the closest.
	noneWithMeaning
	allFeatures
)

// folderPrior holds the cautious built-in weights.
var folderPrior = []belief{
	wordScore:         {7, 1.5},
	wordCentroid:      {8, 2.5},
	wordsOfMachine:    {-7, 0.5},
	wordsUnopposed:    {-4, 1.5},
	nearCorrection:    {25, 1},
	folderSize:        {-0.3, 0.25},
	folderThin:        {-0.5, 0.7},
	nameInSubject:     {0.3, 0.6},
	nameInProse:       {1.4, 0.4},
	nameInCode:        {0.3, 0.3},
	nameOnFence:       {0.7, 0.5},
	namePart:          {1, 0.3},
	nameOfThinFolder:  {2.8, 0.7},
	nameOrdinary:      {-2, 0.7},
	nameReliability:   {0.2, 0.2},
	nameExpected:      {0.8, 0.3},
	glossTerms:        {3, 0.7},
	noneOfThese:       {1.2, 0.7},
	noneAmongMany:     {0.7, 0.1},
	strangerNamed:     {1.8, 0.3},
	meaningOfName:     {0, 0.3},
	meaningOfThinName: {0.8, 0.3},
	meaningCentroid:   {2, 2},
	noneWithMeaning:   {1.3, 0.3},
	meaningNearest:    {1, 2},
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

// probe is a text measured against the vault.
type probe struct {
	similarities []float32
	mentions     map[int]mention
	// embedding and centred are nil when judging without embeddings.
	embedding, centred []float32
}

func (t *topics) probe(text text, names names, stemmer *terms.Stemmer) probe {
	vector := t.Corpus.vector(text.topicTerms(stemmer).sorted(), 1)
	return probe{similarities: t.Corpus.similarities(vector), mentions: names.find(text, stemmer)}
}

// candidates returns the folders worth weighing for p, then none, and their
// features. The folder absent is treated as if it did not exist.
func (t *topics) candidates(p probe, profiles []profile, absent int) (folders []int, rows [][]float64) {
	width := textFeatures
	if p.embedding != nil {
		width = allFeatures
	}
	weights := builtIn(folderPrior[:width])
	cells, promise := make([]float64, len(t.Folders)*width), make([]float64, len(t.Folders))
	row := func(f int) []float64 { return cells[f*width : (f+1)*width] }
	nameFits, unopposed := t.nameFits(p.embedding), t.unopposed(profiles)
	for f := range t.Folders {
		if f == absent {
			continue
		}
		t.describe(row(f), p, &profiles[f], p.mentions[f])
		row(f)[wordsUnopposed] = (row(f)[wordScore] + row(f)[wordCentroid]) * unopposed
		if p.mentions[f].subject == 0 && !slices.Contains(t.Famous, f) {
			row(f)[nameOrdinary] = row(f)[nameOfThinFolder]
		}
		if p.embedding != nil {
			row(f)[meaningOfName] = nameFits[f]
			row(f)[meaningOfThinName] = nameFits[f] * row(f)[folderThin]
			row(f)[meaningCentroid] = dot(p.centred, profiles[f].Centroid) * (1 - unopposed)
		}
		folders, promise[f] = append(folders, f), floats.Dot(weights, row(f))
	}
	slices.SortStableFunc(folders, func(a, b int) int { return cmp.Compare(promise[b], promise[a]) })
	folders = folders[:min(len(folders), candidateCount)]
	for _, f := range folders {
		if p.centred != nil {
			for _, n := range profiles[f].Notes {
				row(f)[meaningNearest] = max(row(f)[meaningNearest], dot(p.centred, t.Space.Notes[n])*(1-unopposed))
			}
		}
		rows = append(rows, slices.Clone(row(f)))
	}
	last := make([]float64, width)
	last[noneOfThese], last[noneAmongMany] = 1, t.crowding()
	if p.embedding != nil {
		last[noneWithMeaning] = 1
	}
	for _, f := range t.Famous {
		if m := p.mentions[f]; f >= len(t.Folders) || f == absent {
			named := math.Log1p(float64(m.subject + m.prose + m.code + m.fence))
			last[strangerNamed] = max(last[strangerNamed], named*thinness(profiles[f].NamedElsewhere))
		}
	}
	return append(slices.Clone(folders), none), append(rows, last)
}

// unopposed is 1 if a single folder has notes, and falls quickly with more.
// Alone, a folder cannot tell its topic from its author's habits.
// The exception is a vault's only folder if it is no tool's, such as "Lessons":
// that is meant for whatever its author writes.
func (t *topics) unopposed(profiles []profile) float64 {
	if len(t.Folders) == 1 && !slices.Contains(t.Famous, 0) {
		return 0
	}
	return 1 / float64(max(filled(profiles), 1))
}

// filled counts the folders that have notes.
func filled(profiles []profile) (folders int) {
	for f := range profiles {
		folders += min(len(profiles[f].Notes), 1)
	}
	return folders
}

// crowding is 0 for a vault of a few folders, and grows slowly with more.
func (t *topics) crowding() float64 {
	const few = 8
	return math.Log(float64(max(len(t.Folders), few)) / few)
}

// describe fills in the features that the words give for one folder.
func (t *topics) describe(row []float64, p probe, folder *profile, m mention) {
	for _, n := range folder.Notes {
		similarity := float64(p.similarities[n])
		row[wordCentroid] += similarity / folder.Length
		if t.Corrected[n] {
			row[nearCorrection] = max(row[nearCorrection], similarity-unrelated)
		}
	}
	size := folder.Vouched
	row[wordScore] = folder.Boundary.score(p.similarities)
	row[folderSize] = math.Log1p(size)
	row[folderThin] = thinness(size)
	row[wordsOfMachine] = (row[wordScore] + row[wordCentroid]) * (1 - (size+1)/float64(len(folder.Notes)+1))
	row[nameInSubject] = float64(min(m.subject, 1))
	row[nameInProse] = math.Log1p(float64(m.subject + m.prose))
	row[nameInCode] = math.Log1p(float64(m.code))
	row[nameOnFence] = float64(min(m.fence, 1))
	row[namePart] = math.Log1p(float64(m.part))
	row[glossTerms] = math.Log1p(float64(m.gloss))
	if m.named() {
		row[nameOfThinFolder] = row[folderThin] * float64(min(1, m.subject+m.prose+m.code+m.fence))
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
