package classify

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/vaultd/vaultd/pkg/terms"
)

// plainFences are code languages that say nothing about a note's topic.
var plainFences = []string{"", "shell", "bash", "console", "text", "txt", "json", "yaml", "toml", "ini", "diff"}

// codeHosts drops the addresses that notes on any topic link to.
var codeHosts = strings.NewReplacer("github.com", "", "github.io", "", "gitlab.com", "")

// minUses is how often a note without code repeats the word for its topic.
const minUses = 3

// suggest names a folder for a drop that fits none: one of its tags, else the
// well-known tool that it is about, else the language of its code, else a word
// of its subject that the body stresses. It may find none.
func (j *Judge) suggest(in Input, stemmer *terms.Stemmer) string {
	in.Body = codeHosts.Replace(in.Body)
	t := parse(in)
	tags := slices.DeleteFunc(slices.Clone(in.Tags), func(tag string) bool { return isAmbiguous(terms.Fold(tag), stemmer.Stem(terms.Fold(tag))) })
	var languages []string
	for _, language := range t.languages {
		if language = canonical(language); !slices.Contains(plainFences, language) {
			languages = append(languages, language)
		}
	}
	for _, name := range slices.Concat(tags, j.strangersIn(t, stemmer), languages, j.stressed(t, stemmer)) {
		name = terms.Fold(name)
		taken := slices.ContainsFunc(slices.Concat(j.names.whole[canonical(name)], j.names.whole[stemmer.Stem(name)]), func(f int) bool { return f < len(j.labels) })
		if !taken && isFolderName(name) {
			return name
		}
	}
	return ""
}

// strangersIn returns the well-known tools without a folder that t speaks of, the most prominent first.
func (j *Judge) strangersIn(t text, stemmer *terms.Stemmer) []string {
	prominence := map[string]float64{}
	for f, m := range j.names.find(t, stemmer) {
		if f < len(j.labels) || !m.named() {
			continue
		}
		p := 2*float64(m.subject+m.early) + math.Log1p(float64(m.prose+m.fence+m.code/2))
		if m.byFramework {
			p /= 4 // the framework is the narrower name
		}
		prominence[j.names.strangers[f-len(j.labels)]] = p * thinness(j.Topics.Profiles[f].NamedElsewhere/10)
	}
	return byScore(prominence)
}

// stressed returns the words of t's subject that its body writes as names or repeats, the most telling first.
func (j *Judge) stressed(t text, stemmer *terms.Stemmer) []string {
	proper, stress := properNames{}, map[string]float64{}
	proper.addProse(t.title + "\n" + t.sentences)
	for _, word := range simple(t.subject) {
		uses, stem := count(t.prose, word), stemmer.Stem(word)
		if (proper[word] && capitalised(t.sentences, word) || uses >= minUses && len(t.code) == 0) && !isAmbiguous(word, stem) {
			stress[word] = math.Log1p(float64(uses)) * j.Topics.Corpus.rarityOf(hash(stem))
		}
	}
	return byScore(stress)
}

// byScore returns the names, the highest score first.
func byScore(scores map[string]float64) []string {
	return slices.SortedFunc(maps.Keys(scores), func(a, b string) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b)) })
}

func isFolderName(name string) bool {
	return strings.ContainsFunc(name, unicode.IsLetter) &&
		!strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' })
}

func count[T comparable](items []T, wanted T) int {
	n := 0
	for _, item := range items {
		if item == wanted {
			n++
		}
	}
	return n
}
