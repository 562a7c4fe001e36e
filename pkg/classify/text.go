package classify

import (
	"strings"

	"github.com/vaultd/vaultd/pkg/markdown"
	"github.com/vaultd/vaultd/pkg/terms"
)

// readBytes is how much of a body is weighed. More adds time, not accuracy.
const readBytes = 6 << 10

// text is a drop or a note cut into the parts that count differently.
type text struct {
	// title, sentences and listings keep their case; the term lists are folded.
	title, sentences, listings string
	subject, prose, code       []string
	// languages has the language of each code block, or "".
	languages []string
	tags      []string
}

func parse(in Input) text {
	body := in.Body
	if len(body) > readBytes {
		body = strings.ToValidUTF8(body[:readBytes], "")
	}
	t := text{title: strings.Join(append([]string{in.Subject}, in.Tags...), " "), tags: in.Tags}
	var prose, code strings.Builder
	at := 0
	for _, block := range markdown.CodeBlocks([]byte(body)) {
		prose.WriteString(body[at:max(at, block.Start)])
		code.WriteString(block.Code + "\n")
		t.languages = append(t.languages, terms.Fold(block.Language))
		at = max(at, block.End)
	}
	t.sentences, t.listings = prose.String()+body[at:], code.String()
	t.subject, t.prose, t.code = terms.Split(t.title), terms.Split(t.sentences), terms.Split(t.listings)
	return t
}

// substance counts the distinct terms that could tell what t is about.
func (t text) substance() int {
	distinct := map[string]bool{}
	for _, part := range [][]string{t.subject, t.prose, t.code} {
		for _, term := range part {
			if !terms.IsFunctionWord(term) {
				distinct[term] = true
			}
		}
	}
	return len(distinct)
}

// dilution is what a count of words in t is divided by, since a long text
// holds any word by chance.
func (t text) dilution() float64 {
	const shortTerms = 150
	return max(1, float64(len(t.prose))/shortTerms)
}

// bag weighs each hashed term by how often and where a text uses it.
type bag map[uint32]float32

// A word of prose counts 1, and twice that among the first openingTerms.
const (
	subjectWeight, codeWeight, languageWeight = 3, 0.4, 4
	openingTerms                              = 40
)

// topicTerms returns the terms that tell what t is about.
func (t text) topicTerms(stemmer *terms.Stemmer) bag {
	b := make(bag, len(t.prose))
	add := func(part []string, weight float32) {
		for _, term := range part {
			if !terms.IsFunctionWord(term) {
				b[hash(stemmer.Stem(term))] += weight
			}
		}
	}
	add(t.prose[:min(len(t.prose), openingTerms)], 1)
	add(t.subject, subjectWeight)
	add(t.prose, 1)
	add(t.code, codeWeight)
	for _, language := range t.languages {
		if language != "" {
			b[hash("```"+canonical(language))] += languageWeight
		}
	}
	return b
}

// voiceTerms returns the terms that tell how t speaks. The small words that
// topicTerms drops, such as "we" and "you", matter most here.
func (t text) voiceTerms(stemmer *terms.Stemmer) bag {
	b := make(bag, len(t.prose))
	for _, part := range [][]string{t.subject, t.prose} {
		for _, term := range part {
			b[hash(stemmer.Stem(term))]++
		}
	}
	return b
}

// hash is FNV-1a, spelt out because hash/fnv allocates for each term.
func hash(s string) uint32 {
	h := uint32(2166136261)
	for i := range len(s) {
		h = (h ^ uint32(s[i])) * 16777619
	}
	return h
}
