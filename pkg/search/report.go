package search

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"net/url"
	"strings"
	"time"

	"github.com/vaultd/vaultd/pkg/plain"
	"github.com/vaultd/vaultd/pkg/terms"
	"github.com/vaultd/vaultd/pkg/vault"
)

// Report is the answer to a query.
type Report struct {
	Results []Result `json:"results"`
	// Omitted counts the results that the budget left out.
	Omitted int `json:"omitted"`
	// Notices say what could not be searched.
	Notices []string `json:"notices"`
}

// Result points at a note, a log entry or a drop.
type Result struct {
	// Path is relative to the vault or, unless State is Filed, to the outbox.
	Path    string `json:"path"`
	Title   string `json:"title"`
	Snippet string `json:"snippet"`
	// Score orders the results of one query, from 1 down to 0.
	Score float64 `json:"score"`
	State State   `json:"state"`
	Date  string  `json:"date"`
	// Entry marks one entry of the log at Path, whose heading is Title.
	Entry        bool   `json:"entry,omitempty"`
	SupersededBy string `json:"superseded_by,omitempty"`
}

const maxTitle = 160

func (s Searcher) results(ctx context.Context, found []*candidate, asked *question) ([]Result, error) {
	ids := make([]int64, len(found))
	for i, c := range found {
		ids[i] = c.ID
	}
	notes, err := s.Index.WithIDs(ctx, ids)
	bodies := map[string]string{}
	for _, note := range notes {
		bodies[note.Hash] = note.Body
	}
	var stemmer terms.Stemmer
	results := make([]Result, len(found))
	for i, c := range found {
		if c.state == Filed {
			c.Body = bodies[c.Hash]
		}
		results[i] = Result{
			Path: c.Path, Title: plain.Clip(c.Title, maxTitle), Snippet: asked.snippet(c.Body, &stemmer),
			Score: rounded(c.fused), State: c.state, Date: c.Date.Format(time.DateOnly),
			Entry: c.Kind == vault.ProjectLog, SupersededBy: c.successor,
		}
	}
	return results, err
}

func rounded(score float64) float64 { return math.Round(score*1e4) / 1e4 }

// fill takes the results that fit in budget, counted in their longest form,
// which is JSON. The last one may fit by losing some of its snippet.
func (r *Report) fill(results []Result, budget int) {
	const frame, perResult = 18, 18 // brackets and indentation
	left := budget - frame - terms.Tokens(strings.Join(r.Notices, ""))
	for _, result := range results {
		encoded, _ := json.Marshal(result) // a Result always encodes
		left -= terms.Tokens(string(encoded)) + perResult
		if budget > 0 && left < 0 {
			if room := terms.Tokens(result.Snippet) + left - 1; room >= 0 {
				result.Snippet = terms.Fit(result.Snippet, room) + "…"
				r.Results = append(r.Results, result)
			}
			break
		}
		r.Results = append(r.Results, result)
	}
	r.Omitted = len(results) - len(r.Results)
}

// notice adds a line on what could not be searched, unless it is empty.
func (r *Report) notice(line string) {
	if line != "" {
		r.Notices = append(r.Notices, line)
	}
}

// Text is the report for a reader, safe to print.
func (r Report) Text() string { return r.TextWithLinks(nil) }

// TextWithLinks is Text with, under each filed result, the address that opens
// it in Obsidian.
func (r Report) TextWithLinks(v *vault.Vault) string {
	var text strings.Builder
	for i, result := range r.Results {
		fmt.Fprintf(&text, "%d. %s\n   %s\n", i+1, plain.Line(result.Title+" "+result.remark()), plain.Line(result.Ref()))
		if result.Snippet != "" {
			fmt.Fprintf(&text, "   %s\n", plain.Line(result.Snippet))
		}
		if v != nil && result.State == Filed {
			fmt.Fprintf(&text, "   %s\n", result.address(v))
		}
	}
	if r.Omitted > 0 {
		fmt.Fprintf(&text, "%s did not fit in the budget.\n", plain.Count(r.Omitted, "result"))
	} else if len(r.Results) == 0 {
		text.WriteString("Nothing found.\n")
	}
	for _, notice := range r.Notices {
		fmt.Fprintf(&text, "Note: %s\n", plain.Line(notice))
	}
	return text.String()
}

// Ref names the result for Show.
func (r Result) Ref() string { return r.Path + r.fragment() }

func (r Result) fragment() string {
	if r.Entry {
		return "#" + r.Title
	}
	return ""
}

func (r Result) remark() string {
	switch {
	case r.State != Filed:
		return fmt.Sprintf("[%s, not filed yet]", r.State)
	case r.SupersededBy != "":
		return fmt.Sprintf("[superseded by %s]", r.SupersededBy)
	case r.Entry:
		return fmt.Sprintf("[%s]", r.Date)
	}
	return ""
}

func (r Result) address(v *vault.Vault) string {
	return "obsidian://open?path=" + strings.ReplaceAll(url.QueryEscape(v.Abs(r.Path)+r.fragment()), "+", "%20")
}
