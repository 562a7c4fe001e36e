package reviewui

import (
	"slices"
	"strings"

	"github.com/sahilm/fuzzy"

	"github.com/vaultd/vaultd/pkg/terms"
)

// picker narrows the folders or the projects to those that match what is typed.
type picker struct {
	projects bool
	all      []choice
	typed    string
}

// matches lists the best match first, and last the offer to create what was typed.
func (p picker) matches() []choice {
	typed := strings.TrimSpace(p.typed)
	if typed == "" {
		return p.all
	}
	wanted := terms.Fold(typed)
	names := make([]string, len(p.all))
	for i, place := range p.all {
		names[i] = terms.Fold(place.name())
	}
	var found []choice
	for _, match := range fuzzy.Find(wanted, names) {
		found = append(found, p.all[match.Index])
	}
	// A name typed in full beats any that merely holds its letters.
	exact := slices.IndexFunc(found, func(place choice) bool { return strings.HasSuffix("/"+terms.Fold(place.name()), "/"+wanted) })
	switch {
	case exact >= 0:
		found[0], found[exact] = found[exact], found[0]
		return found
	case p.projects:
		return append(found, choice{Project: typed, New: true})
	default:
		return append(found, choice{Folder: typed, New: true})
	}
}

func (p *picker) erase() {
	runes := []rune(p.typed)
	p.typed = string(runes[:max(len(runes)-1, 0)])
}
