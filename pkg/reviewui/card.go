package reviewui

import (
	"cmp"
	"fmt"

	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/plain"
)

// A card is one thing to decide: a parked drop or a proposed link.
type card struct {
	id, title, reason, text string
	// file is the drop's own file; a link has none.
	file string
	// held marks a drop that was parked for a secret or for code that Obsidian would run.
	held    bool
	choices []choice
}

func (c card) isLink() bool { return c.file == "" }

// A choice is a place for a drop. A link's only choice is the zero one.
type choice journal.Suggestion

func (c choice) name() string { return cmp.Or(c.Folder, c.Project) }

func (c choice) String() string {
	label := plain.Line(c.Folder)
	switch {
	case c.Project != "" && c.New:
		label = "new project " + plain.Line(c.Project)
	case c.Project != "":
		label = "project " + plain.Line(c.Project)
	case c.New:
		label = "new folder " + label
	}
	if c.Probability > 0 {
		label += fmt.Sprintf("  %.0f%%", 100*c.Probability)
	}
	return label
}

// A desk holds the cards and carries out the decisions.
type desk interface {
	cards() ([]card, error)
	// places lists the projects that exist, or else the folders.
	places(projects bool) ([]choice, error)
	// open returns the card with its text as it is now.
	open(card) (card, error)
	preview(card, choice) (diff string, err error)
	// accept reports what it did in one line.
	accept(card, choice) (string, error)
	reject(card) error
	retry(card) error
}
