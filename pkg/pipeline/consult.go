package pipeline

import (
	"context"
	"errors"

	"github.com/vaultd/vaultd/pkg/classify"
	"github.com/vaultd/vaultd/pkg/draft"
	"github.com/vaultd/vaultd/pkg/llm"
	"github.com/vaultd/vaultd/pkg/route"
)

// consult runs CLASSIFY, ROUTE and DRAFT, with no lock held. Both model calls share
// one reading of the drop.
func (p *Pipeline) consult(ctx context.Context, j *job) error {
	d := j.drop
	if p.Index != nil && d.Supersedes == "" {
		twin, err := p.Index.NearDuplicate(ctx, d.Subject, d.Body)
		if err != nil {
			return err
		}
		// The index may not have heard yet that the note was deleted.
		if _, err := p.Ledger.Vault.Stat(twin); twin != "" && err == nil {
			j.decision = route.Park("it repeats %s almost word for word; reject it, or choose a folder to keep both", twin)
			return nil
		}
	}
	reading := p.Model.Read(d.Subject, d.Body)
	var err error
	for range maxAttempts {
		if err = p.judgeAndDraft(ctx, j, reading); !errors.Is(err, llm.ErrBadReply) {
			break
		}
	}
	if reading != nil {
		used := reading.Usage
		j.cost.ModelCalls, j.cost.PromptTokens, j.cost.OutputTokens = used.Calls, used.PromptTokens, used.OutputTokens
	}
	if errors.Is(err, llm.ErrBadReply) {
		j.decision = route.Park("%v, %d times over; choose its folder, or retry it", err, maxAttempts)
		return nil
	}
	return err
}

func (p *Pipeline) judgeAndDraft(ctx context.Context, j *job, reading *llm.Reading) error {
	if d := j.drop; j.decision.Folder == "" {
		judgement, err := p.Judge.Judge(ctx, classify.Input{Subject: d.Subject, Body: d.Body, Tags: d.Tags, Project: d.ProjectName()}, reading)
		if err != nil {
			return err
		}
		j.decision, err = p.route(d, func(places route.Places) route.Decision { return route.Judged(d, judgement, places) })
		if err != nil {
			return err
		}
	}
	return p.compose(ctx, j, reading)
}

// compose drafts a drop that is to be a note.
func (p *Pipeline) compose(ctx context.Context, j *job, reading *llm.Reading) (err error) {
	if j.decision.Parked() || j.decision.Log != "" {
		return nil
	}
	v := p.Ledger.Vault
	request := draft.Request{
		Drop: j.drop, Topic: v.FolderName(j.decision.Folder), Words: v.Words(),
		Reading: reading, PlacesHeadings: p.PlacesHeadings, Rewrite: p.Rewrite,
	}
	if p.Index != nil {
		vocabulary, err := p.Index.Tags(ctx)
		if err != nil {
			return err
		}
		request.Vocabulary = vocabulary.All
	}
	j.draft, err = draft.Compose(ctx, request)
	return err
}
