package drain

import (
	"context"
	"maps"

	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/journal"
)

// verdicts are those of the journal that still hold.
type verdicts struct {
	pairs map[journal.PairKey]journal.Pair
	// byDrops holds the final verdicts on filed notes, by their drops' ids. It
	// knows a pair again after a move that the index never saw.
	byDrops map[journal.PairKey]bool
	// ties counts each note's links, made or proposed.
	ties map[string]int
	// lapsed are the verdicts on a note that has since changed or gone.
	lapsed []journal.Pair
}

func keyOf(p journal.Pair) journal.PairKey { return journal.KeyOf(p.A.Path, p.B.Path) }

// isFinal reports whether a verdict outlasts changes to its notes. Because
// Linked does, a link that a person removes never comes back.
func isFinal(v journal.Verdict) bool {
	return v == journal.Linked || v == journal.Declined || v == journal.Unlinked
}

func (v *verdicts) add(p journal.Pair) {
	v.pairs[keyOf(p)] = p
	if isFinal(p.Verdict) && p.A.DropID != "" && p.B.DropID != "" {
		v.byDrops[journal.KeyOf(p.A.DropID, p.B.DropID)] = true
	}
	if p.Verdict == journal.Linked || p.Verdict == journal.Proposed {
		v.ties[p.A.Path]++
		v.ties[p.B.Path]++
	}
}

// isOpen reports whether two notes have no verdict yet, and room for a link.
func (v *verdicts) isOpen(a, b index.Note) bool {
	_, settled := v.pairs[journal.KeyOf(a.Path, b.Path)]
	return !settled && !v.byDrops[journal.KeyOf(a.DropID, b.DropID)] && max(v.ties[a.Path], v.ties[b.Path]) < MaxLinks
}

func (l Links) verdicts(ctx context.Context) (*verdicts, error) {
	var recorded map[journal.PairKey]journal.Pair
	err := l.Ledger.View(func(j *journal.Journal) error {
		recorded = maps.Clone(j.State.Pairs)
		return nil
	})
	v := &verdicts{pairs: map[journal.PairKey]journal.Pair{}, byDrops: map[journal.PairKey]bool{}, ties: map[string]int{}}
	if err != nil || len(recorded) == 0 {
		return v, err
	}
	notes, err := l.Index.List(ctx)
	if err != nil {
		return nil, err
	}
	hashes := make(map[string]string, len(notes))
	for _, note := range notes {
		hashes[note.Path] = note.Hash
	}
	for _, p := range recorded {
		if isFinal(p.Verdict) || hashes[p.A.Path] == p.A.Hash && hashes[p.B.Path] == p.B.Hash {
			v.add(p)
		} else {
			v.lapsed = append(v.lapsed, p)
		}
	}
	return v, nil
}
