package classify

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

const (
	// otherTopic is how the model says "none of these".
	otherTopic    = "other"
	topicQuestion = "Which language, tool or field is the note above about?"
	scopeQuestion = `What kind of text is the note above: a "decision" record, or a "tutorial"? Reply in quotes.`
	// inPlay is the least probability at which an opinion must cover an option.
	inPlay = 0.03
)

// Question asks the language model to choose among options for one text.
type Question struct {
	// About is the text's Key.
	About   string
	Text    string
	Options []string
	// labels names each class; needed are the options that an opinion must cover.
	labels func(class int) string
	needed []string
}

// Opinion is the model's probability for each option that it was offered.
type Opinion map[string]float64

// Opinions remembers answers by the text and the question that they concern.
type Opinions map[string]Opinion

func (q Question) key() string { return fmt.Sprintf("%s/%08x", q.About, hash(q.Text)) }

// Find returns an earlier answer that serves for q.
func (o Opinions) Find(q Question) (Opinion, bool) {
	opinion, ok := o[q.key()]
	for _, option := range q.needed {
		_, covered := opinion[option]
		ok = ok && covered
	}
	return opinion, ok
}

// Record adds an answer to q, keeping what earlier ones said of other options.
func (o Opinions) Record(q Question, opinion Opinion) {
	if o[q.key()] == nil {
		o[q.key()] = Opinion{}
	}
	maps.Copy(o[q.key()], opinion)
}

func newQuestion(about, text string, r ranking, labels func(int) string) Question {
	q := Question{About: about, Text: text, labels: labels}
	for _, o := range r.classes() {
		q.Options = append(q.Options, labels(o.Class))
		if o.Probability >= inPlay {
			q.needed = append(q.needed, labels(o.Class))
		}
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

// askTopic offers the candidates through the reply's schema alone: a list in
// the prompt costs time, and draws a small model away from what it would have
// said. Glosses do need the list, and get it when all folders fit on it.
func (c *Classifier) askTopic(about string, r ranking) Question {
	q := newQuestion(about, topicQuestion+" Reply with its name in quotes.", r, func(f int) string { return c.labels[f] })
	folders := c.Topics.Folders
	if len(folders) <= candidateCount && slices.ContainsFunc(folders, func(f Folder) bool { return f.Gloss != "" }) {
		var list []string
		for _, o := range r.classes() {
			item := c.labels[o.Class]
			if gloss := folders[o.Class].Gloss; gloss != "" {
				item += " (" + gloss + ")"
			}
			list = append(list, item)
		}
		slices.Sort(list)
		q.Text = fmt.Sprintf("%s Choose from: %s. If none of these, say %q.", topicQuestion, strings.Join(list, ", "), otherTopic)
	}
	if !slices.Contains(q.Options, otherTopic) {
		q.Options = append(q.Options, otherTopic)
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
