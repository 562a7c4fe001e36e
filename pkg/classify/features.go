package classify

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/vaultd/vaultd/pkg/terms"
)

const (
	// candidateCount is how many folders are weighed in full. A drop that
	// belongs in another counts as fitting none of these.
	candidateCount = 16
	// unrelated is a similarity that notes on different matters seldom pass.
	unrelated = 0.25
	// none stands for "none of these" among folder numbers.
	none = -1
)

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
func (t *topics) candidates(p probe, profiles []profile, absent int) (options []odds, rows [][]float64) {
	weights := builtIn(folderPrior(p.embedding != nil))
	width := len(weights)
	cells, promise := make([]float64, len(t.Folders)*width), make([]float64, len(t.Folders))
	row := func(f int) []float64 { return cells[f*width : (f+1)*width] }
	nameFits, unopposed := t.nameFits(p.embedding), t.unopposed(profiles)
	named := t.countNamed(p, absent)
	var folders []int
	var likenesses, others float64
	for f := range t.Folders {
		if f == absent {
			continue
		}
		t.describeWords(row(f), p, &profiles[f], unopposed)
		describeName(row(f), p.mentions[f], &profiles[f], t.Famous[f], named)
		if p.embedding != nil {
			row(f)[meaningOfName] = nameFits[f]
			row(f)[meaningOfThinName] = nameFits[f] * row(f)[folderThin]
			row(f)[meaningRepeatsName] = nameFits[f] * row(f)[thinNamed]
			row(f)[meaningCentroid] = dot(p.centred, profiles[f].Centroid) * (1 - unopposed)
		}
		likenesses, others = likenesses+row(f)[wordCentroid], others+float64(min(len(profiles[f].Notes), 1))
		folders = append(folders, f)
	}
	for _, f := range folders {
		if len(profiles[f].Notes) > 0 && others > 1 {
			row(f)[wordsInCommon] = (likenesses - row(f)[wordCentroid]) / (others - 1)
		}
		promise[f] = floats.Dot(weights, row(f))
	}
	slices.SortStableFunc(folders, func(a, b int) int { return cmp.Compare(promise[b], promise[a]) })
	folders = folders[:min(len(folders), candidateCount)]
	for _, f := range folders {
		if p.centred != nil {
			for _, n := range profiles[f].Notes {
				row(f)[meaningNearest] = max(row(f)[meaningNearest], dot(p.centred, t.Space.Notes[n])*(1-unopposed))
			}
		}
		options, rows = append(options, odds{Class: f, Thin: row(f)[folderThin]}), append(rows, slices.Clone(row(f)))
	}
	last := make([]float64, width)
	t.describeNone(last, p, profiles, absent)
	return append(options, odds{Class: none}), append(rows, last)
}

// unopposed is 1 if a single folder has notes, and falls quickly with more.
// Alone, a folder cannot tell its topic from its author's habits.
// The exception is a vault's only folder if it is no tool's, such as "Lessons":
// that is meant for whatever its author writes.
func (t *topics) unopposed(profiles []profile) float64 {
	if len(t.Folders) == 1 && !t.Famous[0] {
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

// describeWords fills in the features that one folder's notes give.
func (t *topics) describeWords(row []float64, p probe, folder *profile, unopposed float64) {
	likeness := 0.0
	for _, n := range folder.Notes {
		similarity := float64(p.similarities[n])
		likeness += similarity / folder.Length
		if t.Corrected[n] {
			row[nearCorrection] = max(row[nearCorrection], similarity-unrelated)
		}
	}
	// The first words in common say more than further ones.
	row[wordScore] = math.Asinh(5*folder.Boundary.score(p.similarities)) / 5
	row[wordCentroid] = math.Log1p(8*likeness) / 8
	words := row[wordScore] + row[wordCentroid]
	row[wordsOfMachine] = words * (1 - (folder.Vouched+1)/float64(len(folder.Notes)+1))
	row[wordsUnopposed] = words * unopposed
	row[folderSize], row[folderThin] = math.Log1p(folder.Vouched), thinness(folder.Vouched)
}

// describeName fills in the features that a folder's name and gloss give,
// in a text that names so many folders and tools in all.
func describeName(row []float64, m mention, folder *profile, famous bool, named int) {
	thin := thinness(folder.Vouched)
	row[namePart] = math.Log1p(float64(m.part))
	row[glossTerms] = math.Log1p(float64(m.gloss))
	if !m.named() {
		row[nameExpected] = math.Log((folder.Vouched - folder.Named + 1) / (folder.Vouched + 1))
		row[thinUnnamed], row[thinHostNamed] = when(!famous, thin), when(m.byLanguage, thin)
		return
	}
	row[nameInSubject] = float64(min(m.subject, 1))
	row[nameInProse] = math.Log1p(float64(m.prose))
	row[nameEarly] = float64(m.early)
	row[nameInCode] = math.Log1p(float64(m.code))
	row[nameOnFence] = float64(min(m.fence, 1))
	row[nameReliability] = math.Log((folder.Named + 1) / (folder.NamedElsewhere + 1))
	row[thinNamed] = thin * float64(min(1, m.subject+m.prose+m.code+m.fence))
	row[namePhrase], row[thinFrameworkNamed] = when(m.phrase, 1), when(m.byFramework, thin)
	row[thinFamousName], row[thinProperName] = when(famous, row[thinNamed]), when(m.proper, row[thinNamed])
	row[thinOpensSubject], row[thinInShortSubject] = thin*float64(m.opens), thin*float64(m.brevity)
	row[thinProperInSubject] = when(m.proper, thin*row[nameInSubject])
	row[thinInProse], row[thinEarly], row[thinOnFence] = thin*row[nameInProse], thin*row[nameEarly], thin*row[nameOnFence]
	row[thinRivalsNamed], row[thinOnlyTool] = thin*math.Log(float64(named)), when(famous && named == 1, thin)
}

func when(condition bool, value float64) float64 {
	if condition {
		return value
	}
	return 0
}

// countNamed counts the folders and the well-known tools that p names.
func (t *topics) countNamed(p probe, absent int) (named int) {
	for f, m := range p.mentions {
		if m.named() && (f != absent || t.Famous[f]) {
			named++
		}
	}
	return named
}

// describeNone fills in the features of fitting no folder.
func (t *topics) describeNone(row []float64, p probe, profiles []profile, absent int) {
	row[noneOfThese], row[noneAmongMany] = 1, t.crowding()
	for f, m := range p.mentions {
		if t.Famous[f] && (f >= len(t.Folders) || f == absent) {
			unusual := thinness(profiles[f].NamedElsewhere)
			row[strangerNamed] = max(row[strangerNamed], unusual*math.Log1p(float64(m.subject+m.prose+m.code+m.fence)))
			row[strangerEarly] = max(row[strangerEarly], unusual*float64(m.early))
			row[strangerOnFence] = max(row[strangerOnFence], unusual*float64(min(m.fence, 1)))
		}
	}
}

// nameFits returns by how many standard deviations each folder's name is
// closer to the embedding than the average yardstick.
func (t *topics) nameFits(embedding []float32) []float64 {
	if embedding == nil {
		return nil
	}
	var fits []float64
	for _, name := range slices.Concat(t.Space.Names, t.Space.Yardsticks) {
		fits = append(fits, dot(embedding, name))
	}
	mean, deviation := stat.PopMeanStdDev(fits[len(t.Folders):], nil)
	for f := range fits {
		fits[f] = (fits[f] - mean) / max(deviation, 1e-6)
	}
	return fits
}
