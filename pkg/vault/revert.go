package vault

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vaultd/vaultd/pkg/markdown"
	"github.com/vaultd/vaultd/pkg/plain"
)

// ErrChanged means that text which vaultd wrote is no longer as it was written.
var ErrChanged = errors.New("has been changed or removed since")

// Revert takes an edit back out of a note that people may have changed since.
// Whatever they added stays; if they changed the edit's own text, it fails with
// ErrChanged. The result is nil when nothing is left of a note that the edit
// created. left is the scaffolding that other text still needs, as an edit that
// can be reverted later.
func (e Edit) Revert(content []byte, renames Renames) (result []byte, left Edit, err error) {
	left = Edit{Path: e.Path, Before: e.Before}
	if content == nil {
		return nil, left, fmt.Errorf("the note %w", ErrChanged)
	}
	if Hash(content) == e.After {
		return e.invert(content), left, nil
	}
	body, hasMark := bytes.CutPrefix(content, []byte(byteOrderMark))
	note := &reversal{text: body, renames: renames, created: e.Before == ""}
	// Scaffolding goes last, from the inside out, once it is known what needs it.
	joined := joinSeparators(e.Hunks)
	for _, scaffolding := range []bool{false, true} {
		for _, h := range slices.Backward(joined) {
			switch {
			case h.Scaffold != scaffolding:
			case !scaffolding:
				if err := note.takeBack(h); err != nil {
					return nil, left, err
				}
			case note.dismantle(h):
				left.Hunks = slices.Insert(left.Hunks, 0, h)
			}
		}
	}
	if note.created && len(bytes.Trim(note.text, blanks)) == 0 {
		return nil, left, nil
	}
	if hasMark {
		return append([]byte(byteOrderMark), note.text...), left, nil
	}
	return append([]byte{}, note.text...), left, nil
}

// invert returns the note before the edit, given exactly the note after it.
func (e Edit) invert(content []byte) []byte {
	if e.Before == "" {
		return nil
	}
	var inverse Edit
	shift := 0
	for _, hunk := range e.Hunks {
		inverse.Hunks = append(inverse.Hunks, Hunk{At: hunk.At + shift, Removed: hunk.Inserted, Inserted: hunk.Removed})
		shift += len(hunk.Inserted) - len(hunk.Removed)
	}
	return inverse.Result(content)
}

// joinSeparators joins each separator, which cannot be found by its text, to the hunk
// that it sets off.
func joinSeparators(hunks []Hunk) []Hunk {
	var joined []Hunk
	var separator Text
	for _, hunk := range hunks {
		if hunk.Removed == "" && strings.Trim(string(hunk.Inserted), blanks) == "" {
			separator += hunk.Inserted
			continue
		}
		if hunk.Removed == "" {
			hunk.Inserted = separator + hunk.Inserted
		}
		joined, separator = append(joined, hunk), ""
	}
	return joined
}

// reversal is a note, without its byte-order mark, while an edit is taken out.
type reversal struct {
	text    []byte
	renames Renames
	created bool
}

func (r *reversal) takeBack(h Hunk) error {
	if h.Removed != "" {
		return r.swap(h)
	}
	lines := r.withoutProperties(h)
	found, missing := r.find(h, lines)
	if missing != "" {
		return changed(missing)
	}
	r.cut(h, found)
	return nil
}

// dismantle removes scaffolding under which nothing stands, and reports whether
// it is still needed. Scaffolding that a person has changed is theirs.
func (r *reversal) dismantle(h Hunk) (needed bool) {
	front, body := h.split()
	found, missing := r.find(h, body)
	if missing != "" {
		return false
	}
	_, rest := markdown.Split(r.text)
	if len(found) > 0 {
		rest = r.text[found[len(found)-1].end:]
	}
	if rest = bytes.TrimLeft(rest, blanks); len(rest) > 0 {
		level := headingLevel(rest)
		if level == 0 || len(found) == 0 || level > headingLevel(r.text[found[len(found)-1].start:]) {
			return true
		}
	}
	r.cut(h, found)
	if front != nil {
		r.withoutProperties(h)
	}
	return false
}

// swap puts back what a hunk replaced: a link's target, or a property.
func (r *reversal) swap(h Hunk) error {
	newline := Newline(r.text)
	restyle := func(text Text) []byte {
		return []byte(strings.ReplaceAll(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n", newline))
	}
	ours := restyle(h.Inserted)
	var best place
	for at := 0; len(ours) > 0; at += len(ours) {
		next := bytes.Index(r.text[at:], ours)
		if next < 0 {
			break
		}
		at += next
		found := r.rate(h, []span{{at, at + len(ours)}})
		// Without an anchor, a word in prose must not pass for a link's target.
		delimited := at > 0 && strings.ContainsRune("[(<\n", rune(r.text[at-1]))
		if (found.anchors > 0 && delimited || found.anchors == 2 || delimited && !h.Repeats) && found.beats(best) {
			best = found
		}
	}
	if best.runs == nil {
		return changed(string(h.Inserted))
	}
	r.text = slices.Concat(r.text[:best.runs[0].start], restyle(h.Removed), r.text[best.runs[0].end:])
	return nil
}

// cut removes runs of lines. The text on either side stays as far apart as the
// wider of the two gaps; at the end of the note, the hunk's separator goes too.
func (r *reversal) cut(h Hunk, runs []span) {
	for i, run := range slices.Backward(runs) {
		before, after := r.text[:run.start], r.text[run.end:]
		head, tail := bytes.TrimRight(before, "\r\n"), bytes.TrimLeft(after, "\r\n")
		gap := before[len(head):]
		switch other := after[:len(after)-len(tail)]; {
		case len(head) == 0:
			gap = nil
		case len(tail) == 0 && i == 0:
			for range h.separators() {
				gap = bytes.TrimSuffix(bytes.TrimSuffix(gap, []byte("\n")), []byte("\r"))
			}
		case len(tail) == 0 || len(other) > len(gap):
			gap = other
		}
		r.text = slices.Concat(head, gap, tail)
	}
}

// separators counts the line ends that a hunk begins with.
func (h Hunk) separators() int {
	text := string(h.Inserted)
	return strings.Count(text[:len(text)-len(strings.TrimLeft(text, "\r\n"))], "\n")
}

func changed(text string) error {
	const shown = 80
	return fmt.Errorf("the text “%s” %w", plain.Clip(strings.TrimSpace(text), shown), ErrChanged)
}
