package search

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/terms"
)

// maxQueryBytes is how much of a pasted text is read, from its start and its
// end, where stack traces keep their message.
const maxQueryBytes = 8 << 10

// question is a query's text as the index sees it.
type question struct {
	text string
	// stems are distinct and the rarest first; the other slices follow them.
	stems   []string
	weights []float64
	minor   []bool
	place   map[string]int
	// neighbours holds the places of stems that stand side by side in the query.
	neighbours map[[2]int]bool
	stats      index.Statistics
}

func (s Searcher) parse(ctx context.Context, text string) (*question, error) {
	var stemmer terms.Stemmer
	var sequence []string
	content := map[string]bool{}
	for _, term := range terms.Split(ends(text, maxQueryBytes)) {
		stem := stemmer.Stem(term)
		sequence = append(sequence, stem)
		content[stem] = content[stem] || !terms.IsFunctionWord(term)
	}
	completions, err := s.complete(ctx, sequence)
	if err != nil {
		return nil, err
	}
	all := slices.Concat(sequence, completions)
	q := &question{text: strings.TrimSpace(text), place: map[string]int{}, neighbours: map[[2]int]bool{}}
	if q.stats, err = s.Index.Statistics(ctx, all); err != nil {
		return nil, err
	}
	q.stems = q.stats.RarestFirst(all)
	for place, stem := range q.stems {
		isContent, typed := content[stem]
		weight := q.stats.IDF(stem)
		if !isContent {
			weight *= minorWeight
		}
		q.place[stem] = place
		q.weights, q.minor = append(q.weights, weight), append(q.minor, typed && !isContent)
	}
	for i := 1; i < len(sequence); i++ {
		q.neighbours[[2]int{q.place[sequence[i-1]], q.place[sequence[i]]}] = true
	}
	return q, nil
}

// minorWeight discounts function words and guessed completions.
const minorWeight = 0.75

// complete guesses the rest of a short query's last word, if no note has it.
func (s Searcher) complete(ctx context.Context, sequence []string) ([]string, error) {
	const maxWords, minLetters, guesses = 3, 4, 4
	if len(sequence) == 0 || len(sequence) > maxWords {
		return nil, nil
	}
	last := sequence[len(sequence)-1]
	if len(last) < minLetters || strings.ContainsFunc(last, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return nil, nil
	}
	return s.Index.Completions(ctx, last, guesses)
}

// probes are the stems that find notes. Function words only help to rank
// them, unless there is nothing else.
func (q *question) probes() (probes []string) {
	for place, stem := range q.stems {
		if q.isProbe(place) {
			probes = append(probes, stem)
		}
	}
	return probes
}

func (q *question) isProbe(place int) bool {
	return !q.minor[place] || !slices.Contains(q.minor, false)
}

// The parameters of BM25F, and the worth of words found side by side.
const (
	saturation      = 1.6
	lengthEffect    = 0.75
	titleWeight     = 2.5
	labelWeight     = 1
	neighbourWeight = 0.25
	// opening is the number of words over which a text's first word, which
	// counts double, fades to an ordinary one. A note begins with its point.
	opening = 60
)

// wording is how well a note's words answer a question.
type wording struct {
	// text is its BM25F.
	text float64
	// names is 0 unless its title and labels alone hold most of the question.
	names float64
	// coverage is the share of the question's weight that it holds.
	coverage float64
}

func (q *question) score(hit index.Hit) (w wording) {
	together := map[[2]int]bool{}
	title, titleLength := q.count(hit.TitleStems, together)
	labels, _ := q.count(hit.LabelStems, together)
	body, length := q.count(hit.BodyStems, together)
	dilution := 1 - lengthEffect + lengthEffect*length/q.stats.MeanLength

	var total, held, named, inTitle float64
	relevant := false
	for place, weight := range q.weights {
		count := titleWeight*title[place] + labelWeight*labels[place] + body[place]/dilution
		w.text += weight * count * (saturation + 1) / (count + saturation)
		total += weight
		named += weight * min(1, title[place]+labels[place])
		inTitle += min(1, title[place])
		if count > 0 {
			held += weight
		}
		relevant = relevant || count > 0 && q.isProbe(place)
	}
	if !relevant {
		return wording{}
	}
	for pair := range together {
		w.text += neighbourWeight * (q.weights[pair[0]] + q.weights[pair[1]]) / 2
	}
	if named > 0.75*total {
		w.names = named / total * (1 + inTitle/max(1, titleLength))
	}
	w.coverage = held / total
	return w
}

// count returns a field's weighted count of each stem, and its length. It adds to
// together the neighbours of the query that are neighbours there too.
func (q *question) count(field string, together map[[2]int]bool) (counts []float64, length float64) {
	counts = make([]float64, len(q.stems))
	previous := -1
	for stem := range strings.FieldsSeq(field) {
		length++
		place, ok := q.place[stem]
		if !ok {
			previous = -1
			continue
		}
		counts[place] += 1 + math.Exp(-length/opening)
		if pair := [2]int{previous, place}; q.neighbours[pair] {
			together[pair] = true
		}
		previous = place
	}
	return counts, length
}

// ends returns text, without its middle if it is longer than limit bytes.
func ends(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit/2]+"\n"+text[len(text)-limit/2:], "")
}
