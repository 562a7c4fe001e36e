// Package route decides where a drop goes. It is pure: the same drop, places and
// judgement always give the same decision.
package route

import (
	"fmt"
	"strings"

	"github.com/vaultd/vaultd/pkg/classify"
	"github.com/vaultd/vaultd/pkg/drop"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/terms"
	"github.com/vaultd/vaultd/pkg/vault"
)

// minTerms is the least text on which a judgement can rest.
const minTerms = 3

// Places are where drops can go.
type Places struct {
	Destinations []vault.Destination
	Projects     []vault.Project
}

// Decision sends a drop to a folder, to a project's log, or with a Reason to review.
type Decision struct {
	// Folder is a destination's path, or with Log a project's.
	Folder     string
	Log        vault.Log
	Confidence float64

	Reason      string
	Suggestions []journal.Suggestion
}

// Parked reports whether the drop goes to review.
func (d Decision) Parked() bool { return d.Reason != "" }

// Park is the decision to leave a drop to a person.
func Park(format string, args ...any) Decision { return Decision{Reason: fmt.Sprintf(format, args...)} }

// Direct decides what needs no judgement: the drop is empty, or its producer has
// named the destination. Otherwise it returns the zero Decision.
func Direct(d drop.Drop, places Places) Decision {
	switch {
	case d.Body == "":
		return Park("empty: it has no text to file; write the lesson in it, or reject it")
	case d.Log != "" && d.Log.File() == "":
		return Park("there is no %q log; use decision, review or revision", string(d.Log))
	case d.Log != "" && d.Folder != "":
		return Park("it names both a folder and a log; choose one")
	case d.Log != "" && d.ProjectName() == "":
		return Park("it is for a %s log but names no project; choose one", string(d.Log))
	case d.Log != "":
		return ToProject(d.ProjectName(), d.Log, 1, places)
	case d.Folder != "":
		return ToFolder(drop.LinkTarget(d.Folder), places)
	case len(terms.Split(d.Body[:min(len(d.Body), 4096)])) < minTerms:
		return Park("too short to judge; write the lesson out, choose a folder, or reject it")
	}
	return Decision{}
}

// Judged decides from a judgement. The producer alone names the project.
func Judged(d drop.Drop, judgement classify.Judgement, places Places) Decision {
	project, scope := d.ProjectName(), judgement.ProjectScope
	var decision Decision
	switch {
	case project != "" && !judgement.ScopeSure:
		decision = Park("unsure whether this is an entry for the log of %s (%s) or a reusable lesson; choose one", project, percent(scope))
		decision.Confidence = max(scope, 1-scope)
		decision.Suggestions = ToProject(project, vault.Decision, scope, places).suggestions()
	case project != "" && scope >= 0.5:
		decision = ToProject(project, vault.Decision, scope, places)
	case judgement.Sure && len(judgement.Folders) > 0:
		best := judgement.Folders[0]
		return Decision{Folder: best.Folder, Confidence: best.Probability * (1 - scope)}
	default:
		decision = unsure(judgement)
	}
	if decision.Parked() {
		decision.Suggestions = likeliest(append(decision.Suggestions, folderSuggestions(judgement)...))
	}
	return decision
}

func unsure(judgement classify.Judgement) Decision {
	if len(judgement.Folders) == 0 {
		return Park("no folder takes lessons yet; create one%s", suchAs(judgement.NewFolder))
	}
	var options []string
	for _, option := range judgement.Folders[:min(len(judgement.Folders), 3)] {
		if len(options) == 0 || option.Probability >= minSuggested {
			options = append(options, option.Folder+" "+percent(option.Probability))
		}
	}
	best := judgement.Folders[0].Probability
	decision := Park("not sure enough of the folder (%s); choose one", strings.Join(options, ", "))
	if judgement.None > best {
		decision = Park("it seems to fit no folder (nearest: %s); create one%s, or choose", strings.Join(options, ", "), suchAs(judgement.NewFolder))
	}
	decision.Confidence = best
	return decision
}

func suchAs(name string) string {
	if name == "" {
		return ""
	}
	return fmt.Sprintf(" such as %q", name)
}

func percent(probability float64) string { return fmt.Sprintf("%d%%", int(100*probability)) }
