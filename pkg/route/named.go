package route

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/vaultd/vaultd/pkg/classify"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/terms"
	"github.com/vaultd/vaultd/pkg/vault"
)

const (
	maxSuggestions = 4
	minSuggested   = 0.02
)

// ToFolder sends a drop to the destination that a typed name means.
func ToFolder(name string, places Places) Decision {
	pathOf := func(d vault.Destination) string { return d.Path }
	matches := paths(vault.MatchDestinations(places.Destinations, name), pathOf)
	if len(matches) == 1 {
		return Decision{Folder: matches[0], Confidence: 1}
	}
	return unmatched("folder", name, matches, paths(places.Destinations, pathOf), 1,
		func(folder string) journal.Suggestion { return journal.Suggestion{Folder: folder} })
}

// ToProject sends a drop to a log of the project that a typed name means.
func ToProject(name string, log vault.Log, confidence float64, places Places) Decision {
	pathOf := func(p vault.Project) string { return p.Path }
	matches := paths(vault.MatchProjects(places.Projects, name), pathOf)
	if len(matches) == 1 {
		return Decision{Folder: matches[0], Log: log, Confidence: confidence}
	}
	return unmatched("project", name, matches, paths(places.Projects, pathOf), confidence,
		func(project string) journal.Suggestion { return journal.Suggestion{Project: project} })
}

// unmatched parks a drop whose name means several places, or none.
func unmatched(kind, name string, matches, all []string, probability float64, suggest func(string) journal.Suggestion) Decision {
	decision := Park("the %s %q could be %s; choose one", kind, name, strings.Join(matches, " or "))
	var options []journal.Suggestion
	if len(matches) == 0 {
		decision = Park("there is no %s %q; create it, or choose another", kind, name)
		if matches = near(name, all); len(matches) > 0 {
			decision = Park("there is no %s %q; did you mean %s? Choose, or create it", kind, name, strings.Join(matches, " or "))
		}
		created := suggest(name)
		created.New = true
		options = append(options, created)
	}
	for _, match := range slices.Backward(matches) {
		options = slices.Insert(options, 0, suggest(match))
	}
	for i := range options {
		options[i].Probability = probability / float64(len(options))
	}
	decision.Suggestions = options
	return decision
}

// near returns up to three paths whose last name is spelt like name.
func near(name string, all []string) []string {
	wanted := terms.Fold(path.Base(name[:min(len(name), 255)]))
	distance := func(candidate string) int {
		folded := terms.Fold(path.Base(candidate))
		if min(len(folded), len(wanted)) >= 3 && (strings.Contains(folded, wanted) || strings.Contains(wanted, folded)) {
			return 1
		}
		return levenshtein.ComputeDistance(folded, wanted)
	}
	found := slices.DeleteFunc(slices.Clone(all), func(candidate string) bool { return distance(candidate) > max(2, len(wanted)/3) })
	slices.SortStableFunc(found, func(a, b string) int { return distance(a) - distance(b) })
	return found[:min(len(found), 3)]
}

// suggestions offers a decision for a project as a choice instead of making it.
func (d Decision) suggestions() []journal.Suggestion {
	if d.Parked() {
		return d.Suggestions
	}
	return []journal.Suggestion{{Project: d.Folder, Probability: d.Confidence}}
}

func folderSuggestions(judgement classify.Judgement) []journal.Suggestion {
	reusable := 1 - judgement.ProjectScope
	var suggestions []journal.Suggestion
	for i, option := range judgement.Folders {
		if i < 3 || option.Probability >= minSuggested {
			suggestions = append(suggestions, journal.Suggestion{Folder: option.Folder, Probability: reusable * option.Probability})
		}
	}
	if judgement.NewFolder != "" {
		suggestions = append(suggestions, journal.Suggestion{Folder: judgement.NewFolder, New: true, Probability: reusable * judgement.None})
	}
	return suggestions
}

func likeliest(suggestions []journal.Suggestion) []journal.Suggestion {
	slices.SortStableFunc(suggestions, func(a, b journal.Suggestion) int { return cmp.Compare(b.Probability, a.Probability) })
	return suggestions[:min(len(suggestions), maxSuggestions)]
}

func paths[T any](places []T, pathOf func(T) string) []string {
	all := make([]string, len(places))
	for i, place := range places {
		all[i] = pathOf(place)
	}
	return all
}
