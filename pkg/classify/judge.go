package classify

import (
	"math"

	"github.com/vaultd/vaultd/pkg/terms"
)

const (
	// optionCount is how many destinations a Judgement offers.
	optionCount = 5
	// minSubstance is the fewest telling words on which a drop is ever filed.
	minSubstance = 4
	// The notes on which the model's opinion is gathered.
	topicSample, scopeSample = 500, 80
)

// Consult puts a question about the drop at hand to the language model.
type Consult func(Question) (Opinion, error)

// Judge is a Classifier calibrated for one setting of the dial. It is safe for
// concurrent use.
type Judge struct {
	*Classifier
	text, meaning, scope panel
}

// Calibrate weighs the model by its opinions so far, and sets thresholds at
// which no more than the share dial of unattended filings should be wrong.
func (c *Classifier) Calibrate(dial float64, opinions Opinions) *Judge {
	wariness, sparse := c.Topics.wariness(), c.Topics.sparse()
	j := &Judge{
		Classifier: c,
		text:       panel{fusion: c.Topics.Text, ask: c.askTopic, hear: c.hearTopic, wariness: wariness, sparse: sparse},
		meaning:    panel{fusion: c.Topics.Meaning, ask: c.askTopic, hear: c.hearTopic, wariness: wariness, sparse: sparse},
		scope:      panel{fusion: c.Scopes.Fusion, ask: askScope, hear: hearScope, wariness: 1},
	}
	j.text.calibrate(topicOpinionPrior, dial, opinions)
	j.meaning.calibrate(topicOpinionPrior, dial, opinions)
	j.scope.calibrate(scopeOpinionPrior, dial, opinions)
	return j
}

func thinness(notes float64) float64 { return 1 / math.Sqrt(1+notes) }

// Decide judges a drop. The embedding and consult may each be nil; the only
// errors are those of consult.
func (j *Judge) Decide(in Input, embedding []float32, consult Consult) (Judgement, error) {
	var stemmer terms.Stemmer
	var verdict Judgement
	text := parse(in)
	substantial := text.substance() >= minSubstance
	if !substantial {
		consult = nil
	}
	if in.Project != "" {
		r, sure, err := j.scope.decide(in.Key(), j.rankScopes(text, in.Project, &stemmer), consult)
		if err != nil {
			return Judgement{}, err
		}
		verdict.ProjectScope, verdict.ScopeSure = r.of(projectEntry), sure && substantial
		if sure && r.best().Class == projectEntry {
			consult = nil // a log entry needs no folder
		}
	}
	panel, vaults := j.rankFolders(text, embedding, &stemmer)
	r, sure, err := panel.decide(in.Key(), vaults, consult)
	if err != nil {
		return Judgement{}, err
	}
	verdict.None, verdict.Sure = r.of(none), sure && substantial
	for _, o := range r.classes()[:min(len(r)-1, optionCount)] {
		verdict.Folders = append(verdict.Folders, Option{j.Topics.Folders[o.Class].Path, o.Probability})
	}
	if substantial && !sure && verdict.None > r.best().Probability/2 {
		verdict.NewFolder = j.suggest(in, &stemmer)
	}
	return verdict, nil
}

func (j *Judge) rankFolders(text text, embedding []float32, stemmer *terms.Stemmer) (*panel, ranking) {
	t, panel := j.Topics, &j.text
	p := t.probe(text, j.names, stemmer)
	if t.Space.holds(embedding) {
		p.embedding, p.centred, panel = embedding, t.Space.centred(embedding), &j.meaning
	}
	folders, rows := t.candidates(p, t.Profiles, none)
	return panel, rank(folders, probabilities(panel.Weights, rows))
}

func (j *Judge) rankScopes(text text, project string, stemmer *terms.Stemmer) ranking {
	s := j.Scopes
	similarities := s.Corpus.similarities(s.Corpus.vector(text.voiceTerms(stemmer).sorted(), 1))
	rows := scopeRows(cues(text, project), s.Boundaries, similarities)
	return rank(bothScopes, probabilities(s.Fusion.Weights, rows))
}

// topic returns the panel that judges a drop for which all evidence is at hand.
func (j *Judge) topic() *panel {
	if j.Embedded() {
		return &j.meaning
	}
	return &j.text
}

// Wanted returns the questions about the vault's own notes whose answers would
// tell how far the model can be trusted. They are a few hundred at most.
func (j *Judge) Wanted(opinions Opinions) []Question {
	return append(j.topic().wanted(topicSample, opinions), j.scope.wanted(scopeSample, opinions)...)
}

// Summary describes a calibration.
type Summary struct {
	// Notes were trained on, and Trials is how many held-out cases calibrated.
	Notes  int `json:"notes"`
	Trials int `json:"trials"`
	// Threshold is the least probability at which a drop is filed unattended.
	// Above 1, the vault's folders cannot be told apart well enough for any.
	Threshold      float64 `json:"threshold"`
	ScopeThreshold float64 `json:"scope_threshold"`
	Embeddings     bool    `json:"embeddings"`
	// ModelTrials is how many of the trials the model has answered.
	ModelTrials int `json:"model_trials"`
	// ModelWeight is that of the model's log-odds for a folder of average
	// size, where the vault's own count 1.
	ModelWeight float64 `json:"model_weight"`
	// ModelUseless is set if its answers added nothing, so it is not asked.
	ModelUseless bool `json:"model_useless"`
}

// Summary describes j as it judges with a model, or without.
func (j *Judge) Summary(withModel bool) Summary {
	p := j.topic()
	s := Summary{Notes: j.Topics.Corpus.Size, Trials: len(p.Trials), Threshold: p.alone, ScopeThreshold: j.scope.alone, Embeddings: j.Embedded()}
	if !withModel {
		return s
	}
	s.Threshold, s.ScopeThreshold = p.advised, j.scope.advised
	s.ModelTrials, s.ModelUseless = p.answered, p.revision == nil
	if !s.ModelUseless {
		s.ModelWeight = p.revision[modelOdds] + p.revision[modelOddsIfThin]*thinness(float64(s.Notes/max(len(j.Topics.Folders), 1)))
	}
	return s
}
