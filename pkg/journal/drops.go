package journal

import (
	"iter"
	"slices"
	"sort"
	"strings"
	"time"
)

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
func (d Drop) InReview() bool { return d.Outcome == Parked || d.Outcome == Undone }

// Time is when the drop met its latest fate.
func (d Drop) Time() time.Time { return time.Unix(d.Unix, 0) }

// hasCopy reports whether another drop with its fingerprint would be a duplicate.
func (d Drop) hasCopy() bool {
	return d.Fingerprint != "" && (d.Outcome == Filed || d.Outcome == Parked)
}

// Drops holds every drop by id. Those that a checkpoint gave stay packed as
// they were saved, so a long history costs little to load or to keep.
type Drops struct {
	saved packed
	// recent overrides saved, and recentCopies lists its ids by fingerprint.
	recent       map[string]Drop
	recentCopies map[string][]string
	count        int
}

func newDrops(saved packed) Drops {
	return Drops{saved, map[string]Drop{}, map[string][]string{}, saved.rows()}
}

// Len counts the drops.
func (d *Drops) Len() int { return d.count }

// Get returns a copy of the drop with that id, or nil.
func (d *Drops) Get(id string) *Drop {
	if drop, found := d.recent[id]; found {
		return &drop
	}
	if row, found := sort.Find(d.saved.rows(), func(row int) int { return strings.Compare(id, d.saved.text(row, idColumn)) }); found {
		return new(d.saved.drop(row))
	}
	return nil
}

// All yields the drops in no order.
func (d *Drops) All() iter.Seq2[string, Drop] {
	return func(yield func(string, Drop) bool) {
		for row := range d.saved.rows() {
			id := d.saved.text(row, idColumn)
			if _, changed := d.recent[id]; !changed && !yield(id, d.saved.drop(row)) {
				return
			}
		}
		for id, drop := range d.recent {
			if !yield(id, drop) {
				return
			}
		}
	}
}

func (d *Drops) put(id string, drop Drop) {
	if d.Get(id) == nil {
		d.count++
	}
	d.recent[id] = drop
	if drop.hasCopy() && !slices.Contains(d.recentCopies[drop.Fingerprint], id) {
		d.recentCopies[drop.Fingerprint] = append(d.recentCopies[drop.Fingerprint], id)
	}
}

// newestCopy returns the id of the latest filed or parked drop with that fingerprint.
func (d *Drops) newestCopy(fingerprint string) (id string, found bool) {
	var newest Position
	for _, candidate := range append(d.saved.copies(fingerprint), d.recentCopies[fingerprint]...) {
		if drop := d.Get(candidate); drop.hasCopy() && drop.Fingerprint == fingerprint && drop.At.Compare(newest) >= 0 {
			id, found, newest = candidate, true, drop.At
		}
	}
	return id, found
}
