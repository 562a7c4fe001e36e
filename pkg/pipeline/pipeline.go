// Package pipeline takes one drop from raw/ to its fate: it claims, classifies,
// routes and drafts it, and commits the result through the ledger. It also
// carries out what a person decides about a parked one.
package pipeline

import (
	"context"
	"time"

	"github.com/vaultd/vaultd/pkg/classify"
	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/ledger"
	"github.com/vaultd/vaultd/pkg/llm"
	"github.com/vaultd/vaultd/pkg/route"
)

const (
	// maxAttempts bounds both the unusable replies and the crashes that one drop may cause.
	maxAttempts = 3
	// maxReplans bounds how often a note may change under a write before the drop waits.
	maxReplans = 5
)

// Judge classifies a drop; *learn.Learner is one.
type Judge interface {
	Judge(ctx context.Context, in classify.Input, reading *llm.Reading) (classify.Judgement, error)
}

// Pipeline handles one drop at a time. Pre-routed notes need only its Ledger.
type Pipeline struct {
	Ledger *ledger.Ledger
	Judge  Judge
	// Model is nil for builtin.
	Model *llm.Client
	// Index, if set, supplies tags, near-duplicates and the names in use.
	Index   *index.Index
	Rewrite bool
	// PlacesHeadings is set once the model has passed the probe of that.
	PlacesHeadings bool
	// Offline, if set, is why the model is not to be tried for now.
	Offline error

	recent []handled
	places route.Places
	listed time.Time
}

// HeldError is a reason for which one file waits while the others go on.
type HeldError struct {
	Reason string
	// Path is where in the outbox it waits.
	Path string
	// Costly says that it failed only after being judged, so tries should be rare.
	Costly bool
}

func (e *HeldError) Error() string { return e.Reason }

// ModelError is why the model cannot be asked. Drops that need no model may go on.
type ModelError struct{ error }

func (e *ModelError) Unwrap() error { return e.error }

func (p *Pipeline) now() time.Time { return p.Ledger.Now() }
