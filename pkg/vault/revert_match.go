package vault

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"strings"
	"sync"
)

const (
	byteOrderMark = "\ufeff"
	blanks        = " \t\r\n"
)

// Renames maps notes' old paths or names to their new ones. A link that Obsidian
// or a repair has redirected accordingly still counts as unchanged.
type Renames map[string]string

// Add notes that links to one name or path may now lead to another.
func (r Renames) Add(from, to string) {
	if from, to = r.latest(from), r.latest(to); from != to {
		r[from] = to
	}
}

func (r Renames) latest(target string) string {
	name := strings.TrimSuffix(Fold(path.Base(strings.TrimSpace(target))), ".md")
	for r[name] != "" {
		name = r[name]
	}
	return name
}

var linkTarget = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[\[[^\[\]|#\\]+`) })

// normalise returns what a line says, whatever editors do to lines unasked.
func (r Renames) normalise(line []byte) string {
	text := string(bytes.TrimRight(line, blanks))
	if !strings.Contains(text, "[[") {
		return text
	}
	return linkTarget().ReplaceAllStringFunc(text, func(link string) string { return "[[" + r.latest(link[2:]) })
}

// span is a range of bytes.
type span struct{ start, end int }

// textLine is a line that is not blank. Its span leaves out the line end.
type textLine struct {
	span
	says string
}

func (r Renames) lines(text []byte) []textLine {
	var lines []textLine
	at := 0
	for line := range bytes.Lines(text) {
		if says := r.normalise(line); says != "" {
			lines = append(lines, textLine{span{at, at + len(bytes.TrimRight(line, "\r\n"))}, says})
		}
		at += len(line)
	}
	return lines
}

// place is where a hunk's text may be.
type place struct {
	runs []span
	// anchors counts the sides that are as they were; distance is from the old offset.
	anchors, distance int
}

func (r *reversal) rate(h Hunk, runs []span) place {
	found := place{runs: runs, distance: max(runs[0].start-h.At, h.At-runs[0].start)}
	lead, trail := anchors(r.text, runs[0].start, runs[len(runs)-1].end)
	if lead == h.Lead {
		found.anchors++
	}
	// Any text that is appended becomes the note's last, so that proves nothing.
	if trail == h.Trail && (trail != 0 || lead == h.Lead) {
		found.anchors++
	}
	return found
}

func (p place) beats(other place) bool {
	return other.runs == nil || cmp.Or(other.anchors-p.anchors, len(p.runs)-len(other.runs), p.distance-other.distance) < 0
}

// find returns the runs of the note that hold a hunk's lines, in order, with
// whatever people put between them. Failing that it returns a line that is missing.
func (r *reversal) find(h Hunk, text []byte) (runs []span, missing string) {
	ours, lines := r.renames.lines(text), r.renames.lines(r.text)
	if len(ours) == 0 {
		return nil, ""
	}
	var best place
	furthest := 0
	for i, line := range lines {
		if line.says != ours[0].says {
			continue
		}
		runs, count := r.follow(h, ours, lines[i:])
		if count < len(ours) {
			furthest = max(furthest, count)
		} else if found := r.rate(h, runs); (found.anchors > 0 || !h.Repeats) && found.beats(best) {
			best = found
		}
	}
	if best.runs == nil {
		return nil, string(text[ours[furthest].start:ours[furthest].end])
	}
	return best.runs, ""
}

// follow matches as many of our lines as it can. In a log it stops at the next
// entry, whose lines are not ours however alike they are.
func (r *reversal) follow(h Hunk, ours, lines []textLine) (runs []span, count int) {
	const entryLevel = 3
	wholeNote := r.created && h.At == 0 && !h.Scaffold
	adjacent := false
	for _, line := range lines {
		matches := line.says == ours[count].says
		switch level := headingLevel(r.text[line.start:line.end]); {
		case matches && adjacent:
			runs[len(runs)-1].end = line.end
		case matches:
			runs = append(runs, line.span)
		case h.Scaffold || (!wholeNote && level > 0 && level <= entryLevel):
			return runs, count
		}
		if adjacent = matches; matches {
			if count++; count == len(ours) {
				break
			}
		}
	}
	return runs, count
}

// headingLevel returns the level of the heading that text begins with, or 0.
func headingLevel(text []byte) int {
	rest := bytes.TrimLeft(text, "#")
	if !bytes.HasPrefix(rest, []byte(" ")) {
		return 0
	}
	return len(text) - len(rest)
}
