package app

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/vaultd/vaultd/pkg/journal"
)

// LogLine is a drop's latest fate, as reports show it.
type LogLine struct {
	ID         string          `json:"id"`
	File       string          `json:"file"`
	Outcome    journal.Outcome `json:"outcome"`
	Path       string          `json:"path"`
	Confidence float64         `json:"confidence"`
	Reason     string          `json:"reason"`
	journal.Cost
	Time time.Time     `json:"time,omitzero"`
	By   journal.Actor `json:"by,omitempty"`
}

// NewLogLine presents a fate.
func NewLogLine(fate journal.Fate) LogLine {
	return LogLine{
		ID: fate.ID, File: fate.File, Outcome: fate.Outcome, Path: fate.Path,
		Confidence: fate.Confidence, Reason: fate.Reason, Cost: fate.Cost,
	}
}

// String says in a line what became of the drop.
func (l LogLine) String() string {
	text := fmt.Sprintf("%-6s %s", l.Outcome, cmp.Or(l.Path, l.File))
	if l.Outcome == journal.Filed && l.Confidence > 0 && l.Confidence < 1 {
		text += fmt.Sprintf(" (%d%% sure)", int(100*l.Confidence))
	}
	if l.Reason != "" {
		text += ": " + l.Reason
	}
	return text
}

// Log visits, oldest first, the drops whose latest fate is no older than since.
func (a *App) Log(since time.Time, visit func(LogLine) error) error {
	return a.ledger.View(func(j *journal.Journal) error {
		var ids []string
		for id, drop := range j.State.Drops.All() {
			if !drop.Time().Before(since) {
				ids = append(ids, id)
			}
		}
		slices.Sort(ids)
		for _, id := range ids {
			fate, err := j.Fate(id)
			if err != nil {
				return err
			}
			line, drop := NewLogLine(fate), j.State.Drops.Get(id)
			line.Time, line.By = drop.Time(), drop.By
			if drop.Outcome == journal.Filed {
				line.Path = drop.Path
			}
			if err := visit(line); err != nil {
				return err
			}
		}
		return nil
	})
}
