package journal

import (
	"bytes"
	"iter"
	"slices"

	"github.com/vaultd/vaultd/pkg/durable"
)

// ReadTotals returns the totals from the newest whole record, in the same time
// however long the history is.
func ReadTotals(fsys durable.FS, dir string) (Totals, error) {
	s := segments{fsys, dir}
	newest, err := s.newest()
	if err != nil {
		return Totals{}, err
	}
	for number := newest; number > 0; number-- {
		start, size, err := s.read(number, 0, 256)
		if err != nil {
			return Totals{}, err
		}
		if header, ok := decode(start[:bytes.IndexByte(start, '\n')+1], false); ok && header.Format > Format {
			return Totals{}, newerFormat(header.Format)
		}
		for window := range windows(size) {
			content, _, err := s.read(number, size-window, window)
			if err != nil {
				return Totals{}, err
			}
			for _, line := range slices.Backward(slices.Collect(bytes.Lines(content))) {
				if record, ok := decode(line, false); ok && record.Action != "" {
					return record.Totals, nil
				}
			}
		}
	}
	return Totals{}, nil
}

// windows yields ever longer lengths of a segment's end, up to all of it.
func windows(size int64) iter.Seq[int64] {
	return func(yield func(int64) bool) {
		for window := int64(16 << 10); yield(min(window, size)) && window < size; {
			window *= 16
		}
	}
}

// Tail follows the fates that drops meet from now on, without loading the history.
type Tail struct{ journal *Journal }

// Follow starts a Tail at the present end of the journal.
func Follow(fsys durable.FS, dir string) (*Tail, error) {
	j := newJournal(fsys, dir)
	newest, err := j.newest()
	if err != nil || newest == 0 {
		return &Tail{j}, err
	}
	// Start after the last newline, since a record may be half written.
	_, size, err := j.read(newest, 0, 0)
	for window := range windows(size) {
		content, _, err := j.read(newest, size-window, window)
		if end := bytes.LastIndexByte(content, '\n'); end >= 0 || err != nil {
			j.last = Position{Segment: newest, Offset: size - window, Length: int64(end + 1)}
			return &Tail{j}, err
		}
	}
	return &Tail{j}, err
}

// Next returns the fates that have taken effect since the last call.
func (t *Tail) Next() ([]Fate, error) {
	if err := t.journal.Refresh(); err != nil {
		return nil, err
	}
	var fates []Fate
	for id := range t.journal.State.Drops.All() {
		fate, err := t.journal.Fate(id)
		if err != nil {
			return nil, err
		}
		fates = append(fates, fate)
	}
	t.journal.State = newState()
	return fates, nil
}
