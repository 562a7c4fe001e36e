package pipeline

import (
	"errors"
	"path"

	"github.com/vaultd/vaultd/pkg/drop"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/ledger"
	"github.com/vaultd/vaultd/pkg/queue"
	"github.com/vaultd/vaultd/pkg/route"
	"github.com/vaultd/vaultd/pkg/vault"
)

// triage gives a drop its id, and settles all that needs no judge and no model.
// It changes nothing, so a drop that has to wait for the model is never claimed.
func (p *Pipeline) triage(j *job, item queue.Item) (needsModel bool, err error) {
	if err := p.Ledger.Vault.Check(); err != nil {
		return false, err
	}
	var crashes int
	err = p.Ledger.View(func(history *journal.Journal) (err error) {
		if j.id, err = p.identify(history, j); err != nil {
			return err
		}
		crashes = history.State.Waiting[j.id].Crashes
		if j.duplicate, err = p.firstCopy(history, j); err != nil {
			return held(item.Path, "the note that it may repeat cannot be read", err)
		}
		return nil
	})
	switch {
	case err != nil || j.duplicate != nil:
		return false, err
	case j.hazard != nil:
		j.decision = route.Park("%s", j.hazard.Reason)
	case j.unread != nil:
		j.decision = route.Park("%v", j.unread)
	case crashes >= maxAttempts:
		j.decision = route.Park("vaultd was stopped %d times while handling it; choose its folder, or retry it", crashes)
	case j.drop.Directive != nil:
		j.by = journal.ByProducer
	case item.Routed():
		j.decision = route.Park(`it lies outside raw/ but does not start with <!-- obsidian: create path="..." -->; add that line, or retry it as a drop`)
	case p.continues(j):
		j.decision = route.Park("it looks like text added to %s after that was taken; join the two, or retry it as a drop of its own", j.name)
	default:
		j.decision, err = p.route(j.drop, func(places route.Places) route.Decision { return route.Direct(j.drop, places) })
		if j.decision.Folder != "" {
			j.by = journal.ByProducer
		}
		return !j.decision.Parked() && j.decision.Log == "", err
	}
	return false, nil
}

// identify returns the id of a drop that has been here before, or a new one.
func (p *Pipeline) identify(history *journal.Journal, j *job) (string, error) {
	hash := vault.Hash(j.original)
	for id, waiting := range history.State.Waiting {
		if waiting.Hash == hash {
			return id, nil
		}
	}
	edited := ""
	for id, parked := range history.State.Unsettled() {
		if parked.Hash != hash && path.Base(parked.Path) != j.name {
			continue
		}
		if stillParked, err := p.Ledger.Outbox.Exists(parked.Path); err != nil {
			return "", err
		} else if stillParked {
			continue
		}
		if parked.Hash == hash {
			return id, nil
		}
		edited = max(edited, id)
	}
	if edited != "" && (j.wasParked || resembles(history, edited, j)) {
		return edited, nil
	}
	return journal.NewID(), nil
}

// resembles tells an edited drop from another that only has the same file name.
func resembles(history *journal.Journal, id string, j *job) bool {
	record, err := history.Read(history.State.Drops.Get(id).At, true)
	if err != nil {
		return false
	}
	original, kept := record.Originals[id]
	was, err := drop.Parse(queue.Stem(j.name), []byte(original))
	return !kept || err != nil || was.Subject == j.drop.Subject || was.Body == j.drop.Body
}

// firstCopy returns the drop that this one repeats, if its note, entry or parked
// file still exists.
func (p *Pipeline) firstCopy(history *journal.Journal, j *job) (*journal.Fate, error) {
	id, found := history.State.FirstCopy(j.fingerprint())
	if !found || id == j.id {
		return nil, nil
	}
	if first := history.State.Drops.Get(id); first.Outcome == journal.Parked {
		if exists, err := p.Ledger.Outbox.Exists(first.Path); !exists {
			return nil, err
		}
		return &journal.Fate{ID: id, Reason: "repeats " + id + ", which waits in " + drop.Redact(first.Path)}, nil
	}
	switch note, err := ledger.Locate(history, p.Ledger.Vault, id, true); {
	case errors.Is(err, ledger.ErrGone):
		return nil, nil
	case err == nil || errors.Is(err, ledger.ErrCopies):
		return &journal.Fate{ID: id, Path: note, Reason: "repeats " + id}, nil
	default:
		return nil, err
	}
}
