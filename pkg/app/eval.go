package app

import (
	"cmp"
	"context"
	"slices"

	"github.com/vaultd/vaultd/pkg/classify"
	"github.com/vaultd/vaultd/pkg/evaluate"
	"github.com/vaultd/vaultd/pkg/learn"
	"github.com/vaultd/vaultd/pkg/llm"
)

// EvalOptions says how to measure filing.
type EvalOptions struct {
	// Model replaces the configured model, if set.
	Model string
	// Sample is about how many notes are tested when a model has to read them.
	Sample int
	// Embedding and Judging follow the two stages of the work.
	Embedding, Judging func(done, total int)
}

// Evaluation is how well some models file this vault.
type Evaluation struct {
	Model      string `json:"model"`
	EmbedModel string `json:"embed_model"`
	evaluate.Report
}

// Eval cross-validates filing on the vault's own lessons. It writes only caches.
func (a *App) Eval(ctx context.Context, options EvalOptions) (Evaluation, error) {
	cfg := a.Config
	cfg.Model = cmp.Or(options.Model, cfg.Model)
	model, err := llm.New(cfg)
	if err != nil {
		return Evaluation{}, err
	}
	if err := model.Ready(ctx); err != nil {
		return Evaluation{}, err
	}
	ix, err := a.Index(ctx)
	if err != nil {
		return Evaluation{}, err
	}
	learning := a.Learning(ix, model)
	plan := evaluate.Plan{MaxWrong: cfg.MaxWrong, Progress: options.Judging}
	if plan.Folders, plan.Examples, err = learning.Examples(ctx); err != nil {
		return Evaluation{}, err
	}
	plan.Examples = slices.DeleteFunc(plan.Examples, func(e classify.Example) bool { return e.Folder == "" })
	if model.Embeds() {
		plan.Evidence.Embeddings = true
		if plan.Yardsticks, err = learn.EmbedTopics(ctx, learning.Embeddings, plan.Folders); err != nil {
			return Evaluation{}, err
		}
		if err := learn.EmbedLessons(ctx, learning.Embeddings, plan.Examples, options.Embedding); err != nil {
			return Evaluation{}, err
		}
	}
	if model.Judges() {
		plan.Sample(options.Sample)
		if plan.Evidence.Advisor, err = learn.NewAdvisor(ctx, model, cfg.CacheDir()); err != nil {
			return Evaluation{}, err
		}
	}
	report, err := plan.Run(ctx)
	return Evaluation{cfg.Model, cfg.EmbedModel, report}, err
}
