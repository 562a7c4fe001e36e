// Package search gives lessons back: to a query, to a failed tool's error, and
// as candidates for a link.
//
// A query is ranked in several channels, any of which may be missing, and the
// ranks are fused. Nothing private and no secret is ever returned.
package search

import (
	"cmp"
	"context"
	"slices"

	"github.com/vaultd/vaultd/pkg/embed"
	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/queue"
	"github.com/vaultd/vaultd/pkg/vault"
)

// The number of results of a query that sets no limit, and the most of any.
const (
	DefaultLimit = 10
	MaxLimit     = 1000
)

// Searcher answers from one vault. Embeddings and Outbox may be nil.
type Searcher struct {
	Vault      *vault.Vault
	Index      *index.Index
	Embeddings *embed.Store
	Outbox     *queue.Outbox
}

// Query is a search. Any text is valid: none of it is syntax.
type Query struct {
	Text  string
	Limit int
	// Budget bounds the tokens of the results; 0 means no bound.
	Budget int
	Filter index.Filter
}

// State says where a result is.
type State string

// The states of a result.
const (
	Filed   State = "filed"
	Waiting State = "waiting"
	Parked  State = "parked"
)

// candidate is a note or a drop that some channel found.
type candidate struct {
	index.Note
	state State
	wording
	// meaning is its cosine with the query, if it is embedded.
	meaning   float64
	embedded  bool
	fused     float64
	successor string
}

// Search ranks the vault's notes and log entries, and the outbox's drops beside them.
func (s Searcher) Search(ctx context.Context, q Query) (Report, error) {
	q.Limit = min(cmp.Or(max(0, q.Limit), DefaultLimit), MaxLimit)
	asked, err := s.parse(ctx, q.Text)
	if err != nil {
		return Report{}, err
	}
	found, err := s.byText(ctx, q, asked)
	if err != nil {
		return Report{}, err
	}
	report := Report{Results: []Result{}, Notices: []string{}}
	unfiled, notice := s.inOutbox(q, asked)
	report.notice(notice)
	found = append(found, unfiled...)
	if s.Embeddings != nil && len(asked.stems) > 0 {
		if found, notice, err = s.byMeaning(ctx, q, found); err != nil {
			return Report{}, err
		}
		report.notice(notice)
	}
	found = slices.DeleteFunc(found, func(c *candidate) bool { return c.state == Filed && !s.offers(c.Path) })
	if err := s.fuse(ctx, found); err != nil {
		return Report{}, err
	}
	if found, err = s.putSuccessorsFirst(ctx, found, q); err != nil {
		return Report{}, err
	}
	results, err := s.results(ctx, found[:min(len(found), q.Limit)], asked)
	report.fill(results, q.Budget)
	return report, err
}

// shows asks the config in force, which may be newer than the index.
func (s Searcher) shows(path string) bool { return s.Vault.Classify(path).Kind != vault.Private }

// offers also asks the disk: the note may just have been deleted, or moved
// somewhere private.
func (s Searcher) offers(path string) bool {
	_, err := s.Vault.Stat(path)
	return err == nil && s.shows(path)
}

// byText finds the notes that hold the query's words or, if it has none, its very signs.
func (s Searcher) byText(ctx context.Context, q Query, asked *question) (found []*candidate, err error) {
	const effort, shortlist = 6000, 50
	if len(asked.stems) == 0 {
		notes, err := s.Index.Containing(ctx, asked.text, q.Filter, q.Limit)
		for _, note := range notes {
			found = append(found, &candidate{Note: note, state: Filed, wording: wording{text: 1}})
		}
		return found, err
	}
	hits, err := s.Index.Match(ctx, index.Probe{
		Stems: asked.probes(), Stats: asked.stats, Filter: q.Filter,
		Effort: effort, Shortlist: max(shortlist, q.Limit),
	})
	for _, hit := range hits {
		if w := asked.score(hit); w.text > 0 {
			found = append(found, &candidate{Note: hit.Note, state: Filed, wording: w})
		}
	}
	return found, err
}
