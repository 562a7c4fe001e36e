package classify

import (
	"context"
	"slices"
)

// topics is what the vault shows about where lessons go.
type topics struct {
	Folders []Folder
	Corpus  corpus
	Space   *space
	// Profiles and Famous have the folders, then the other well-known names.
	Profiles []profile
	Famous   []bool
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
func trainTopics(ctx context.Context, folders []Folder, yardsticks [][]float32, names names, lessons []lesson, progress func(done, total int)) (*topics, error) {
	samples, embeddings := make([]sample, len(lessons)), make([][]float32, len(lessons))
	t := &topics{Folders: slices.Clone(folders), Famous: names.famous, Corrected: make([]bool, len(lessons))}
	for n, l := range lessons {
		samples[n], embeddings[n], t.Corrected[n] = l.sample, l.embedding, l.origin == Reviewed
	}
	for f := range t.Folders {
		t.Folders[f].Embedding = nil
	}
	t.Corpus, t.Space = newCorpus(vectorsOf(samples)), newSpace(folders, yardsticks, embeddings)

	splits, profiler := topicSplits(samples, len(folders)), newProfiler(ctx, t, lessons, samples)
	var text, meaning []exam
	for s, split := range splits {
		progress(s, len(splits)+1)
		profiles := profiler.profiles(ctx, split)
		for _, test := range split.tests {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			l := lessons[test.note]
			p := probe{similarities: t.Corpus.similarities(l.vector), mentions: l.mentions}
			text = append(text, t.examine(p, profiles, l, test))
			if t.Space.holds(l.embedding) {
				p.embedding, p.centred = l.embedding, t.Space.Notes[test.note]
				meaning = append(meaning, t.examine(p, profiles, l, test))
			}
		}
	}
	t.Profiles = profiler.profiles(ctx, split{})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	defer progress(1, 1)
	t.Text, t.Meaning = fuse(t.prior(false), text), fuse(t.prior(true), meaning)
	return t, nil
}

func (t *topics) prior(embedded bool) []belief {
	prior := folderPrior(embedded)
	if t.sparse() {
		const firmness = 5
		for i := range prior {
			prior[i].spread /= firmness
		}
	}
	return prior
}

// sparse reports whether most folders are empty. Trials on the others then say
// little of the drops to come, and the built-in weights and threshold hold firm.
func (t *topics) sparse() bool { return 2*filled(t.Profiles) < len(t.Folders) }

// wariness says how much more often than they state the built-in weights may be
// wrong here. Many folders overlap. And where few are named after well-known
// tools, a drop that names one may belong anywhere.
func (t *topics) wariness() float64 {
	unknown := float64(count(t.Famous[:len(t.Folders)], false)) / float64(max(len(t.Folders), 1))
	thin := 0.0
	for f := range t.Folders {
		thin += thinness(t.Profiles[f].Vouched) / float64(len(t.Folders))
	}
	const always, ifCrowded, ifUnknown = 1.1, 1.0 / 3, 2.5
	return 1 + thin*(always+ifCrowded*t.crowding()+ifUnknown*unknown*unknown)
}

// examine poses a held-out lesson as if it were a drop.
func (t *topics) examine(p probe, profiles []profile, l lesson, test test) exam {
	absent := none
	if test.misfit {
		absent = l.class
	}
	folders, rows := t.candidates(p, profiles, absent)
	chosen := slices.IndexFunc(folders, func(o odds) bool { return o.Class == l.class })
	if chosen < 0 {
		chosen = len(folders) - 1
	}
	return exam{choice{rows, chosen, test.weight}, l.key, folders}
}
