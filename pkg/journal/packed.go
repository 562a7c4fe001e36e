package journal

import (
	"slices"
	"strings"
)

// The strings of a packed drop, and its numbers.
const (
	idColumn = iota
	outcomeColumn
	byColumn
	pathColumn
	fingerprintColumn
	hashColumn
	textColumns

	numberColumns = 5
)

// packed is a table of drops, sorted by id, in a few allocations.
type packed struct {
	// Text holds every string, each from one of Starts to the next.
	Text    string
	Starts  []uint32
	Numbers []int64
	// Copies lists the rows of filed and parked drops, sorted by fingerprint.
	Copies []uint32
}

func pack(drops *Drops) packed {
	ids := make([]string, 0, drops.Len())
	for id := range drops.All() {
		ids = append(ids, id)
	}
	slices.Sort(ids)
	p := packed{Starts: make([]uint32, 1, 1+textColumns*len(ids)), Numbers: make([]int64, 0, numberColumns*len(ids))}
	var text strings.Builder
	for row, id := range ids {
		d := drops.Get(id)
		for _, s := range [textColumns]string{id, string(d.Outcome), string(d.By), d.Path, d.Fingerprint, d.Hash} {
			text.WriteString(s)
			p.Starts = append(p.Starts, uint32(text.Len()))
		}
		var moved int64
		if d.Moved {
			moved = 1
		}
		p.Numbers = append(p.Numbers, int64(d.At.Segment), d.At.Offset, d.At.Length, d.Unix, moved)
		if d.hasCopy() {
			p.Copies = append(p.Copies, uint32(row))
		}
	}
	p.Text = text.String()
	slices.SortFunc(p.Copies, func(a, b uint32) int { return p.compareFingerprint(a, p.text(int(b), fingerprintColumn)) })
	return p
}

func (p *packed) rows() int { return len(p.Numbers) / numberColumns }

func (p *packed) text(row, column int) string {
	at := row*textColumns + column
	return p.Text[p.Starts[at]:p.Starts[at+1]]
}

func (p *packed) drop(row int) Drop {
	n := p.Numbers[row*numberColumns:]
	return Drop{
		At: Position{Segment: int(n[0]), Offset: n[1], Length: n[2]}, Unix: n[3], Moved: n[4] != 0,
		Outcome: Outcome(p.text(row, outcomeColumn)), By: Actor(p.text(row, byColumn)),
		Path: p.text(row, pathColumn), Fingerprint: p.text(row, fingerprintColumn), Hash: p.text(row, hashColumn),
	}
}

func (p *packed) compareFingerprint(row uint32, fingerprint string) int {
	return strings.Compare(p.text(int(row), fingerprintColumn), fingerprint)
}

// copies returns the ids of the filed and parked drops with that fingerprint.
func (p *packed) copies(fingerprint string) (ids []string) {
	i, _ := slices.BinarySearchFunc(p.Copies, fingerprint, p.compareFingerprint)
	for ; i < len(p.Copies) && p.compareFingerprint(p.Copies[i], fingerprint) == 0; i++ {
		ids = append(ids, p.text(int(p.Copies[i]), idColumn))
	}
	return ids
}
