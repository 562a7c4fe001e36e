package links

import (
	"cmp"
	"iter"
	"math"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/vaultd/vaultd/pkg/terms"
)

// Suggestion is a file that a dead link may have meant.
type Suggestion struct {
	// Target opens that file from anywhere.
	Target string `json:"target"`
	// Score is 1 for the same name, and falls with the edits between names.
	Score float64 `json:"score"`
	Why   Match   `json:"why"`
}

// Match says how a suggestion was found.
type Match string

// The kinds of Match, strongest first.
const (
	// SameName is the target's file name in another folder.
	SameName Match = "basename"
	// Alias is a note that lists the target among its aliases.
	Alias Match = "alias"
	// Fuzzy is a name spelt nearly alike.
	Fuzzy Match = "fuzzy"
)

const (
	maxSuggestions = 3
	aliasScore     = 0.95
	// A fuzzy score ranks below an alias even if only punctuation differs.
	maxFuzzyScore = 0.9
	minLikeness   = 0.6
	// A lookup reads the rarest trigrams' lists up to postingBudget entries,
	// and measures the edit distance to the shortlist that shares the most.
	postingBudget = 2000
	shortlist     = 8
	maxNameRunes  = 255
)

// Suggester finds what dead links may have meant, at a cost per link that does
// not grow with the vault. It is not safe for concurrent use.
type Suggester struct {
	resolver *Resolver
	aliased  map[string][]string
	names    []spelling
	postings map[trigram][]int32
	// shared counts trigrams per name during one lookup, and is zero between.
	shared []int32
}

type spelling struct{ path, text string }

type trigram [3]rune

// NewSuggester returns a Suggester that knows the file names of resolver. Only
// files given to Add are also suggested by alias or likeness.
func NewSuggester(resolver *Resolver) *Suggester {
	return &Suggester{resolver: resolver, aliased: map[string][]string{}, postings: map[trigram][]int32{}}
}

// Add makes the file at p a candidate.
func (s *Suggester) Add(p string, aliases []string) {
	for _, alias := range aliases {
		s.aliased[identity(alias)] = append(s.aliased[identity(alias)], p)
	}
	name := spelling{p, simplify(p)}
	for gram := range trigrams(name.text) {
		s.postings[gram] = append(s.postings[gram], int32(len(s.names)))
	}
	s.names, s.shared = append(s.names, name), append(s.shared, 0)
}

// Suggest returns up to three files for a dead target, likeliest first.
func (s *Suggester) Suggest(target string) []Suggestion {
	found := []Suggestion{}
	offer := func(p string, score float64, why Match) {
		to := s.resolver.To(p)
		isNew := !slices.ContainsFunc(found, func(other Suggestion) bool { return other.Target == to })
		if len(found) < maxSuggestions && isNew && Writable(to) {
			found = append(found, Suggestion{to, math.Round(score*100) / 100, why})
		}
	}
	for _, name := range Names(Fold(target)) {
		for _, f := range s.resolver.named[name] {
			offer(f.path, 1, SameName)
		}
	}
	for _, p := range s.aliased[identity(target)] {
		offer(p, aliasScore, Alias)
	}
	for _, near := range s.nearNames(simplify(target)) {
		offer(near.path, near.likeness*maxFuzzyScore, Fuzzy)
	}
	return found
}

type nearName struct {
	path     string
	likeness float64
}

func (s *Suggester) nearNames(text string) []nearName {
	length := utf8.RuneCountInString(text)
	if length > maxNameRunes {
		return nil
	}
	var near []nearName
	for _, id := range s.sharingMost(text) {
		name := s.names[id]
		longer := max(length, utf8.RuneCountInString(name.text))
		if likeness := 1 - float64(levenshtein.ComputeDistance(text, name.text))/float64(longer); likeness >= minLikeness {
			near = append(near, nearName{name.path, likeness})
		}
	}
	slices.SortFunc(near, func(a, b nearName) int {
		return cmp.Or(cmp.Compare(b.likeness, a.likeness), cmp.Compare(a.path, b.path))
	})
	return near
}

// sharingMost returns the shortlist of names that share most of text's rarer
// trigrams, the nearest in length among equals.
func (s *Suggester) sharingMost(text string) []int32 {
	var lists [][]int32
	for gram := range trigrams(text) {
		lists = append(lists, s.postings[gram])
	}
	slices.SortStableFunc(lists, func(a, b []int32) int { return cmp.Compare(len(a), len(b)) })
	touched := make([]int32, 0, postingBudget)
	budget := postingBudget
	for _, list := range lists {
		list = list[:min(len(list), budget)]
		budget -= len(list)
		for _, id := range list {
			if s.shared[id]++; s.shared[id] == 1 {
				touched = append(touched, id)
			}
		}
	}
	gap := func(id int32) int { return max(len(s.names[id].text)-len(text), len(text)-len(s.names[id].text)) }
	best := make([]int32, 0, shortlist+1)
	for _, id := range touched {
		at := len(best)
		for at > 0 && (s.shared[best[at-1]] < s.shared[id] || s.shared[best[at-1]] == s.shared[id] && gap(best[at-1]) > gap(id)) {
			at--
		}
		if at < shortlist {
			best = slices.Insert(best, at, id)[:min(len(best)+1, shortlist)]
		}
	}
	for _, id := range touched {
		s.shared[id] = 0
	}
	return best
}

// simplify reduces a path to the words of its file name.
func simplify(p string) string {
	name := strings.TrimSuffix(terms.Fold(path.Base(p)), noteExtension)
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsPunct(r)
	}), " ")
}

// trigrams yields each run of three characters of text, padded at both ends.
func trigrams(text string) iter.Seq[trigram] {
	return func(yield func(trigram) bool) {
		if text == "" {
			return
		}
		gram := trigram{' ', ' ', ' '}
		for _, r := range text + " " {
			if gram = (trigram{gram[1], gram[2], r}); !yield(gram) {
				return
			}
		}
	}
}
