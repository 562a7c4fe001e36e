package evaluate

import (
	"context"
	"errors"
	"slices"

	"github.com/vaultd/vaultd/pkg/classify"
)

const (
	// FoldCount is how many splits a cross-validation pools.
	FoldCount = 5
	// enoughResults ends it early in a large vault.
	enoughResults  = 2000
	confusionCount = 8
)

// ErrTooFew means that the vault has too few notes to hold any out.
var ErrTooFew = errors.New("too few notes to measure on: it takes 5 that a person placed, as vaultd's own filings would only flatter it; add notes to the lesson folders")

// Report is how well a vault's own notes are filed.
type Report struct {
	// Notes were learnt from, and Tested of them were also held out and judged.
	Notes   int `json:"notes"`
	Tested  int `json:"tested"`
	Folders int `json:"folders"`
	// MaxWrong is the dial in force, which is one of Dials.
	MaxWrong float64   `json:"max_wrong"`
	Dials    []Setting `json:"dials"`
	// Builtin is the result on the same notes without models, if any took part.
	Builtin  *Tally      `json:"builtin"`
	Confused []Confusion `json:"confused"`
}

// Setting is the result at one setting of the dial.
type Setting struct {
	MaxWrong float64 `json:"max_wrong"`
	Tally
}

// Plan is a cross-validation of a vault.
type Plan struct {
	Folders    []classify.Folder
	Yardsticks [][]float32
	Examples   []classify.Example
	MaxWrong   float64
	Evidence   Evidence
	// Progress follows the splits learnt and the notes judged or shown to the model.
	Progress func(done, total int)
}

// Sample confines the plan to about so many test notes.
func (p *Plan) Sample(notes int) {
	testable := 0
	for _, e := range p.Examples {
		if e.Origin == classify.Person {
			testable++
		}
	}
	p.Evidence.Skip = 1 - float64(notes)/float64(max(testable, notes))
}

// Run cross-validates at several settings of the dial.
func (p Plan) Run(ctx context.Context) (Report, error) {
	splits := Folds(p.Folders, p.Examples, FoldCount)
	if len(splits) < FoldCount {
		return Report{}, ErrTooFew
	}
	dials := slices.Compact(slices.Sorted(slices.Values([]float64{0.01, 0.02, 0.05, 0.1, 0.2, p.MaxWrong})))
	splits, testable := p.enough(splits)
	done, total := 0, len(splits)+len(testable)
	p.Evidence.visit = func(key string) {
		if testable[key] {
			delete(testable, key)
			done++
			p.Progress(done, total)
		}
	}
	pooled := make([][]Result, len(dials))
	var builtin []Result
	for _, split := range splits {
		trained, err := split.Learn(ctx, p.Yardsticks)
		if err != nil {
			return Report{}, err
		}
		done++
		p.Progress(done, total)
		for i, dial := range dials {
			results, err := trained.Try(ctx, dial, p.Evidence)
			if err != nil {
				return Report{}, err
			}
			pooled[i] = append(pooled[i], results...)
		}
		results, err := trained.Try(ctx, p.MaxWrong, Evidence{Skip: p.Evidence.Skip})
		if err != nil {
			return Report{}, err
		}
		builtin = append(builtin, results...)
	}

	inForce := pooled[slices.Index(dials, p.MaxWrong)]
	r := Report{Notes: len(p.Examples), Tested: len(inForce), Folders: len(p.Folders), MaxWrong: p.MaxWrong, Confused: confusions(inForce, confusionCount)}
	for i, dial := range dials {
		r.Dials = append(r.Dials, Setting{dial, Filing(pooled[i])})
	}
	if p.Evidence.Advisor != nil || p.Evidence.Embeddings {
		r.Builtin = new(Filing(builtin))
	}
	return r, nil
}

// enough returns as many splits as are worth running, and the keys of their test notes.
func (p Plan) enough(splits []Split) ([]Split, map[string]bool) {
	keys := map[string]bool{}
	for k, split := range splits {
		if len(keys) >= enoughResults {
			return splits[:k], keys
		}
		for _, note := range split.Test {
			if key := note.Input().Key(); p.Evidence.covers(key) {
				keys[key] = true
			}
		}
	}
	return splits, keys
}
