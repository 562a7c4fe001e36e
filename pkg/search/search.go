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
	"strings"

	"github.com/vaultd/vaultd/pkg/embed"
	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/terms"
	"github.com/vaultd/vaultd/pkg/vault"
)

// DefaultLimit is the number of results of a query that sets no limit.
const DefaultLimit = 10

// Searcher answers from one vault. Embeddings may be nil.
type Searcher struct {
	Vault      *vault.Vault
	Index      *index.Index
	Embeddings *embed.Store
}

// Query is a search. Any text is valid: none of it is syntax.
type Query struct {
	Text  string
	Limit int
	// Budget bounds the tokens of the results; 0 means no bound.
	Budget int
	Filter index.Filter
}

// Drop is a drop that is not in the vault yet. Its Path is relative to the outbox.
type Drop struct {
	index.Note
	State State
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

// Search ranks the vault's notes and log entries, and drops beside them.
func (s Searcher) Search(ctx context.Context, q Query, drops ...Drop) (Report, error) {
	q.Limit = cmp.Or(max(0, q.Limit), DefaultLimit)
	asked, err := s.parse(ctx, q.Text)
	if err != nil {
		return Report{}, err
	}
	found, err := s.byText(ctx, q, asked, drops)
	if err != nil {
		return Report{}, err
	}
	report := Report{Results: []Result{}, Notices: []string{}}
	if s.Embeddings != nil && len(asked.stems) > 0 {
		var notice string
		if found, notice, err = s.byMeaning(ctx, q, found); err != nil {
			return Report{}, err
		}
		report.Notice(notice)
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

// byText finds what holds the query's words or, if it has none, its very signs.
func (s Searcher) byText(ctx context.Context, q Query, asked *question, drops []Drop) (found []*candidate, err error) {
	const effort, shortlist = 6000, 50
	drops = slices.DeleteFunc(slices.Clone(drops), func(d Drop) bool { return !q.Filter.Admits(d.Note) })
	if len(asked.stems) == 0 {
		return s.bySigns(ctx, q, drops)
	}
	hits, err := s.Index.Match(ctx, index.Probe{
		Stems: asked.probes(), Stats: asked.stats, Filter: q.Filter,
		Effort: max(effort, q.Limit), Shortlist: max(shortlist, q.Limit),
	})
	var stemmer terms.Stemmer
	add := func(hit index.Hit, state State) {
		c := &candidate{Note: hit.Note, state: state}
		if c.wording = asked.score(hit); c.text > 0 {
			found = append(found, c)
		}
	}
	for _, hit := range hits {
		add(hit, Filed)
	}
	for _, drop := range drops {
		add(index.NewHit(drop.Note, &stemmer), drop.State)
	}
	return found, err
}

func (s Searcher) bySigns(ctx context.Context, q Query, drops []Drop) (found []*candidate, err error) {
	signs := strings.TrimSpace(q.Text)
	notes, err := s.Index.Containing(ctx, signs, q.Filter, q.Limit)
	for _, note := range notes {
		found = append(found, &candidate{Note: note, state: Filed, wording: wording{text: 1}})
	}
	for _, drop := range drops {
		if strings.Contains(drop.Title, signs) || strings.Contains(drop.Body, signs) {
			found = append(found, &candidate{Note: drop.Note, state: drop.State, wording: wording{text: 1}})
		}
	}
	return found, err
}
