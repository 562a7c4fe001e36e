package search

import (
	"cmp"
	"context"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/terms"
)

const termsShown = 6

// explain fills in what the notes of each pair have in common.
func (s Searcher) explain(ctx context.Context, pairs []Pair) ([]Pair, error) {
	var stemmer terms.Stemmer
	for i := range pairs {
		pair := &pairs[i]
		a, err := s.Index.Note(ctx, pair.A)
		if err != nil {
			return nil, err
		}
		b, err := s.Index.Note(ctx, pair.B)
		if err != nil {
			return nil, err
		}
		if pair.SharedTerms, err = s.sharedTerms(ctx, usage(a, &stemmer), usage(b, &stemmer)); err != nil {
			return nil, err
		}
		pair.SharedTags = []string{}
		for _, tag := range a.Tags {
			if slices.ContainsFunc(b.Tags, func(other string) bool { return strings.EqualFold(tag, other) }) {
				pair.SharedTags = append(pair.SharedTags, tag)
			}
		}
		pair.SameDomain = path.Dir(a.Path) == path.Dir(b.Path)
		pair.Why = pair.reason()
	}
	return pairs, nil
}

// use is how a note uses a stem: its first spelling, and how often.
type use struct {
	spelling string
	count    float64
}

func usage(note index.Note, stemmer *terms.Stemmer) map[string]use {
	uses := map[string]use{}
	// Addresses are rare words that tell a reader nothing.
	words := slices.DeleteFunc(strings.Fields(note.Title+" "+note.Body), func(word string) bool { return strings.Contains(word, "://") })
	for _, term := range terms.Split(strings.Join(words, " ")) {
		if stem := stemmer.Stem(term); len(term) > 1 && !terms.IsFunctionWord(term) {
			uses[stem] = use{cmp.Or(uses[stem].spelling, term), uses[stem].count + 1}
		}
	}
	return uses
}

// sharedTerms returns the words that add most to two notes' resemblance.
func (s Searcher) sharedTerms(ctx context.Context, a, b map[string]use) ([]string, error) {
	shared := slices.DeleteFunc(slices.Sorted(maps.Keys(a)), func(stem string) bool { return b[stem].count == 0 })
	stats, err := s.Index.Statistics(ctx, shared)
	weight := func(stem string) float64 { return stats.IDF(stem) * math.Sqrt(min(a[stem].count, b[stem].count)) }
	slices.SortStableFunc(shared, func(x, y string) int { return cmp.Compare(weight(y), weight(x)) })
	spellings := []string{}
	for _, stem := range shared[:min(len(shared), termsShown)] {
		spellings = append(spellings, a[stem].spelling)
	}
	return spellings, err
}

func (p Pair) reason() string {
	var reasons []string
	if len(p.SharedTerms) > 0 {
		reasons = append(reasons, "both say "+strings.Join(p.SharedTerms, ", "))
	}
	if len(p.SharedTags) > 0 {
		reasons = append(reasons, "both tagged "+strings.Join(p.SharedTags, ", "))
	}
	if p.SameDomain {
		reasons = append(reasons, "same folder")
	}
	return cmp.Or(strings.Join(reasons, "; "), "only small words or names in common")
}
