package app

import (
	"context"
	"path"
	"slices"

	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/pipeline"
	"github.com/vaultd/vaultd/pkg/vault"
)

// Acceptance is what accepting a parked drop did.
type Acceptance struct {
	LogLine
	// Retried lists the other drops that had waited for a folder or project which
	// this created.
	Retried []string `json:"retried"`
}

func (a *App) pipeline() *pipeline.Pipeline { return &pipeline.Pipeline{Ledger: a.ledger} }

func (a *App) indexedPipeline(ctx context.Context) (*pipeline.Pipeline, error) {
	ix, err := a.Index(ctx)
	return &pipeline.Pipeline{Ledger: a.ledger, Index: ix}, err
}

// Reviews lists the parked drops, oldest first.
func (a *App) Reviews(ctx context.Context) ([]pipeline.Review, error) {
	return a.pipeline().Reviews(ctx)
}

// Review returns one parked drop.
func (a *App) Review(id string) (pipeline.Review, error) { return a.pipeline().Review(id) }

// Preview returns, as a diff, what Accept would write.
func (a *App) Preview(ctx context.Context, id string, choice pipeline.Choice) (string, error) {
	// A screen previews at every key, which is too often to look through a large vault.
	a.mutex.Lock()
	p := &pipeline.Pipeline{Ledger: a.ledger, Index: a.reader}
	a.mutex.Unlock()
	if p.Index == nil {
		var err error
		if p, err = a.indexedPipeline(ctx); err != nil {
			return "", err
		}
	}
	edits, err := p.Preview(ctx, id, choice)
	if err != nil {
		return "", err
	}
	return a.Diff(edits)
}

// Accept files a parked drop. If that creates a folder or a project, the drops
// that waited for it are retried.
func (a *App) Accept(ctx context.Context, id string, choice pipeline.Choice) (Acceptance, error) {
	p, err := a.indexedPipeline(ctx)
	if err != nil {
		return Acceptance{}, err
	}
	accepted, err := p.Accept(ctx, id, choice)
	result := Acceptance{NewLogLine(accepted.Fate), []string{}}
	if err != nil || !accepted.Created.New {
		return result, err
	}
	if folder := accepted.Created.Folder; folder != "" && !a.Vault.TakesLessons(folder) {
		if err := a.listFolder(folder); err != nil {
			return result, err
		}
	}
	reviews, err := p.Reviews(ctx)
	for _, review := range reviews {
		if err == nil && waitsFor(review, accepted.Created) {
			err = p.Retry(ctx, review.ID)
			result.Retried = append(result.Retried, review.ID)
		}
	}
	return result, err
}

// listFolder makes a new folder of a flat vault a destination, here and in the config.
func (a *App) listFolder(folder string) error {
	a.Vault.AddFolder(folder)
	return config.Update(a.Config.Path, config.Setting{Table: "layout", Key: "folders", Value: a.Vault.Layout().Folders})
}

func waitsFor(review pipeline.Review, created journal.Suggestion) bool {
	name := func(rel string) string { return vault.Fold(path.Base(rel)) }
	return !review.Restricted && slices.ContainsFunc(review.Suggestions, func(wanted journal.Suggestion) bool {
		return wanted.New && name(wanted.Folder) == name(created.Folder) && name(wanted.Project) == name(created.Project)
	})
}

// Reject keeps a parked drop in rejected/, and files nothing.
func (a *App) Reject(ctx context.Context, id string, by journal.Actor) (LogLine, error) {
	fate, err := a.pipeline().Reject(ctx, id, by)
	return NewLogLine(fate), err
}

// Retry sends a parked drop back to raw/.
func (a *App) Retry(ctx context.Context, id string) error { return a.pipeline().Retry(ctx, id) }
