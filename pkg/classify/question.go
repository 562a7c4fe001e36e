package classify

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/vaultd/vaultd/pkg/spelling"
)

const (
	// otherTopic is how the model says "none of these".
	otherTopic    = "other"
	openQuestion  = "Which language, tool or field is the note above about? Reply with its name in quotes."
	listQuestion  = "Categories: %s.\nWhich category is the note above in? Reply with its name in quotes."
	scopeQuestion = `What kind of text is the note above: a "decision" record, or a "tutorial"? Reply in quotes.`
)

// Question asks the language model to choose among options for one text.
type Question struct {
	// About is the text's Key.
	About   string
	Text    string
	Options []string
}

// Opinion is what the model might have answered.
type Opinion = spelling.Odds

// Opinions remembers answers by the text and the question that they concern.
type Opinions map[string]Opinion

func (q Question) key() string { return fmt.Sprintf("%s/%08x", q.About, hash(q.Text)) }

// Find returns an earlier answer to q, whatever its options were then.
func (o Opinions) Find(q Question) (Opinion, bool) {
	opinion, ok := o[q.key()]
	return opinion, ok
}

// Record adds an answer to q.
func (o Opinions) Record(q Question, opinion Opinion) { o[q.key()] = opinion }

func newQuestion(about, text string, r ranking, labels func(int) string) Question {
	q := Question{About: about, Text: text}
	for _, o := range r.classes() {
		q.Options = append(q.Options, labels(o.Class))
	}
	// Alphabetical, so that the model's opinion owes nothing to the vault's.
	slices.Sort(q.Options)
	return q
}

func scopeLabel(class int) string {
	return [...]string{reusable: "tutorial", projectEntry: "decision"}[class]
}

func askScope(about string, r ranking) Question {
	return newQuestion(about, scopeQuestion, r, scopeLabel)
}

// hearScope returns the model's probability for each scope in r.
func hearScope(r ranking, opinion Opinion) []float64 {
	return opinion.Shares([][]string{{scopeLabel(r[0].Class)}, {scopeLabel(r[1].Class)}})
}

// hearTopic returns the model's probability for each folder in r. That of
// none is for otherTopic and the well-known tools that have no folder there.
func (c *Classifier) hearTopic(r ranking, opinion Opinion) []float64 {
	options := make([][]string, len(r))
	for i, o := range r {
		if o.Class != none {
			options[i] = aliases(c.labels[o.Class])
		}
	}
	taken := slices.Concat(options...)
	for _, names := range slices.Concat(wellKnownAliases(), [][]string{{otherTopic}}) {
		if !slices.Contains(taken, names[0]) {
			options = append(options, names)
		}
	}
	shares := opinion.Shares(options)
	shares[slices.IndexFunc(r, func(o odds) bool { return o.Class == none })] = floats.Sum(shares[len(r):])
	return shares[:len(r)]
}

// askTopic lists the folders in the prompt if all of them fit on it. A mere
// shortlist costs time and draws a small model away from what it would have
// said, so it is offered through the reply's schema alone.
func (c *Classifier) askTopic(about string, r ranking) Question {
	q := newQuestion(about, openQuestion, r, func(f int) string { return c.labels[f] })
	var list []string
	for _, o := range r.classes() {
		item := c.labels[o.Class]
		if gloss := c.Topics.Folders[o.Class].Gloss; gloss != "" {
			item += " (" + gloss + ")"
		}
		list = append(list, item)
	}
	slices.Sort(list)
	if !slices.Contains(q.Options, otherTopic) {
		q.Options, list = append(q.Options, otherTopic), append(list, otherTopic)
	}
	if len(c.Topics.Folders) <= candidateCount {
		q.Text = fmt.Sprintf(listQuestion, strings.Join(list, ", "))
	}
	return q
}

// labelFolders names each folder for the model, as briefly as tells it apart.
func labelFolders(folders []Folder) []string {
	taken := map[string]int{}
	for _, folder := range folders {
		taken[leafName(folder)]++
	}
	labels := make([]string, len(folders))
	for f, folder := range folders {
		labels[f] = leafName(folder)
		if taken[labels[f]] > 1 {
			labels[f] += " in " + path.Dir(folder.Path)
		}
	}
	return labels
}

// leafName is a folder's own name without a sorting prefix such as "10_".
func leafName(folder Folder) string {
	name := path.Base(folder.Path)
	rest := strings.TrimLeft(name, "0123456789.")
	if word := strings.TrimLeft(rest, "_- "); word != rest && word != "" {
		return word
	}
	return name
}
