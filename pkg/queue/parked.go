package queue

import (
	"bytes"
	"slices"
	"strings"

	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/plain"
)

const (
	parkedOpen  = "<!-- parked: "
	parkedClose = " -->"
	maxReason   = 1000
)

// WithReason returns a parked file: one comment line, then the drop untouched.
func WithReason(reason string, drop []byte) []byte {
	reason = strings.NewReplacer("-->", "--›", "--!>", "--!›").Replace(plain.Clip(plain.Line(reason), maxReason))
	reason = strings.ReplaceAll(reason, "<!--", "‹!--") // apart, since "<!-->" is both
	return slices.Concat([]byte(parkedOpen+reason+parkedClose+"\n"), drop)
}

// SplitParked undoes WithReason, also after an editor has saved the file in its
// own encoding. A file without the line is returned whole.
func SplitParked(content []byte) (reason string, drop []byte) {
	text, _ := plain.Decode(content)
	rest, parked := bytes.CutPrefix(text, []byte(parkedOpen))
	line, drop, _ := bytes.Cut(rest, []byte("\n"))
	line, closed := bytes.CutSuffix(bytes.TrimRight(line, " \r"), []byte(parkedClose))
	if !parked || !closed {
		return "", content
	}
	return string(line), append([]byte{}, drop...)
}

// Parked lists the paths of the files in needs-review/.
func (o *Outbox) Parked() ([]string, error) {
	entries, err := o.list(ReviewDir)
	var paths []string
	for _, entry := range entries {
		if durable.IsFile(entry.Type()) && !isTemporary(entry.Name()) {
			paths = append(paths, ReviewDir+"/"+entry.Name())
		}
	}
	slices.Sort(paths)
	return paths, err
}
