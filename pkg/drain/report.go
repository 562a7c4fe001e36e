package drain

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/vaultd/vaultd/pkg/plain"
	"github.com/vaultd/vaultd/pkg/queue"
)

// Report says what a run did, and what it had to leave.
type Report struct {
	// Consolidated counts the notes that left the queue; the next three count pairs.
	Consolidated int `json:"consolidated"`
	Linked       int `json:"linked"`
	Proposed     int `json:"proposed"`
	Unrelated    int `json:"unrelated"`
	// Notice says why the model did not judge, if one is configured.
	Notice string `json:"notice,omitempty"`

	GraphWritten bool `json:"graph_written"`
	// Repositories are the roots in which graphify ran to its end.
	Repositories []string `json:"repositories"`

	Holds []Hold `json:"holds"`
	// RetryAt is when another run could get further, or zero if nothing waits.
	RetryAt time.Time `json:"retry_at,omitzero"`
}

// Hold is a reason for which entries stay in a queue.
type Hold struct {
	Queue   queue.Deferred `json:"queue"`
	Entries int            `json:"entries"`
	Reason  string         `json:"reason"`
}

// String gives the hold on one line.
func (h Hold) String() string {
	return fmt.Sprintf("%s: %d waiting: %s", h.Queue, h.Entries, plain.Line(h.Reason))
}

// maxHolds bounds a report when each of a long backlog fails in its own words.
const maxHolds = 10

func (r *Report) hold(list queue.Deferred, entries int, s setback) {
	if r.RetryAt.IsZero() || s.until.Before(r.RetryAt) {
		r.RetryAt = s.until
	}
	if len(r.Holds) >= maxHolds {
		s.reason = "other reasons"
	}
	i := slices.IndexFunc(r.Holds, func(h Hold) bool { return h.Queue == list && h.Reason == s.reason })
	if i < 0 {
		i, r.Holds = len(r.Holds), append(r.Holds, Hold{Queue: list, Reason: s.reason})
	}
	r.Holds[i].Entries += entries
}

// String gives the report for a reader, each line ended.
func (r Report) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "Consolidated %s: %s made, %d proposed, %s judged unrelated.\n",
		plain.Count(r.Consolidated, "note"), plain.Count(r.Linked, "link"), r.Proposed, plain.Count(r.Unrelated, "pair"))
	if r.Notice != "" {
		text.WriteString(r.Notice + "\n")
	}
	if r.Proposed > 0 {
		text.WriteString("Decide on proposed links with: vaultctl review\n")
	}
	if r.GraphWritten {
		text.WriteString("Updated the vault's graph.json.\n")
	}
	for _, root := range r.Repositories {
		fmt.Fprintf(&text, "Updated the graph of %s.\n", plain.Line(root))
	}
	for _, hold := range r.Holds {
		fmt.Fprintln(&text, hold)
	}
	return text.String()
}
