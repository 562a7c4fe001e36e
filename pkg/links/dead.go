package links

import (
	"slices"
	"strings"
)

// Phantom is a link target that opens no file.
type Phantom struct {
	// Sources are the notes that hold such a link, sorted.
	Sources []string `json:"sources"`
	// Suggestions are the files that may have been meant, likeliest first.
	Suggestions []Suggestion `json:"suggestions"`
}

// Reference is a link reduced to its two ends.
type Reference struct {
	// Source is the path of the note that holds the link.
	Source string
	Target string
}

// Phantoms groups dead links by target. Spellings that Obsidian takes for one
// target share an entry, under the first one met.
func Phantoms(dead []Reference, suggester *Suggester) map[string]Phantom {
	spellings := map[string]string{}
	sources := map[string][]string{}
	for _, link := range dead {
		key := identity(link.Target)
		if spellings[key] == "" {
			spellings[key] = link.Target
		}
		sources[key] = append(sources[key], link.Source)
	}
	phantoms := make(map[string]Phantom, len(spellings))
	for key, target := range spellings {
		slices.Sort(sources[key])
		phantoms[target] = Phantom{slices.Compact(sources[key]), suggester.Suggest(target)}
	}
	return phantoms
}

// identity is equal for targets that differ only in case or by ".md".
func identity(target string) string {
	return strings.TrimSuffix(Fold(target), noteExtension)
}
