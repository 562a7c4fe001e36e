package vault

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"unicode/utf8"
)

// anchorSize is how much of the surrounding text a hunk remembers on each side.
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
	// Lead and Trail are the old note's text on either side. NewEdit sets them.
	Lead  Text `json:"lead,omitempty"`
	Trail Text `json:"trail,omitempty"`
}

// NewEdit describes changing a note whose bytes are old, or creating it if old
// is nil. Hunks are in order and do not overlap.
func NewEdit(path string, old []byte, hunks ...Hunk) Edit {
	edit := Edit{Path: path, Before: Hash(old)}
	for _, hunk := range hunks {
		if hunk.Removed == hunk.Inserted {
			continue
		}
		end := hunk.At + len(hunk.Removed)
		hunk.Lead = wholeRunes(old[max(hunk.At-anchorSize, 0):hunk.At])
		hunk.Trail = wholeRunes(old[end:min(end+anchorSize, len(old))])
		edit.Hunks = append(edit.Hunks, hunk)
	}
	edit.After = Hash(edit.Result(old))
	return edit
}

// NewRemoval describes deleting a note whose bytes are old.
func NewRemoval(path string, old []byte) Edit {
	return Edit{Path: path, Before: Hash(old), Hunks: []Hunk{{Removed: Text(old)}}}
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

// wholeRunes drops the characters that a cut split, so anchors stay readable.
func wholeRunes(text []byte) Text {
	return Text(bytes.TrimFunc(text, func(r rune) bool { return r == utf8.RuneError }))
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
