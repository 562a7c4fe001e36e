package app

import (
	"github.com/vaultd/vaultd/pkg/embed"
	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/learn"
	"github.com/vaultd/vaultd/pkg/llm"
)

// Learning returns what a learner needs of this vault. The model may be nil.
func (a *App) Learning(ix *index.Index, model *llm.Client) learn.Options {
	return learn.Options{
		Config: a.Config, Vault: a.Vault, Index: ix, Model: model,
		Embeddings: embed.Open(a.Config, model), Reviewed: a.reviewed,
	}
}

func (a *App) reviewed() (map[string]bool, error) {
	ids := map[string]bool{}
	err := a.ledger.View(func(j *journal.Journal) error {
		for id, drop := range j.State.Drops.All() {
			if drop.Outcome == journal.Filed && (drop.By == journal.ByPerson || drop.Moved) {
				ids[id] = true
			}
		}
		return nil
	})
	return ids, err
}
