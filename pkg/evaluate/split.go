// Package evaluate measures filing on notes whose place is known. Each test
// note is judged by a classifier that has never seen it, and that set its own
// threshold before seeing it, just as the daemon's does.
package evaluate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/vaultd/vaultd/pkg/classify"
	"github.com/vaultd/vaultd/pkg/llm"
)

// Split is a vault and the drops that it is tested with. A test note whose
// folder is not among Folders fits none.
type Split struct {
	Folders     []classify.Folder
	Train, Test []classify.Example
}

// Folds deals the notes that a person placed into so many splits, each folder's
// evenly. Any other note always trains.
func Folds(folders []classify.Folder, examples []classify.Example, count int) []Split {
	keys := make([]string, len(examples))
	order := make([]int, len(examples))
	for i, e := range examples {
		keys[i], order[i] = e.Input().Key(), i
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(examples[a].Folder, examples[b].Folder), cmp.Compare(keys[a], keys[b]))
	})
	fold, dealt := make([]int, len(examples)), 0
	for _, i := range order {
		fold[i] = -1
		if examples[i].Origin == classify.Person {
			fold[i], dealt = dealt%count, dealt+1
		}
	}
	splits := make([]Split, min(count, dealt))
	for k := range splits {
		splits[k].Folders = folders
		for i, e := range examples {
			if fold[i] == k {
				splits[k].Test = append(splits[k].Test, e)
			} else {
				splits[k].Train = append(splits[k].Train, e)
			}
		}
	}
	return splits
}

// Advisor answers a question about a note. A *learn.Advisor is one.
type Advisor interface {
	Consult(ctx context.Context, q classify.Question, note classify.Input) (classify.Opinion, error)
}

// Evidence says what a trial may use besides the vault's words. The zero value is builtin.
type Evidence struct {
	Embeddings bool
	// Advisor is the language model, or nil.
	Advisor Advisor
	// Fresh leaves the model uncalibrated, as it is just after installing.
	Fresh bool
	// Skip is the share of the notes, picked by content, that is left out of the
	// test and of the model's calibration, to bound the model's work.
	Skip float64

	visit func(key string)
}

func (e Evidence) visited(key string) {
	if e.visit != nil {
		e.visit(key)
	}
}

// covers relies on keys being uniformly spread hexadecimal numbers.
func (e Evidence) covers(key string) bool {
	return key < fmt.Sprintf("%04xg", int((1-e.Skip)*0xffff))
}

// Result is a test note and how it was judged.
type Result struct {
	Note classify.Example
	classify.Judgement
}

// Trained is a split with its classifier.
type Trained struct {
	Split
	classifier *classify.Classifier
}

// Learn trains on the split's vault. The yardsticks are nil without embeddings.
func (s Split) Learn(ctx context.Context, yardsticks [][]float32) (Trained, error) {
	trainer := classify.NewTrainer(s.Folders, yardsticks)
	for _, e := range s.Train {
		trainer.Add(e)
	}
	classifier, err := trainer.Train(ctx, func(int, int) {})
	return Trained{s, classifier}, err
}

// Try judges the test notes at one setting of the dial.
func (t Trained) Try(ctx context.Context, dial float64, evidence Evidence) ([]Result, error) {
	opinions, err := t.gather(ctx, dial, evidence)
	if err != nil {
		return nil, err
	}
	judge := t.classifier.Calibrate(dial, opinions)
	var results []Result
	for _, note := range t.Test {
		key := note.Input().Key()
		if !evidence.covers(key) {
			continue
		}
		var embedding []float32
		if evidence.Embeddings {
			embedding = note.Embedding
		}
		var consult classify.Consult
		if evidence.Advisor != nil {
			consult = func(q classify.Question) (classify.Opinion, error) {
				return evidence.Advisor.Consult(ctx, q, note.Input())
			}
		}
		// A drop that the model keeps fumbling is parked: the zero Judgement.
		judgement, err := judge.Decide(note.Input(), embedding, consult)
		if err != nil && !errors.Is(err, llm.ErrBadReply) {
			return nil, err
		}
		results = append(results, Result{note, judgement})
		evidence.visited(key)
	}
	return results, ctx.Err()
}

// gather asks about the training notes what the idle daemon would.
func (t Trained) gather(ctx context.Context, dial float64, evidence Evidence) (classify.Opinions, error) {
	opinions := classify.Opinions{}
	if evidence.Advisor == nil || evidence.Fresh {
		return opinions, nil
	}
	notes := map[string]classify.Input{}
	for _, e := range t.Train {
		notes[e.Input().Key()] = e.Input()
	}
	for _, q := range t.classifier.Calibrate(dial, nil).Wanted(nil) {
		if !evidence.covers(q.About) {
			continue
		}
		opinion, err := evidence.Advisor.Consult(ctx, q, notes[q.About])
		if err != nil && !errors.Is(err, llm.ErrBadReply) {
			return nil, err
		}
		opinions.Record(q, opinion)
		evidence.visited(q.About)
	}
	return opinions, nil
}
