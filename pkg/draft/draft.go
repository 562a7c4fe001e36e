// Package draft turns a drop into a note or a log entry. The drop's text stays
// whole and in order; all that is added is tags, a description quoted from it,
// and headings.
package draft

import (
	"context"
	"errors"

	"github.com/vaultd/vaultd/pkg/drop"
	"github.com/vaultd/vaultd/pkg/llm"
	"github.com/vaultd/vaultd/pkg/vault"
)

// Draft is the part of a note that does not depend on when or under what name it is written.
type Draft struct {
	Description string
	Tags        []string
	Body        string
	// Notice says why a rewrite that was asked for is not used. It quotes no text.
	Notice string
}

// Request is a drop bound for a folder.
type Request struct {
	Drop drop.Drop
	// Topic is the folder's name.
	Topic string
	Words vault.Words
	// Vocabulary counts the vault's tags.
	Vocabulary map[string]int
	// Reading is nil without a model.
	Reading *llm.Reading
	// PlacesHeadings says that the model has passed ProbeHeadings.
	PlacesHeadings bool
	Rewrite        bool
}

// Compose drafts a reusable note.
func Compose(ctx context.Context, request Request) (Draft, error) {
	d := request.Drop
	candidates := descriptions(d.Subject, d.Body)
	draft := Draft{Body: markedHeadings(d.Body)}
	var said suggestion
	if request.Reading != nil {
		var err error
		if said, err = ask(ctx, request.Reading, d, candidates); err != nil {
			return Draft{}, err
		}
	}
	if draft.Description = said.description; draft.Description == "" && len(candidates) > 0 {
		draft.Description = candidates[0]
	}
	draft.Tags = chooseTags(request, said.tags)

	var body string
	var err error
	switch {
	case request.Reading == nil:
	case request.Rewrite:
		if body, err = rewrite(ctx, request); errors.Is(err, llm.ErrBadReply) || errors.Is(err, errUnfaithful) {
			draft.Notice = "the rewrite was rejected, so the original words were filed: " + err.Error()
			return draft, nil
		}
	case request.PlacesHeadings && draft.Body == d.Body:
		if body, err = modelHeadings(ctx, request.Reading, d.Body, request.Words); errors.Is(err, llm.ErrBadReply) {
			return draft, nil // no heading is better than a wrong one
		}
	}
	if body != "" {
		draft.Body = body
	}
	return draft, err
}
