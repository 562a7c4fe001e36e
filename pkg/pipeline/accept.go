package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/vaultd/vaultd/pkg/drop"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/ledger"
	"github.com/vaultd/vaultd/pkg/queue"
	"github.com/vaultd/vaultd/pkg/route"
	"github.com/vaultd/vaultd/pkg/vault"
)

// ErrRestricted refuses to release a secret or a script for anyone but a person at a terminal.
var ErrRestricted = errors.New("it holds a secret or a script, which only a person at a terminal can release; run: vaultctl review")

// Choice is a decision on a parked drop. With neither Folder nor Project, it
// takes the likeliest destination, which needs Create if it is new.
type Choice struct {
	Folder  string
	Project string
	// Log defaults to the one that the drop names, then to the decisions.
	Log vault.Log
	// Create makes a missing folder or project even if the name looks like a slip
	// for an existing one. A person needs it only then; an agent always does.
	Create bool
	By     journal.Actor
	// Release is a person's word, at a terminal, that a restricted drop may be filed.
	Release bool
}

// Accepted is the result of Accept.
type Accepted struct {
	Result
	// Created is the new folder or project, if there is one.
	Created journal.Suggestion
}

// Preview returns the edits that Accept would make.
func (p *Pipeline) Preview(ctx context.Context, id string, choice Choice) (edits []vault.Edit, err error) {
	choice.Release = true // nothing is written, and diffs are redacted
	err = p.Ledger.View(func(history *journal.Journal) error {
		j, err := p.choose(ctx, history, id, choice)
		if err == nil {
			edits, err = p.edits(ctx, j)
		}
		return err
	})
	return edits, err
}

// Accept files a parked drop as chosen. It needs no model.
func (p *Pipeline) Accept(ctx context.Context, id string, choice Choice) (accepted Accepted, err error) {
	err = p.Ledger.Do(ctx, func(tx *ledger.Tx) error {
		j, err := p.choose(ctx, tx.Journal, id, choice)
		if err != nil {
			return err
		}
		if len(j.folders) > 0 && j.decision.Log != "" {
			accepted.Created = journal.Suggestion{Project: j.decision.Folder, New: true}
		} else if len(j.folders) > 0 {
			accepted.Created = journal.Suggestion{Folder: j.decision.Folder, New: true}
		}
		accepted.Result, err = p.commit(ctx, tx, j)
		return err
	})
	return accepted, err
}

// choose turns a parked drop into a job bound for the chosen place.
func (p *Pipeline) choose(ctx context.Context, history *journal.Journal, id string, choice Choice) (*job, error) {
	j, err := p.parkedJob(history, id)
	switch {
	case err != nil:
		return nil, err
	case j.hazard != nil && (!choice.Release || choice.By == journal.ByAgent):
		return nil, ErrRestricted
	case j.unread != nil:
		return nil, j.unread
	case j.drop.Body == "":
		return nil, errors.New("it has no text to file; edit it or reject it")
	case choice.Folder != "" && choice.Project != "":
		return nil, errors.New("choose a folder or a project, not both")
	}
	j.by = cmp.Or(choice.By, journal.ByPerson)
	if j.drop.Directive != nil {
		if choice.Folder+choice.Project == "" {
			j.decision = route.Decision{}
			return j, nil
		}
		if j.drop, err = drop.Parse(queue.Stem(path.Base(cmp.Or(j.drop.Directive.Path, j.name))), []byte(j.drop.Body)); err != nil {
			return nil, err
		}
	}
	if err := p.aim(j, choice); err != nil {
		return nil, err
	}
	return j, p.compose(ctx, j, nil)
}

func (p *Pipeline) aim(j *job, choice Choice) error {
	if err := p.listPlaces(); err != nil {
		return err
	}
	places, suggestions := p.places, j.decision.Suggestions
	suggested := false
	if choice.Folder+choice.Project == "" {
		switch direct := route.Direct(j.drop, places); {
		case choice.Log != "" && j.drop.ProjectName() != "":
			choice.Project = j.drop.ProjectName()
		case len(suggestions) > 0:
			choice.Folder, choice.Project, suggested = suggestions[0].Folder, suggestions[0].Project, true
		case direct.Folder != "":
			j.decision = direct
			return nil
		default:
			return errors.New("it has no likely destination; name one with --folder or --project")
		}
	}
	log := cmp.Or(choice.Log, vault.Decision)
	if choice.Log == "" && j.drop.Log.File() != "" {
		log = j.drop.Log
	}
	if log.File() == "" {
		return fmt.Errorf("there is no %q log; use decision, review or revision", string(log))
	}
	if j.decision = route.ToFolder(choice.Folder, places); choice.Project != "" {
		j.decision = route.ToProject(choice.Project, log, 1, places)
	}
	if !j.decision.Parked() {
		return nil
	}
	options := j.decision.Suggestions
	absent := slices.ContainsFunc(options, func(s journal.Suggestion) bool { return s.New })
	if !absent {
		return errors.New(j.decision.Reason)
	}
	// Falling back on the runner-up would misfile it, and teach that as a person's choice.
	if !choice.Create && suggested {
		return fmt.Errorf("its likeliest place, %q, does not exist; create it with --create, or name another with --folder or --project", choice.Folder+choice.Project)
	}
	if !choice.Create && (len(options) > 1 || j.by == journal.ByAgent) {
		return fmt.Errorf("%s (with --create)", j.decision.Reason)
	}
	return p.aimAtNew(j, choice, log)
}

// aimAtNew binds a job for a folder or a project that is to be created.
func (p *Pipeline) aimAtNew(j *job, choice Choice, log vault.Log) error {
	v := p.Ledger.Vault
	name, root := choice.Folder, v.Layout().Lessons
	if choice.Project != "" {
		if name, root = choice.Project, v.Layout().Projects; root == "" {
			return errors.New("the vault has no folder for projects; set projects under [layout] in the config")
		}
	}
	if name = strings.ReplaceAll(strings.TrimSpace(name), `\`, "/"); !fs.ValidPath(strings.TrimSuffix(name, "/")) {
		return fmt.Errorf("%w: %q is not a folder name", vault.ErrUnsafePath, name)
	}
	if !strings.HasPrefix(vault.Fold(name), vault.Fold(root)+"/") {
		name = path.Join(root, name)
	}
	folder, err := v.Resolve(name)
	if err != nil {
		return err
	}
	j.decision, j.folders = route.Decision{Folder: folder, Confidence: 1}, []string{folder}
	if choice.Project != "" {
		j.decision.Log = log
		return nil
	}
	// A flat vault takes in a new folder, but an old one that was left out stays private.
	if _, err := v.Stat(folder); !v.TakesLessons(folder) && (root != "" || err == nil || j.by == journal.ByAgent) {
		return fmt.Errorf("%s is not open to lessons; add it to folders under [layout] in the config", folder)
	}
	return nil
}
