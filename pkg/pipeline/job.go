package pipeline

import (
	"path"
	"time"

	"github.com/vaultd/vaultd/pkg/draft"
	"github.com/vaultd/vaultd/pkg/drop"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/queue"
	"github.com/vaultd/vaultd/pkg/route"
	"github.com/vaultd/vaultd/pkg/vault"
)

// job is one drop on its way, with what has been found out about it so far.
type job struct {
	id string
	// name is the file's name when it arrived, and source where it lies now.
	name, source string
	// original is the drop's bytes, without the line that parked it, if it had one.
	original  []byte
	wasParked bool
	drop      drop.Drop
	unread    error
	hazard    *drop.Hazard

	by       journal.Actor
	started  time.Time
	cost     journal.Cost
	decision route.Decision
	draft    draft.Draft
	// duplicate is the first copy, when there is one.
	duplicate *journal.Fate
	// folders are to be created first.
	folders []string
}

func (p *Pipeline) newJob(name, source string, content []byte) *job {
	_, original := queue.SplitParked(content)
	j := &job{name: path.Base(name), source: source, original: original, wasParked: len(original) != len(content), by: journal.ByVaultd}
	j.hazard = drop.Inspect(original, p.Ledger.Vault.Plugins())
	j.drop, j.unread = drop.Parse(queue.Stem(j.name), original)
	return j
}

func (j *job) secret() bool { return j.hazard != nil && j.hazard.Secret }

func (j *job) fate(outcome journal.Outcome) journal.Fate {
	return journal.Fate{
		ID: j.id, File: drop.Redact(j.name), Outcome: outcome,
		Hash: vault.Hash(j.original), Fingerprint: j.fingerprint(), Withheld: j.secret(), Cost: j.cost,
	}
}

// fingerprint is empty for a drop without text, which repeats nothing.
func (j *job) fingerprint() string {
	if j.unread != nil || j.drop.Body == "" {
		return ""
	}
	return j.drop.Fingerprint()
}

func (j *job) record(fate journal.Fate) journal.Record {
	record := journal.Record{Action: journal.Settle, ID: j.id, By: j.by, Fates: []journal.Fate{fate}}
	record.Originals = map[string]vault.Text{j.id: vault.Text(j.original)}
	return record
}

// sentDir is where the drop's file goes once it is delivered.
func (j *job) sentDir() string {
	if j.drop.Directive != nil {
		return queue.RoutedSentDir
	}
	return queue.SentDir
}
