// Package classify decides where a drop belongs, and how sure that is.
//
// A linear model of the vault's words, the folders' names and glosses, and
// optionally embeddings and a language model each give evidence. A conditional
// logit fuses it into probabilities. Its weights start from cautious built-in
// ones and are fitted by cross-validation on the vault, which also sets the
// threshold above which a drop is filed unattended.
//
// The package is pure and deterministic: it reads no file and calls no model.
package classify

// Input is what is known of a drop.
type Input struct {
	Subject string
	Body    string
	Tags    []string
	// Project is the project that the producer named, if any.
	Project string
}

// Option is a destination and the probability that the drop belongs there.
type Option struct {
	// Folder is the destination's path.
	Folder      string  `json:"folder"`
	Probability float64 `json:"probability"`
}

// Judgement is the result of classifying a drop.
type Judgement struct {
	// Folders holds the likeliest few destinations, best first.
	Folders []Option
	// None is the probability that the drop fits no folder.
	None float64
	// Sure is set if the best folder passes the threshold set for the dial.
	Sure bool
	// ProjectScope is the probability that the drop is an entry for its
	// project's log rather than a reusable lesson. It is 0 without a project.
	ProjectScope float64
	// ScopeSure is set if the likelier scope passes its threshold.
	ScopeSure bool
	// NewFolder suggests a name if no folder seems to fit. It may be empty.
	NewFolder string
}

// Origin says who chose a note's place.
type Origin int

const (
	// Person marks a note that a person wrote in its place. Only these are a
	// fair sample of the drops to come.
	Person Origin = iota
	// Reviewed marks a note that a person placed in review or moved later.
	Reviewed
	// Machine marks a filing by vaultd or an agent. It trains, but never tests.
	Machine
)
