package evaluate_test

import (
	"context"
	"errors"
	"testing"

	"github.com/vaultd/vaultd/pkg/classify"
	"github.com/vaultd/vaultd/pkg/classify/classifytest"
	"github.com/vaultd/vaultd/pkg/evaluate"
)

func plan(each int) evaluate.Plan {
	topics := classifytest.New(1, 4)
	topics.Overlap = 0.5
	return evaluate.Plan{Folders: topics.Folders, Examples: topics.Notes(each), MaxWrong: 0.07, Progress: func(int, int) {}}
}

func TestEachOfAPersonsNotesIsTestedOnceAndNeverTrainedOnMeanwhile(t *testing.T) {
	p := plan(10)
	p.Examples[0].Origin, p.Examples[1].Origin = classify.Machine, classify.Reviewed
	tested := map[string]int{}
	for _, split := range evaluate.Folds(p.Folders, p.Examples, evaluate.FoldCount) {
		seen := map[string]bool{}
		for _, e := range split.Train {
			seen[e.Body] = true
		}
		for _, e := range split.Test {
			if tested[e.Body]++; seen[e.Body] || e.Origin != classify.Person || tested[e.Body] > 1 {
				t.Errorf("tested on %+v", e)
			}
		}
	}
	if len(tested) != len(p.Examples)-2 {
		t.Errorf("%d of %d were tested", len(tested), len(p.Examples))
	}
}

func TestReportShowsTheDialAndTheOverlappingFolders(t *testing.T) {
	p := plan(20)
	finished := false
	p.Progress = func(done, total int) { finished = done == total }
	r, err := p.Run(t.Context())
	if err != nil || !finished || r.Tested != 80 || r.Builtin != nil || len(r.Dials) != 6 {
		t.Fatalf("finished %v: %+v, %v", finished, r, err)
	}
	strict, lax := r.Dials[0].Filed, r.Dials[len(r.Dials)-1].Filed
	if strict.Share >= lax.Share || lax.Low >= lax.Share || lax.High < lax.Share {
		t.Errorf("strict %+v, lax %+v", strict, lax)
	}
	worst := r.Confused[0]
	if a, b := worst.Folder[len(worst.Folder)-1], worst.TakenFor[len(worst.TakenFor)-1]; a^b != 1 {
		t.Errorf("these are not the folders that overlap: %+v", worst)
	}
}

// listener is a model with no opinion that notes what it is shown.
type listener map[string]bool

func (l listener) Consult(_ context.Context, _ classify.Question, note classify.Input) (classify.Opinion, error) {
	l[note.Body] = true
	return classify.Opinion{}, nil
}

func TestASampleBoundsWhatTheModelReads(t *testing.T) {
	p, shown := plan(15), listener{}
	p.Evidence = evaluate.Evidence{Advisor: shown, Skip: 0.7}
	r, err := p.Run(t.Context())
	if err != nil || len(shown) == 0 || len(shown) > r.Tested || r.Tested > 30 || r.Builtin.Filed.Of != r.Tested {
		t.Errorf("the model read %d notes: %+v, %v", len(shown), r, err)
	}
}

func TestTooFewNotes(t *testing.T) {
	if _, err := plan(1).Run(t.Context()); !errors.Is(err, evaluate.ErrTooFew) {
		t.Errorf("got %v", err)
	}
}
