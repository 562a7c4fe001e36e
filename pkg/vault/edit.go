package vault

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"hash/crc32"
	"slices"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
)

// anchorSize is how much of the neighbouring text an anchor covers.
const anchorSize = 48

// Edit is one change to one note, as the journal stores it.
type Edit struct {
	Path string `json:"path"`
	// Before and After are the note's hashes; empty means that it does not exist.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	Hunks  []Hunk `json:"hunks"`
}

// Hunk replaces Removed, found at offset At of the old note, with Inserted.
type Hunk struct {
	At       int  `json:"at"`
	Removed  Text `json:"removed,omitempty"`
	Inserted Text `json:"inserted,omitempty"`
	// Scaffold marks text, such as a heading, that later changes may share:
	// undo takes it back only while nothing else stands under it.
	Scaffold bool `json:"scaffold,omitempty"`
	// NewEdit sets the rest. Lead and Trail are hashes of the nearest text on
	// either side, which is a person's and so stays out of the journal. Repeats
	// says that the note held Inserted already, so only they can tell ours.
	Lead    uint32 `json:"lead,omitempty"`
	Trail   uint32 `json:"trail,omitempty"`
	Repeats bool   `json:"repeats,omitempty"`
}

// NewEdit describes changing a note whose bytes are old, or creating it if old
// is nil. Hunks are in order and do not overlap.
func NewEdit(path string, old []byte, hunks ...Hunk) Edit {
	edit := Edit{Path: path, Before: Hash(old)}
	for _, hunk := range hunks {
		if hunk.Removed != hunk.Inserted {
			edit.Hunks = append(edit.Hunks, hunk)
		}
	}
	result := edit.Result(old)
	edit.After = Hash(result)
	shift := 0
	for i := range edit.Hunks {
		hunk := &edit.Hunks[i]
		start := hunk.At + shift
		hunk.Lead, hunk.Trail = anchors(result, start, start+len(hunk.Inserted))
		text := bytes.TrimSpace([]byte(hunk.Inserted))
		hunk.Repeats = len(text) > 0 && bytes.Contains(old, text)
		shift += len(hunk.Inserted) - len(hunk.Removed)
	}
	return edit
}

// NewRewrite describes giving a note new bytes, line by line, or deleting it if
// they are nil.
func NewRewrite(path string, old, result []byte) Edit {
	if result == nil {
		return Edit{Path: path, Before: Hash(old), Hunks: []Hunk{{Removed: Text(old)}}}
	}
	var hunks []Hunk
	for _, change := range udiff.Lines(string(old), string(result)) {
		hunks = append(hunks, Hunk{At: change.Start, Removed: Text(old[change.Start:change.End]), Inserted: Text(change.New)})
	}
	return NewEdit(path, old, hunks...)
}

// Result returns the note after the edit, given the note before it.
func (e Edit) Result(old []byte) []byte {
	result := make([]byte, 0, len(old)+1024)
	done := 0
	for _, hunk := range e.Hunks {
		result = append(append(result, old[done:hunk.At]...), hunk.Inserted...)
		done = hunk.At + len(hunk.Removed)
	}
	return append(result, old[done:]...)
}

// ShowsIn reports whether a note holds all that the edit inserted and nothing
// that it only removed.
func (e Edit) ShowsIn(content []byte) bool {
	return !slices.ContainsFunc(e.Hunks, func(hunk Hunk) bool {
		if hunk.Inserted == "" {
			return bytes.Contains(content, []byte(hunk.Removed))
		}
		return !bytes.Contains(content, []byte(hunk.Inserted))
	})
}

// StandsIn reports whether a note holds the edit's first text after what it came
// after, which tells a renamed note from another that says the same.
func (e Edit) StandsIn(content []byte) bool {
	if Hash(content) == e.After {
		return true
	}
	first := e.Hunks[max(slices.IndexFunc(e.Hunks, func(hunk Hunk) bool { return !hunk.Scaffold }), 0)]
	text := bytes.TrimSpace([]byte(first.Inserted))
	for at := 0; len(text) > 0; at += len(text) {
		next := bytes.Index(content[at:], text)
		if next < 0 {
			break
		}
		at += next
		if lead, _ := anchors(content, at, at); lead == first.Lead {
			return true
		}
	}
	return false
}

// Hash identifies a file's content. A nil content, which is no file, has none.
func Hash(content []byte) string {
	if content == nil {
		return ""
	}
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:16])
}

// Newline returns the line end that a note uses.
func Newline(content []byte) string {
	if at := bytes.IndexByte(content, '\n'); at > 0 && content[at-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// anchors hashes the nearest text before start and after end, up to a line's
// edge, so that line ends and blank lines do not count. No text gives 0.
func anchors(content []byte, start, end int) (lead, trail uint32) {
	before := bytes.TrimRight(bytes.TrimPrefix(content[:start], []byte(byteOrderMark)), blanks)
	before = before[max(len(before)-anchorSize, 0):]
	before = before[bytes.LastIndexByte(before, '\n')+1:]
	after := bytes.TrimLeft(content[end:], blanks)
	after, _, _ = bytes.Cut(after[:min(len(after), anchorSize)], []byte("\n"))
	return crc32.ChecksumIEEE(before), crc32.ChecksumIEEE(bytes.TrimRight(after, blanks))
}

// Text is any bytes. In JSON it is a string when it is UTF-8, which keeps the
// journal readable, and {"base64": ...} when it is not.
type Text string

type encodedText struct {
	Base64 []byte `json:"base64"`
}

// MarshalJSON implements json.Marshaler.
func (t Text) MarshalJSON() ([]byte, error) {
	if utf8.ValidString(string(t)) {
		return json.Marshal(string(t))
	}
	return json.Marshal(encodedText{[]byte(t)})
}

// UnmarshalJSON implements json.Unmarshaler.
func (t *Text) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("{")) {
		return json.Unmarshal(data, (*string)(t))
	}
	var encoded encodedText
	err := json.Unmarshal(data, &encoded)
	*t = Text(encoded.Base64)
	return err
}
