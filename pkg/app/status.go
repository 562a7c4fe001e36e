package app

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/vaultd/vaultd/pkg/drop"
	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/queue"
)

// statLimit is how many waiting files status examines. Of a longer backlog, only a
// running daemon knows the very oldest.
const statLimit = 1000

// Status is the state of things at a glance.
type Status struct {
	Running bool   `json:"running"`
	PID     int    `json:"pid,omitempty"`
	Paused  bool   `json:"paused"`
	Model   string `json:"model"`
	// Activity is what the daemon does before it can file, such as indexing.
	Activity    string        `json:"activity,omitempty"`
	Pending     int           `json:"pending"`
	OldestWait  float64       `json:"oldest_wait_seconds"`
	InFlight    []queue.Claim `json:"in_flight"`
	Accepted    int           `json:"accepted"`
	Parked      int           `json:"parked"`
	Duplicates  int           `json:"duplicates"`
	NeedsReview int           `json:"needs_review"`
	// Unattended counts vaultd's own filings, and Corrected those of them that a
	// person later moved or undid.
	Unattended int      `json:"unattended"`
	Corrected  int      `json:"corrected"`
	Deferred   Deferred `json:"deferred"`
	// Held names the files that wait for a reason of their own.
	Held    []queue.Hold `json:"held"`
	Blocked *string      `json:"blocked"`
}

// Deferred counts the work that waits for idle time, and says why any is stuck.
type Deferred struct {
	Consolidate int      `json:"consolidate"`
	Graphify    int      `json:"graphify"`
	Reasons     []string `json:"reasons"`
}

// Bulletin is what only the daemon knows. It rewrites it when that changes.
type Bulletin struct {
	PID      int          `json:"pid"`
	Activity string       `json:"activity,omitempty"`
	Blocked  string       `json:"blocked,omitempty"`
	Oldest   time.Time    `json:"oldest,omitzero"`
	Held     []queue.Hold `json:"held,omitempty"`
	Deferred []string     `json:"deferred,omitempty"`
}

func (a *App) bulletinFile() string { return filepath.Join(a.Config.DataDir, "daemon.json") }

// Post publishes the daemon's bulletin.
func (a *App) Post(bulletin Bulletin) error {
	content, err := json.Marshal(bulletin)
	if err != nil {
		return err
	}
	return durable.WriteCache(durable.OS, a.bulletinFile(), content)
}

// Bulletin returns the latest daemon's bulletin, which is empty if none can be read.
func (a *App) Bulletin() Bulletin {
	var bulletin Bulletin
	if content, err := durable.ReadFile(durable.OS, a.bulletinFile(), durable.NoLimit); err == nil {
		_ = json.Unmarshal(content, &bulletin)
	}
	return bulletin
}

// Status reads the outbox and the journal's last line. It never scans the vault
// and never calls the model.
func (a *App) Status() (Status, error) {
	bulletin := a.Bulletin()
	status := Status{Running: a.Running(), Paused: a.Paused(), Model: a.Config.Model}
	if status.Running {
		status.PID, status.Activity = bulletin.PID, bulletin.Activity
	}
	totals, journalErr := journal.ReadTotals(durable.OS, a.Config.JournalDir())
	if errors.Is(journalErr, journal.ErrNewerFormat) {
		return status, journalErr
	}
	status.Accepted, status.Parked, status.Duplicates = totals.Filed, totals.Parked, totals.Duplicates
	status.Unattended, status.Corrected = totals.Unattended, totals.Corrected

	claims, claimsErr := a.Outbox.Claims()
	parked, parkedErr := a.Outbox.Parked()
	consolidate, consolidateErr := a.Outbox.Pending(queue.Consolidate)
	graphify, graphifyErr := a.Outbox.Pending(queue.Graphify)
	if err := errors.Join(claimsErr, parkedErr, consolidateErr, graphifyErr, a.countWaiting(&status, bulletin)); err != nil {
		return status, err
	}
	status.InFlight, status.NeedsReview = append([]queue.Claim{}, claims...), len(parked)
	for i, claim := range claims {
		status.InFlight[i].File, status.InFlight[i].From = drop.Redact(claim.File), drop.Redact(claim.From)
	}
	status.Deferred = Deferred{len(consolidate), len(graphify), []string{}}
	if len(consolidate)+len(graphify) > 0 {
		status.Deferred.Reasons = append(status.Deferred.Reasons, bulletin.Deferred...)
	}

	switch err := errors.Join(journalErr, a.Vault.Check()); {
	case err != nil:
		status.Blocked = new(err.Error())
	case status.Paused:
		status.Blocked = new(ErrPaused.Error())
	case bulletin.Blocked != "" && (status.Running || status.Pending+len(claims) > 0):
		status.Blocked = &bulletin.Blocked
	case status.Running && status.OldestWait > queue.QuietPeriod.Seconds():
		// A daemon cannot post that the disk which holds its bulletin is full.
		if err := durable.Probe(durable.OS, a.Config.DataDir); err != nil {
			status.Blocked = new("the data folder cannot be written (" + err.Error() + "); free some space, or make it writable")
		}
	}
	return status, nil
}

func (a *App) countWaiting(status *Status, bulletin Bulletin) error {
	inbox, err := a.Outbox.ScanNames()
	examined := min(len(inbox.Items), statLimit)
	sample := a.Outbox.Examine(queue.Inbox{Items: slices.Clone(inbox.Items[:examined]), Refused: inbox.Refused})
	status.Pending = len(sample.Items) + len(inbox.Items) - examined
	if len(sample.Items) > 0 {
		oldest := sample.Items[0].Modified
		if examined < len(inbox.Items) && status.Running && !bulletin.Oldest.IsZero() && bulletin.Oldest.Before(oldest) {
			oldest = bulletin.Oldest
		}
		status.OldestWait = max(time.Since(oldest).Round(time.Second).Seconds(), 0)
	}
	status.Held = append([]queue.Hold{}, sample.Refused...)
	for _, hold := range bulletin.Held {
		if slices.ContainsFunc(inbox.Items, func(item queue.Item) bool { return item.Path == hold.File }) {
			status.Held = append(status.Held, hold)
		}
	}
	for i, hold := range status.Held {
		status.Held[i] = queue.Hold{File: drop.Redact(hold.File), Reason: drop.Redact(hold.Reason)}
	}
	return err
}
