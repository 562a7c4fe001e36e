package classify

import "slices"

// The classes of scope.
const (
	reusable = iota
	projectEntry
)

var bothScopes = []odds{{Class: reusable}, {Class: projectEntry}}

// The features of projectEntry. Those of reusable are all 0.
const (
	scopeBase = iota
	verdictCues
	planningCues
	teachingCues
	holdsCode
	namesProject
	voiceScore
	scopeFeatures
)

var scopePrior = []belief{
	scopeBase:    {-1, 0.5},
	verdictCues:  {3, 0.5},
	planningCues: {1.4, 0.5},
	teachingCues: {-1.6, 0.5},
	holdsCode:    {-1, 0.5},
	namesProject: {1, 0.2},
	voiceScore:   {1, 0.3},
}

const (
	// minVoices is the fewest texts of each scope that the vault's own words are learnt from.
	minVoices = 5
	// maxImbalance bounds one scope's texts against the other's, or every drop would lean its way.
	maxImbalance = 3
)

// scopes is what the vault shows about lessons against project entries.
type scopes struct {
	Corpus     corpus
	Boundaries [2]boundary
	Fusion     fusion
}

// voice is a lesson or an entry as training keeps it for scope.
type voice struct {
	sample
	project string
	cues    []float64
}

// trainScopes fits scope on voices, with both scopes counting equally.
func trainScopes(voices []voice) *scopes {
	samples := make([]sample, len(voices))
	var members [2][]uint32
	for n, v := range voices {
		samples[n] = v.sample
		members[v.class] = append(members[v.class], uint32(n))
	}
	if min(len(members[reusable]), len(members[projectEntry])) < minVoices {
		return &scopes{Fusion: fuse(scopePrior, nil)}
	}
	s := &scopes{Corpus: newCorpus(vectorsOf(samples))}
	solver := newSolver(&s.Corpus, vectorsOf(samples), trustOf(samples))
	train := func(split split) (b [2]boundary) {
		lessons, entries := split.train(members[reusable]), split.train(members[projectEntry])
		if min(len(lessons), len(entries)) < minVoices {
			return b
		}
		lessons, entries = lessons[:min(len(lessons), maxImbalance*len(entries))], entries[:min(len(entries), maxImbalance*len(lessons))]
		return [2]boundary{solver.separate(lessons, entries), solver.separate(entries, lessons)}
	}
	s.Boundaries = train(split{})
	var exams []exam
	for _, split := range slices.Concat(noteFolds(samples), projectFolds(voices)) {
		boundaries := train(split)
		for _, test := range split.tests {
			v := voices[test.note]
			rows := scopeRows(v.cues, boundaries, s.Corpus.similarities(v.vector))
			exams = append(exams, exam{choice{rows, v.class, test.weight}, v.key, bothScopes})
		}
	}
	s.Fusion = fuse(scopePrior, balanced(exams))
	return s
}

// projectFolds holds out whole projects. Otherwise the words of the projects
// at hand would pass for the marks of a decision.
func projectFolds(voices []voice) []split {
	var projects []string
	var folds []split
	for n, v := range voices {
		if v.class != projectEntry {
			continue
		}
		if !slices.Contains(projects, v.project) {
			projects = append(projects, v.project)
		}
		k := slices.Index(projects, v.project) % foldCount
		if k == len(folds) {
			folds = append(folds, split{hidden: map[uint32]bool{}})
		}
		folds[k].hidden[uint32(n)] = true
		if v.origin == Person {
			folds[k].tests = append(folds[k].tests, test{note: uint32(n), weight: 1})
		}
	}
	return folds
}

// balanced gives both scopes the weight of the rarer one. What a vault holds
// of each says nothing about the mix among drops that name a project.
func balanced(exams []exam) []exam {
	var totals [2]float64
	for _, e := range exams {
		totals[e.chosen] += e.weight
	}
	for i, e := range exams {
		exams[i].weight *= min(totals[0], totals[1]) / totals[e.chosen]
	}
	return slices.DeleteFunc(exams, func(e exam) bool { return e.weight == 0 })
}

func scopeRows(cues []float64, b [2]boundary, similarities []float32) [][]float64 {
	row := slices.Clone(cues)
	row[voiceScore] = b[projectEntry].score(similarities) - b[reusable].score(similarities)
	return [][]float64{reusable: make([]float64, scopeFeatures), projectEntry: row}
}
