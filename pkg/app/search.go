package app

import (
	"context"
	"errors"
	"time"

	"github.com/vaultd/vaultd/pkg/embed"
	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/search"
)

// Search finds lessons, project notes, log entries and unfiled drops.
func (a *App) Search(ctx context.Context, query search.Query) (search.Report, error) {
	return withSearcher(ctx, a, func(s search.Searcher) (search.Report, error) { return s.Search(ctx, query) })
}

// Show returns what a search result points at, within budget tokens if that is positive.
func (a *App) Show(ctx context.Context, ref string, budget int) (search.Page, error) {
	return withSearcher(ctx, a, func(s search.Searcher) (search.Page, error) { return s.Show(ctx, ref, budget) })
}

// Candidates returns the top pairs that might be linked, only those of note if it is not empty.
func (a *App) Candidates(ctx context.Context, note string, top int) (search.Candidates, error) {
	return withSearcher(ctx, a, func(s search.Searcher) (search.Candidates, error) { return s.Candidates(ctx, note, top) })
}

// Recall returns the lesson that strongly matches a failed tool's output, or
// nil. To stay within a hook's time it takes the index as it is, if there is one.
func (a *App) Recall(ctx context.Context, output string) (*search.Lesson, error) {
	ix, err := index.OpenReader(a.Config, a.Vault)
	if errors.Is(err, index.ErrNotBuilt) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer ix.Close()
	return search.Searcher{Vault: a.Vault, Index: ix}.Recall(ctx, output)
}

// withSearcher asks a current index, and again if that turns out to be
// damaged, once it has been rebuilt.
func withSearcher[T any](ctx context.Context, a *App, ask func(search.Searcher) (T, error)) (answer T, err error) {
	if err := a.Vault.Check(); err != nil {
		return answer, err
	}
	s := search.Searcher{Vault: a.Vault, Outbox: a.Outbox}
	if a.Config.EmbedModel != "" {
		model, err := a.Model()
		if err != nil {
			return answer, err
		}
		s.Embeddings = embed.Open(a.Config, model)
	}
	for deadline := time.Now().Add(cachePatience); ; time.Sleep(50 * time.Millisecond) {
		if s.Index, err = a.Index(ctx); err != nil {
			return answer, err
		}
		if answer, err = ask(s); !errors.Is(err, index.ErrNotBuilt) || ctx.Err() != nil || time.Now().After(deadline) {
			return answer, err
		}
	}
}
