package vault

import (
	"bytes"
	"iter"
	"strings"
	"time"
)

const (
	markerOpen  = "<!-- " + KeyID + ": "
	markerClose = " -->"
)

// Marker is the invisible line that ties a log entry to its drop.
func Marker(id string) string { return markerOpen + id + markerClose }

// Entry is one part of a project log: what stands under a third-level heading,
// or directly under a second-level one.
type Entry struct {
	Title  string
	Date   string
	DropID string
	// Start and End delimit the entry, heading included; its text begins at Body.
	Start, Body, End int
	// Line is the heading's line number, from 1.
	Line int
}

// Entries splits a project log. Parts without any text are left out.
func Entries(content []byte) []Entry {
	var entries []Entry
	current := Entry{Line: 1}
	closeAt := func(end int) {
		current.End = end
		text := bytes.TrimLeft(content[current.Body:end], " \t\r\n")
		if rest, ok := bytes.CutPrefix(text, []byte(markerOpen)); ok {
			if id, after, ok := bytes.Cut(rest, []byte(markerClose)); ok {
				current.DropID, current.Body = string(id), end-len(after)
			}
		}
		if len(text) > 0 {
			entries = append(entries, current)
		}
	}
	for h := range logHeadings(content) {
		closeAt(h.start)
		current = Entry{Title: h.text, Date: current.Date, Start: h.start, Body: h.end, Line: h.line}
		if h.level < 3 {
			current.Date = h.date()
		}
	}
	closeAt(len(content))
	return entries
}

// DayEnd returns where the section of one day ends, if the log has one.
func DayEnd(content []byte, day string) (end int, found bool) {
	for h := range logHeadings(content) {
		if found && h.level < 3 {
			return h.start, true
		}
		found = found || (h.level == 2 && h.date() == day)
	}
	return len(content), found
}

type logHeading struct {
	level            int
	text             string
	start, end, line int
}

func (h logHeading) date() string {
	day := strings.TrimPrefix(h.text, "[[")
	day = day[:min(len(day), len(time.DateOnly))]
	if _, err := time.Parse(time.DateOnly, day); err != nil {
		return ""
	}
	return day
}

// logHeadings yields the unindented headings of levels 1 to 3 outside code
// fences. A log grows to megabytes and is read for each entry, which a full
// Markdown parse is too slow for.
func logHeadings(content []byte) iter.Seq[logHeading] {
	return func(yield func(logHeading) bool) {
		var fence fenceState
		offset, number := 0, 0
		for line := range bytes.Lines(content) {
			start := offset
			offset, number = offset+len(line), number+1
			if number == 1 {
				line = bytes.TrimPrefix(line, []byte("\ufeff"))
			}
			if fence.inside(line) {
				continue
			}
			text := bytes.TrimLeft(line, "#")
			level := len(line) - len(text)
			if level >= 1 && level <= 3 && bytes.HasPrefix(text, []byte(" ")) &&
				!yield(logHeading{level, string(bytes.TrimSpace(text)), start, offset, number}) {
				return
			}
		}
	}
}

// fenceState is the marker of the open code fence, if one is open.
type fenceState []byte

// inside takes the next line and reports whether it belongs to a fence.
func (f *fenceState) inside(line []byte) bool {
	text := bytes.TrimLeft(line, " ")
	if len(line)-len(text) > 3 || len(text) < 3 || (text[0] != '`' && text[0] != '~') {
		return *f != nil
	}
	info := bytes.TrimLeft(text, string(text[0]))
	marker := text[:len(text)-len(info)]
	if *f != nil {
		if bytes.HasPrefix(marker, *f) && len(bytes.TrimSpace(info)) == 0 {
			*f = nil
		}
		return true
	}
	if len(marker) >= 3 && (text[0] == '~' || !bytes.Contains(info, []byte("`"))) {
		*f = marker
	}
	return *f != nil
}

// OpenFence returns the marker of a code fence that text leaves open, or "".
// Whatever is written after such a text must close it first.
func OpenFence(text []byte) string {
	var fence fenceState
	for line := range bytes.Lines(text) {
		fence.inside(line)
	}
	return string(fence)
}
