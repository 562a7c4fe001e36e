package app

import (
	"context"

	"github.com/vaultd/vaultd/pkg/drain"
	"github.com/vaultd/vaultd/pkg/journal"
)

// Proposals lists the links that wait for a decision, the likeliest first.
func (a *App) Proposals(ctx context.Context) ([]drain.Proposal, error) {
	l, err := a.links(ctx)
	if err != nil {
		return nil, err
	}
	return l.Proposals(ctx)
}

// PreviewProposal returns the diff that accepting a proposed link would apply.
func (a *App) PreviewProposal(ctx context.Context, id string) (string, error) {
	l, err := a.links(ctx)
	if err != nil {
		return "", err
	}
	edits, err := l.Preview(ctx, id)
	if err != nil {
		return "", err
	}
	return a.Diff(edits)
}

// AcceptProposal makes a proposed link, and returns the id that undoes it.
func (a *App) AcceptProposal(ctx context.Context, id string, by journal.Actor) (changeID string, err error) {
	l, err := a.links(ctx)
	if err != nil {
		return "", err
	}
	return l.Accept(ctx, id, by)
}

// RejectProposal refuses a proposed link for good.
func (a *App) RejectProposal(ctx context.Context, id string, by journal.Actor) error {
	l, err := a.links(ctx)
	if err != nil {
		return err
	}
	return l.Reject(ctx, id, by)
}

func (a *App) links(ctx context.Context) (drain.Links, error) {
	ix, err := a.Index(ctx)
	return drain.Links{Vault: a.Vault, Ledger: a.ledger, Index: ix}, err
}
