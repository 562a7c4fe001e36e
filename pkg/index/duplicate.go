package index

import (
	"context"
	"math"
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/vaultd/vaultd/pkg/drop"
)

const (
	// maxChanged is the share of their words in which duplicates may differ.
	maxChanged = 0.1
	// minBodyWords is the length below which a body says too little to be
	// compared without its subject.
	minBodyWords = 12
	// sketchBands finds 99.9% of the pairs that share 70% of their word pairs.
	sketchBands = 10
	maxSuspects = 20
)

// NearDuplicate returns the path of a lesson that subject and body repeat
// almost word for word, or "". Texts that differ in a number, a flag or a
// negation are never duplicates.
func (ix *Index) NearDuplicate(ctx context.Context, subject, body string) (string, error) {
	dropped := newWording(drop.Redact(subject), drop.Redact(body))
	if len(dropped.body) == 0 {
		return "", nil
	}
	suspects, err := collect(ctx, ix, scanNoteAndBody, selectNotes+`
		WHERE id IN (SELECT rowid FROM words WHERE words MATCH ? ORDER BY rowid DESC LIMIT ?)
		ORDER BY id`, anyOf(dropped.sketch()), maxSuspects)
	if err != nil {
		return "", err
	}
	for _, note := range suspects {
		if dropped.repeats(newWording(note.Title, note.Body)) {
			return note.Path, nil
		}
	}
	return "", nil
}

// wording is a text reduced to what near-duplicates have in common.
type wording struct{ subject, body []word }

func newWording(subject, body string) wording {
	w := wording{wordsOf(subject), wordsOf(droppedText(body))}
	if len(w.body) < minBodyWords {
		w.body = slices.Concat(w.subject, w.body)
	}
	return w
}

func (w wording) repeats(other wording) bool {
	// An unlike subject is only another name for the text. A like one that
	// differs in a fact, such as a version, makes it another lesson.
	if share, fact := difference(w.subject, other.subject); fact && share <= 0.5 {
		return false
	}
	share, fact := difference(w.body, other.body)
	return !fact && share <= maxChanged
}

// difference aligns two texts. It returns the share of their words that
// differ, and whether a fact is among them.
func difference(a, b []word) (share float64, fact bool) {
	changed := 0
	for _, d := range lcs.DiffLines(texts(a), texts(b)) {
		words := slices.Concat(a[d.Start:d.End], b[d.ReplStart:d.ReplEnd])
		changed += len(words)
		fact = fact || holdsFact(words)
	}
	return float64(changed) / float64(max(1, len(a)+len(b))), fact
}

func texts(words []word) []string {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = w.text
	}
	return texts
}

// sketch returns marks of which near-duplicates share at least one: bands of
// two MinHash values over pairs of words. The facts are mixed into each, so
// that notes made from one template do not crowd out the real duplicate.
func (w wording) sketch() []string {
	var facts, previous uint64
	var minima [2 * sketchBands]uint64
	for i := range minima {
		minima[i] = math.MaxUint64
	}
	for _, word := range w.body {
		current := hashOf(word.text)
		if word.fact {
			facts = mix(facts ^ current)
		}
		pair := mix(previous) ^ current
		for i := range minima {
			pair = mix(pair)
			minima[i] = min(minima[i], pair)
		}
		previous = current
	}
	tokens := make([]string, sketchBands)
	for i := range tokens {
		tokens[i] = mark(mix(mix(facts^minima[2*i]) ^ minima[2*i+1]))
	}
	return tokens
}
