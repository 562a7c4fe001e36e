package journal

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/vaultd/vaultd/pkg/vault"
)

// State is what the records add up to. It holds no drop's text, only where to find it.
type State struct {
	Drops Drops
	Standing
}

// Standing is the part of a State that a checkpoint saves as it is.
type Standing struct {
	// Changes are the link and repair records that still stand, by id.
	Changes map[string]Change
	Pairs   map[PairKey]Pair
	// Waiting holds the drops that were claimed and put back, by id.
	Waiting map[string]Waiting
	// Leftovers is, by note, the scaffolding of undone edits that other text needed.
	Leftovers map[string][]vault.Edit
	Totals    Totals
	// Review holds the ids of the drops that wait for a person.
	Review map[string]bool
}

// Change is an edit of the vault that no drop caused.
type Change struct {
	At    Position
	Unix  int64
	Sides []Side
}

func newState() *State {
	return &State{newDrops(packed{}), Standing{
		Changes: map[string]Change{}, Pairs: map[PairKey]Pair{}, Waiting: map[string]Waiting{},
		Leftovers: map[string][]vault.Edit{}, Review: map[string]bool{},
	}}
}

// FirstCopy returns the id of the filed or parked drop with that fingerprint.
func (s *State) FirstCopy(fingerprint string) (id string, found bool) {
	return s.Drops.newestCopy(fingerprint)
}

// InReview lists, oldest first, the ids of the drops that wait for a person.
func (s *State) InReview() []string { return slices.Sorted(maps.Keys(s.Review)) }

// Unsettled yields, in no order, the drops that wait for a person.
func (s *State) Unsettled() iter.Seq2[string, *Drop] {
	return func(yield func(string, *Drop) bool) {
		for id := range s.Review {
			if !yield(id, s.Drops.Get(id)) {
				return
			}
		}
	}
}

func (s *State) apply(record *Record, at Position) {
	for _, fate := range record.Fates {
		s.settle(fate, record, at)
	}
	for _, move := range record.Moves {
		s.move(move)
	}
	if record.Waiting != nil {
		s.Waiting[record.ID] = *record.Waiting
	}
	for _, id := range record.Undoes {
		delete(s.Changes, id)
	}
	for path, leftovers := range record.Leftovers {
		if s.Leftovers[path] = leftovers; len(leftovers) == 0 {
			delete(s.Leftovers, path)
		}
	}
	change := Change{At: at, Unix: record.Time.Unix()}
	for _, pair := range record.Pairs {
		key := KeyOf(pair.A.Path, pair.B.Path)
		pair.ID = cmp.Or(pair.ID, record.ID)
		if s.Pairs[key] = pair; pair.Verdict == Withdrawn {
			delete(s.Pairs, key)
		}
		change.Sides = append(change.Sides, Side{Path: pair.A.Path, DropID: pair.A.DropID}, Side{Path: pair.B.Path, DropID: pair.B.DropID})
	}
	if record.Intent && (record.Action == Link || record.Action == Repair) {
		s.Changes[record.ID] = change
	}
}

func (s *State) settle(fate Fate, record *Record, at Position) {
	if was := s.Drops.Get(fate.ID); was != nil {
		s.Totals.count(was.Outcome, -1)
		if fate.Outcome == Undone {
			s.correct(was)
		}
	}
	s.Totals.count(fate.Outcome, 1)
	if fate.Outcome == Filed && record.By == ByVaultd {
		s.Totals.Unattended++
	}
	drop := Drop{At: at, Unix: record.Time.Unix(), Outcome: fate.Outcome, By: record.By, Path: fate.Path, Fingerprint: fate.Fingerprint}
	delete(s.Waiting, fate.ID)
	delete(s.Review, fate.ID)
	if drop.InReview() {
		drop.Path, drop.Hash, s.Review[fate.ID] = fate.Kept, fate.Hash, true
	}
	s.Drops.put(fate.ID, drop)
}

func (s *State) move(move Move) {
	drop := s.Drops.Get(move.ID)
	if drop == nil || drop.Outcome != Filed {
		return
	}
	if move.Refiled {
		s.correct(drop)
	}
	drop.Path = move.Path
	s.Drops.put(move.ID, *drop)
}

func (s *State) correct(drop *Drop) {
	if drop.Outcome == Filed && drop.By == ByVaultd && !drop.Moved {
		s.Totals.Corrected++
	}
	drop.Moved = true
}
