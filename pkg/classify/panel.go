package classify

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// The features with which the model's opinion revises the vault's ranking.
const (
	vaultOdds = iota
	modelOdds
	modelOddsIfThin
	modelHabit // the answer is what it gave for other notes of the class
	modelOnNone
	// modelBias shifts none, or reusable, against the other options.
	modelBias
	opinionFeatures
)

var (
	topicOpinionPrior = []belief{
		vaultOdds: {0.9, 0.1}, modelOdds: {0.15, 0.3}, modelOddsIfThin: {0.35, 0.3}, modelHabit: {1.5, 1}, modelOnNone: {1, 0.7}, modelBias: {-0.8, 0.5},
	}
	scopeOpinionPrior = []belief{
		vaultOdds: {1, 0.1}, modelOdds: {0.3, 0.3}, modelOddsIfThin: {0, 1}, modelHabit: {0, 0.5}, modelOnNone: {0, 1}, modelBias: {0, 0.5},
	}
)

const (
	// settled is the probability above which the model is not asked.
	settled = 0.97
	// faintShare keeps an option that the model ignores from being ruled out,
	// and neutralShare is the probability that speaks neither for nor against.
	faintShare, neutralShare = 0.003, 0.1
	// minOpinions is how many answers it takes to find a model useless, which
	// it is if they explain less than minGain of the log-likelihood.
	minOpinions, minGain = 60, 3.0
)

// panel turns the vault's ranking, and the model's opinion if there is one,
// into a verdict. There is one for each kind of question and of evidence.
type panel struct {
	fusion
	ask func(about string, r ranking) Question
	// hear returns an opinion's probability for each option in r.
	hear func(r ranking, opinion Opinion) []float64
	// wariness is passed to threshold.
	wariness float64
	// sparse is set if most classes have no notes for the trials to speak for.
	sparse bool

	// revision weighs an opinion. It is nil if the model has proved useless.
	revision []float64
	habits   *habits
	answered int
	// alone and advised are the thresholds without and with the model.
	alone, advised float64
}

// calibrate fits the model's weight on the trials that have an opinion, and
// sets the thresholds. Trials without one count as the vault alone ranked them.
func (p *panel) calibrate(prior []belief, dial float64, opinions Opinions) {
	answers := map[int]Opinion{}
	for i, t := range p.Trials {
		if !doubtful(t.Ranking) || len(opinions) == 0 {
			continue
		}
		if opinion, ok := opinions.Find(p.ask(t.Key, t.Ranking)); ok {
			answers[i] = opinion
		}
	}
	learnt := p.learnHabits(answers)
	var choices, mute []choice
	heard := map[int]choice{}
	for _, i := range slices.Sorted(maps.Keys(answers)) {
		t := p.Trials[i]
		var typical map[int]float64
		if n, ok := learnt[t.Key]; ok {
			typical = p.habits.without(n)
		} else {
			typical = p.habits.of(answers[i])
		}
		chosen := slices.IndexFunc(t.Ranking, func(o odds) bool { return o.Class == t.Truth })
		heard[i] = choice{p.rows(t.Ranking, answers[i], typical), chosen, t.Weight}
		choices, mute = append(choices, heard[i]), append(mute, choice{p.rows(t.Ranking, nil, nil), chosen, t.Weight})
	}
	p.answered, p.revision = len(choices), fit(prior, choices)
	if len(choices) >= minOpinions && useless(prior, choices, mute) {
		p.revision, heard = nil, nil
	}
	alone, advised := make([]outcome, len(p.Trials)), make([]outcome, len(p.Trials))
	for i, t := range p.Trials {
		alone[i], advised[i] = t.outcome(t.Ranking), t.outcome(t.Ranking)
		if c, ok := heard[i]; ok {
			advised[i] = t.outcome(p.revise(t.Ranking, c.options))
		}
	}
	p.alone, p.advised = threshold(alone, dial, p.wariness), threshold(advised, dial, p.wariness)
	if p.sparse {
		untried := threshold(nil, dial, p.wariness)
		p.alone, p.advised = max(p.alone, untried), max(p.advised, untried)
	}
}

// learnHabits learns from one answer about each note whose class was on offer,
// and returns the notes' numbers by key. The answers are by trial.
func (p *panel) learnHabits(answers map[int]Opinion) map[string]int {
	numbers := map[string]int{}
	var opinions []Opinion
	var classes []int
	for i, t := range p.Trials {
		_, seen := numbers[t.Key]
		if opinion, ok := answers[i]; ok && !seen && t.Truth != none && len(numbers) < topicSample {
			numbers[t.Key] = len(numbers)
			opinions, classes = append(opinions, opinion), append(classes, t.Truth)
		}
	}
	p.habits = newHabits(opinions, classes)
	return numbers
}

// useless reports whether the choices are explained as well when the model
// says nothing, as in mute.
func useless(prior []belief, choices, mute []choice) bool {
	return heldOutSurprise(prior, mute)-heldOutSurprise(prior, choices) < minGain
}

func doubtful(r ranking) bool {
	best := r.best()
	return best.Class != none && best.Probability < settled
}

func (p *panel) rows(r ranking, opinion Opinion, typical map[int]float64) [][]float64 {
	rows, shares := make([][]float64, len(r)), p.hear(r, opinion)
	for i, o := range r {
		rows[i] = make([]float64, opinionFeatures)
		rows[i][vaultOdds] = math.Log(o.Probability + math.SmallestNonzeroFloat64)
		if o.Class == fallback(r) {
			rows[i][modelBias] = 1
		}
		if o.Class == none {
			rows[i][modelOnNone] = shares[i]
			continue
		}
		rows[i][modelOdds] = math.Log((shares[i] + faintShare) / neutralShare)
		rows[i][modelOddsIfThin] = rows[i][modelOdds] * o.Thin
		rows[i][modelHabit] = typical[o.Class] * (1 - o.Thin)
	}
	return rows
}

// fallback is the class that modelBias shifts: none if that is an option, else reusable.
func fallback(r ranking) int {
	return slices.MinFunc(r, func(a, b odds) int { return cmp.Compare(a.Class, b.Class) }).Class
}

func (p *panel) revise(r ranking, rows [][]float64) ranking {
	return rank(r, probabilities(p.revision, rows))
}

// decide returns the final ranking and whether its best class passes the
// threshold. It consults the model only if that could change the outcome.
func (p *panel) decide(about string, r ranking, consult Consult) (ranking, bool, error) {
	if consult == nil || p.revision == nil {
		return r, r.best().Probability >= p.alone, nil
	}
	if doubtful(r) {
		q := p.ask(about, r)
		opinion, err := consult(q)
		if err != nil {
			return nil, false, err
		}
		r = p.revise(r, p.rows(r, opinion, p.habits.of(opinion)))
	}
	return r, r.best().Probability >= p.advised, nil
}

// wanted returns the unanswered questions about a sample of so many doubtful
// notes. The sample goes by key, so it changes little as the vault grows.
func (p *panel) wanted(notes int, opinions Opinions) []Question {
	trials := slices.DeleteFunc(slices.Clone(p.Trials), func(t trial) bool { return !doubtful(t.Ranking) })
	slices.SortStableFunc(trials, func(a, b trial) int { return cmp.Compare(a.Key, b.Key) })
	var questions []Question
	for i, t := range trials {
		if i == 0 || t.Key != trials[i-1].Key {
			if notes--; notes < 0 {
				break
			}
		}
		q := p.ask(t.Key, t.Ranking)
		if _, ok := opinions.Find(q); !ok {
			questions = append(questions, q)
		}
	}
	return questions
}
