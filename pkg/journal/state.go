package journal

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/vaultd/vaultd/pkg/vault"
)

// State is what the records add up to. It holds no drop's text, only where to find it.
type State struct {
	Drops map[string]*Drop
	// Changes are the link and repair records that still stand, by id.
	Changes map[string]Change
	Pairs   map[PairKey]Pair
	// Waiting holds the drops that were claimed and put back, by id.
	Waiting map[string]Waiting
	// Leftovers is, by note, the scaffolding of undone edits that other text needed.
	Leftovers map[string][]vault.Edit
	Totals    Totals

	byFingerprint map[string]string
	inReview      map[string]bool
}

// Drop is the latest fate of one drop.
type Drop struct {
	// At is the record that gave the fate.
	At      Position
	Unix    int64
	Outcome Outcome
	By      Actor
	// Path follows a filed note's moves. For a drop in review it is Fate.Kept.
	Path        string
	Fingerprint string
	// Hash is kept only while the drop is in review, to know it when it returns.
	Hash string
	// Moved says that a person has since put the note in another folder.
	Moved bool
}

// InReview reports whether the drop waits for a person.
func (d *Drop) InReview() bool { return d.Outcome == Parked || d.Outcome == Undone }

// Time is when the drop met its latest fate.
func (d *Drop) Time() time.Time { return time.Unix(d.Unix, 0) }

// Change is an edit of the vault that no drop caused.
type Change struct {
	At    Position
	Unix  int64
	Sides []Side
}

func newState() *State {
	return &State{
		Drops: map[string]*Drop{}, Changes: map[string]Change{}, Pairs: map[PairKey]Pair{}, Waiting: map[string]Waiting{},
		Leftovers: map[string][]vault.Edit{}, byFingerprint: map[string]string{}, inReview: map[string]bool{},
	}
}

// FirstCopy returns the id of the filed or parked drop with that fingerprint.
func (s *State) FirstCopy(fingerprint string) (id string, found bool) {
	id, found = s.byFingerprint[fingerprint]
	return id, found
}

// InReview lists, oldest first, the ids of the drops that wait for a person.
func (s *State) InReview() []string { return slices.Sorted(maps.Keys(s.inReview)) }

// Unsettled yields, in no order, the drops that wait for a person.
func (s *State) Unsettled() iter.Seq2[string, *Drop] {
	return func(yield func(string, *Drop) bool) {
		for id := range s.inReview {
			if !yield(id, s.Drops[id]) {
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
	if was := s.Drops[fate.ID]; was != nil {
		s.Totals.count(was.Outcome, -1)
		if fate.Outcome == Undone {
			s.correct(was)
		}
		if s.byFingerprint[was.Fingerprint] == fate.ID {
			delete(s.byFingerprint, was.Fingerprint)
		}
	}
	s.Totals.count(fate.Outcome, 1)
	if fate.Outcome == Filed && record.By == ByVaultd {
		s.Totals.Unattended++
	}
	drop := &Drop{At: at, Unix: record.Time.Unix(), Outcome: fate.Outcome, By: record.By, Path: fate.Path, Fingerprint: fate.Fingerprint}
	if drop.InReview() {
		drop.Path, drop.Hash = fate.Kept, fate.Hash
	}
	s.Drops[fate.ID] = drop
	delete(s.Waiting, fate.ID)
	delete(s.inReview, fate.ID)
	s.lookUpBy(fate.ID, drop)
}

// lookUpBy enters a drop in the tables that a checkpoint leaves out.
func (s *State) lookUpBy(id string, drop *Drop) {
	if drop.InReview() {
		s.inReview[id] = true
	}
	if drop.Fingerprint == "" || (drop.Outcome != Filed && drop.Outcome != Parked) {
		return
	}
	if other := s.Drops[s.byFingerprint[drop.Fingerprint]]; other == nil || drop.At.Compare(other.At) >= 0 {
		s.byFingerprint[drop.Fingerprint] = id
	}
}

func (s *State) move(move Move) {
	drop := s.Drops[move.ID]
	if drop == nil || drop.Outcome != Filed {
		return
	}
	if move.Refiled {
		s.correct(drop)
	}
	drop.Path = move.Path
}

func (s *State) correct(drop *Drop) {
	if drop.Outcome == Filed && drop.By == ByVaultd && !drop.Moved {
		s.Totals.Corrected++
	}
	drop.Moved = true
}
