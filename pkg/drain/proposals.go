package drain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/ledger"
	"github.com/vaultd/vaultd/pkg/vault"
)

// ProposalPrefix begins the id of every proposed link, and no other id.
const ProposalPrefix = "link-"

// ErrNoProposal means that no proposed link has the id given.
var ErrNoProposal = errors.New("no such link is proposed: it was settled, or one of its notes changed; see: vaultctl review list")

// Proposal is a link that waits for a person's decision.
type Proposal struct {
	ID string `json:"id"`
	A  End    `json:"a"`
	B  End    `json:"b"`
	// Score is the model's probability, or the notes' similarity if it did not judge.
	Score float64 `json:"score"`
	// Why says why the link was not simply made.
	Why string `json:"why"`
}

// End is one note of a Proposal.
type End struct {
	Path string `json:"path"`
	// Quote is this note's sentence that the other note would carry.
	Quote string `json:"quote"`
}

func proposalID(pair journal.Pair) string {
	const digits = 10
	return ProposalPrefix + vault.Hash(fmt.Append(nil, keyOf(pair)))[:digits]
}

// Proposals lists the links that wait for a decision, the likeliest first.
func (l Links) Proposals(ctx context.Context) ([]Proposal, error) {
	v, err := l.verdicts(ctx)
	if err != nil {
		return nil, err
	}
	proposals := []Proposal{}
	for _, p := range v.pairs {
		if p.Verdict == journal.Proposed {
			proposals = append(proposals, Proposal{proposalID(p), End{p.A.Path, p.A.Quote}, End{p.B.Path, p.B.Quote}, p.Score, p.Why})
		}
	}
	slices.SortFunc(proposals, func(a, b Proposal) int { return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.ID, b.ID)) })
	return proposals, nil
}

// Preview returns the edits that Accept would make.
func (l Links) Preview(ctx context.Context, id string) ([]vault.Edit, error) {
	pair, err := l.proposal(ctx, id)
	if err != nil {
		return nil, err
	}
	return l.edits(ctx, pair)
}

// Accept makes a proposed link, and returns the id that undoes it.
func (l Links) Accept(ctx context.Context, id string, by journal.Actor) (changeID string, err error) {
	pair, err := l.proposal(ctx, id)
	if err != nil {
		return "", err
	}
	edits, err := l.edits(ctx, pair)
	if err != nil {
		return "", err
	}
	return l.commit(ctx, by, pair, edits)
}

// Reject refuses a proposed link for good.
func (l Links) Reject(ctx context.Context, id string, by journal.Actor) error {
	pair, err := l.proposal(ctx, id)
	if err != nil {
		return err
	}
	pair.Verdict, pair.Why, pair.A.Quote, pair.B.Quote = journal.Declined, "", "", ""
	return l.Ledger.Do(ctx, func(tx *ledger.Tx) error { return record(tx, by, []journal.Pair{pair}, nil) })
}

func (l Links) proposal(ctx context.Context, id string) (journal.Pair, error) {
	v, err := l.verdicts(ctx)
	if err != nil {
		return journal.Pair{}, err
	}
	for _, pair := range v.pairs {
		if pair.Verdict == journal.Proposed && proposalID(pair) == id {
			return pair, nil
		}
	}
	return journal.Pair{}, fmt.Errorf("%s: %w", id, ErrNoProposal)
}
