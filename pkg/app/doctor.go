package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/llm"
	"github.com/vaultd/vaultd/pkg/plain"
)

// Level grades a Check. Only Fail keeps drops from being filed.
type Level string

// The levels.
const (
	OK   Level = "ok"
	Warn Level = "warn"
	Fail Level = "fail"
)

// Check is one finding of the doctor.
type Check struct {
	Name   string `json:"name"`
	Level  Level  `json:"level"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitempty"`
}

// checks gathers findings.
type checks []Check

func (c *checks) add(level Level, name, detail, remedy string) {
	*c = append(*c, Check{name, level, detail, remedy})
}

// either adds good if the condition holds, and otherwise a warning.
func (c *checks) either(holds bool, name, good, bad, remedy string) {
	if holds {
		c.add(OK, name, good, "")
	} else {
		c.add(Warn, name, bad, remedy)
	}
}

// passes adds good if err is nil, and otherwise a failure. Our errors end in their remedy.
func (c *checks) passes(err error, name, good string) bool {
	if err == nil {
		c.add(OK, name, good, "")
	} else if unavailable, ok := errors.AsType[*llm.UnavailableError](err); ok {
		c.add(Fail, name, unavailable.Cause, unavailable.Remedy)
	} else if detail, remedy, ok := strings.Cut(err.Error(), "; "); ok {
		c.add(Fail, name, detail, remedy)
	} else {
		c.add(Fail, name, detail, "check its permissions and the free space")
	}
	return err == nil
}

// SetupProblems returns what is amiss after init, without running the model.
func (a *App) SetupProblems(ctx context.Context) []Check {
	found := checks{}
	a.checkVault(&found)
	a.checkRivals(ctx, &found)
	a.checkServer(ctx, &found)
	return slices.DeleteFunc(found, func(check Check) bool { return check.Level == OK })
}

// Doctor checks everything that filing depends on.
func (a *App) Doctor(ctx context.Context) []Check {
	var found checks
	found.add(OK, "config", a.Config.Path, "")
	vaultReadable := a.checkVault(&found)
	found.passes(errors.Join(a.Outbox.Prepare(), durable.Probe(durable.OS, a.Config.Outbox)), "outbox", a.Config.Outbox)
	found.passes(a.ledger.View(func(*journal.Journal) error { return nil }), "journal", a.Config.JournalDir())
	found.either(a.Running(), "daemon", "running", "not running", "start it with: vaultd, or: vaultd service install")
	if a.Paused() {
		found.add(Warn, "daemon", "paused", "go on with: vaultctl resume")
	}
	a.checkRivals(ctx, &found)
	if model := a.checkServer(ctx, &found); model != nil {
		a.checkModel(ctx, model, &found)
	}
	if vaultReadable {
		a.checkIndex(ctx, &found)
		a.checkCalibration(&found)
	}
	for _, repository := range a.Repositories(ctx) {
		detail, remedy, _ := strings.Cut(repository.Problem, "; ")
		found.either(repository.Problem == "", "graph", repository.Root+" is current", detail, remedy)
	}
	return found
}

func (a *App) checkVault(found *checks) bool {
	destinations, err := a.Vault.Destinations()
	if err == nil {
		err = a.Vault.Probe()
	}
	if !found.passes(err, "vault", a.Config.Vault) {
		return false
	}
	found.either(len(destinations) > 0, "folders", plain.Count(len(destinations), "destination"),
		"no folder takes lessons yet, so each will be parked with a suggested one",
		"create the first ones with: vaultctl init --topics git,python")
	if a.Config.Layout.Lessons == "" {
		detected, _ := a.Vault.Detect()
		if unlisted := slices.DeleteFunc(detected.Folders, a.Vault.TakesLessons); len(unlisted) > 0 {
			found.add(OK, "left alone", strings.Join(unlisted, ", ")+" (add to folders in the config to file there)", "")
		}
	}
	return true
}

func (a *App) checkRivals(ctx context.Context, found *checks) {
	if err := a.CheckConsumer(); err != nil {
		found.passes(err, "outbox", "")
	}
	if a.ReferenceDaemon(ctx) {
		found.add(Warn, "reference", referenceScript+" runs on this outbox, and will take some of the drops", "stop it, and remove it from your start-up")
	}
	if settings, registered := a.ReferenceHook(); registered {
		found.add(Warn, "reference", "the Python flush hook is registered in "+settings+", so pre-routed notes are left to it",
			"replace the hook with: vaultctl agents install")
	}
}

func (a *App) checkIndex(ctx context.Context, found *checks) {
	ix, err := a.Index(ctx)
	if !found.passes(err, "index", "current") {
		return
	}
	problems, _ := ix.Problems(ctx)
	for _, problem := range problems {
		found.add(Warn, "index", fmt.Sprintf("%s is left out: %s", problem.Path, problem.Reason), "split it, or check its permissions")
	}
}
