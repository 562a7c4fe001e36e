// Package markdown reads the structure of an Obsidian note: its frontmatter,
// headings, code blocks, sentences and tags.
//
// Goldmark finds the blocks. Results are byte ranges or exact substrings of the
// input, so that a caller can edit a note and leave every other byte alone. No
// input is an error, and the time taken grows in step with its length.
package markdown

import "bytes"

const (
	byteOrderMark = "\ufeff"
	delimiter     = "---"
)

// Split separates a note's frontmatter, without its "---" lines, from its body.
// The body is always a suffix of content and never holds the byte-order mark.
// Without a closed frontmatter block on the first line, front is nil.
func Split(content []byte) (front, body []byte) {
	start, end, bodyStart := locateFront(content)
	if start == 0 {
		return nil, content[bodyStart:]
	}
	return content[start:end:end], content[bodyStart:]
}

// FrontStart returns the offset in content of the frontmatter that Split
// returns, or 0 if there is none.
func FrontStart(content []byte) int {
	start, _, _ := locateFront(content)
	return start
}

func locateFront(content []byte) (start, end, bodyStart int) {
	first := len(content) - len(bytes.TrimPrefix(content, []byte(byteOrderMark)))
	start = lineEnd(content, first)
	if !isDelimiter(content[first:start]) {
		return 0, 0, first
	}
	end = start
	for line := range bytes.Lines(content[start:]) {
		if isDelimiter(line) {
			return start, end, end + len(line)
		}
		end += len(line)
	}
	return 0, 0, first
}

func isDelimiter(line []byte) bool {
	return string(bytes.TrimRight(line, " \t\r\n")) == delimiter
}

// lineStart returns the offset of the line that holds offset at.
func lineStart(source []byte, at int) int {
	return bytes.LastIndexByte(source[:min(at, len(source))], '\n') + 1
}

// lineEnd returns the offset just past the line that holds offset at.
func lineEnd(source []byte, at int) int {
	at = min(at, len(source))
	if i := bytes.IndexByte(source[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(source)
}
