package learn

import (
	"context"
	"errors"

	"github.com/vaultd/vaultd/pkg/classify"
	"github.com/vaultd/vaultd/pkg/llm"
)

// answersPerWeighing keeps calibrating from taking longer than a fast model's answers.
const answersPerWeighing = 10

// gathering is the idle work that is left for one classifier and one model.
type gathering struct {
	classifier *classify.Classifier
	advisor    *Advisor
	questions  []classify.Question
	planned    int
	notes      map[string]classify.Input
}

// Gathered counts the questions that Gather has asked, out of those it planned.
func (l *Learner) Gathered() (done, total int) {
	return l.gathering.planned - len(l.gathering.questions), l.gathering.planned
}

// Gather does one step of idle work and reports whether more is waiting. It
// learns what Refresh put off, or else asks the model about one of the notes.
func (l *Learner) Gather(ctx context.Context) (more bool, err error) {
	if l.behind.Load() {
		return true, l.update(ctx, (*census).due, nil)
	}
	if !l.options.Model.Judges() {
		return false, nil
	}
	if err := l.plan(ctx); err != nil {
		return false, err
	}
	g := &l.gathering
	if len(g.questions) == 0 {
		return false, nil
	}
	q := g.questions[0]
	if note, exists := g.notes[q.About]; exists {
		// A note that the model fumbles is left out of the sample.
		if _, err := g.advisor.Consult(ctx, q, note); err != nil && !errors.Is(err, llm.ErrBadReply) {
			return false, err
		}
	}
	g.questions = g.questions[1:]
	if len(g.questions) == 0 {
		g.notes = nil
	}
	if len(g.questions)%answersPerWeighing != 0 {
		return true, nil
	}
	return len(g.questions) > 0, l.publish(nil, g.advisor.identity)
}

// plan lists the questions afresh if the classifier or the model has changed.
func (l *Learner) plan(ctx context.Context) error {
	current := l.current.Load()
	model, err := l.options.Model.Identity(ctx)
	if err != nil || l.gathering.classifier == current.Classifier && l.gathering.advisor.identity == model {
		return err
	}
	g := gathering{classifier: current.Classifier, notes: map[string]classify.Input{}}
	if g.advisor, err = NewAdvisor(ctx, l.options.Model, l.options.Config.CacheDir()); err != nil {
		return err
	}
	g.questions = current.judge.Wanted(g.advisor.opinions)
	if g.planned = len(g.questions); g.planned > 0 {
		wanted := map[string]bool{}
		for _, q := range g.questions {
			wanted[q.About] = true
		}
		c, err := l.options.takeCensus(ctx, current.Placements)
		if err != nil {
			return err
		}
		err = l.options.read(ctx, c, func(e classify.Example) {
			if key := e.Input().Key(); wanted[key] {
				g.notes[key] = e.Input()
			}
		})
		if err != nil {
			return err
		}
	}
	l.gathering = g
	return l.publish(nil, g.advisor.identity)
}
