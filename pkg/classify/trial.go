package classify

import (
	"cmp"
	"slices"
)

// exam is a held-out note with the features of its options.
type exam struct {
	choice
	key     string
	classes []odds
}

// odds is a class, or none, and its probability.
type odds struct {
	Class       int
	Probability float64
	// Thin says how little the vault knows of the class, from 0 to 1.
	Thin float64
}

// ranking lists a text's options, likeliest first.
type ranking []odds

// rank returns the options with those probabilities, sorted.
func rank(options []odds, p []float64) ranking {
	r := slices.Clone(options)
	for i := range r {
		r[i].Probability = p[i]
	}
	slices.SortStableFunc(r, func(a, b odds) int { return cmp.Compare(b.Probability, a.Probability) })
	return r
}

// classes returns r without none.
func (r ranking) classes() ranking {
	return slices.DeleteFunc(slices.Clone(r), func(o odds) bool { return o.Class == none })
}

// best returns the likeliest class, or none with no probability if there is no other.
func (r ranking) best() odds {
	for _, o := range r {
		if o.Class != none {
			return o
		}
	}
	return odds{Class: none}
}

// of returns the probability of a class.
func (r ranking) of(class int) float64 {
	for _, o := range r {
		if o.Class == class {
			return o.Probability
		}
	}
	return 0
}

// trial is how the vault's evidence ranked a held-out note. Trials are kept,
// so that a new dial or new opinions of the model need no new training.
type trial struct {
	Key     string
	Ranking ranking
	Truth   int
	Weight  float64
}

func (t trial) outcome(r ranking) outcome {
	best := r.best()
	return outcome{confidence: best.Probability, weight: t.Weight, wrong: best.Class != t.Truth}
}

// fuse fits the weights to the exams, and records how they then fare.
func fuse(prior []belief, exams []exam) fusion {
	choices := make([]choice, len(exams))
	for i, e := range exams {
		choices[i] = e.choice
	}
	f := fusion{Weights: fit(prior, choices)}
	for i, p := range withoutEach(prior, f.Weights, choices) {
		e := exams[i]
		f.Trials = append(f.Trials, trial{e.key, rank(e.classes, p), e.classes[e.chosen].Class, e.weight})
	}
	return f
}
