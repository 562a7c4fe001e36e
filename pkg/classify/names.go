package classify

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/vaultd/vaultd/pkg/terms"
)

const (
	// maxNameWords is the longest run of words that is compared with a name.
	maxNameWords = 4
	// minPartBytes is the shortest name that counts at the start of a longer word.
	minPartBytes = 3
	// maxMentions is how many folders one text is taken to speak of.
	maxMentions = 14
	// earlyWords is how far into the prose a name counts half as early as at its start.
	earlyWords = 20
)

// mention counts how a text names one folder.
type mention struct {
	subject, prose, code, fence float32
	// part counts weaker signs: the name within a longer word, one word of a
	// longer name, or the name of a parent folder.
	part float32
	// gloss sums the gloss's terms that occur, each shared among the glosses that have it.
	gloss float32
	// early is 1 if the prose opens with the name, and towards 0 the later it
	// comes. opens is the same for the subject.
	early, opens float32
	// brevity is towards 1 if the name is in the subject of a very short text.
	brevity float32
	// byLanguage is set for a framework if its language is named, and
	// byFramework for a language if the subject names one of its frameworks.
	byLanguage, byFramework bool
	// proper is set if it is written as a name, and phrase if it takes several words.
	proper, phrase bool
}

func (m mention) named() bool { return m.subject+m.prose+m.code+m.fence > 0 }

func (m *mention) inSubject(position int, t text) {
	m.subject, m.opens, m.brevity = m.subject+1, max(m.opens, 1/float32(1+position)), earliness(len(t.prose))
}

// hosting pairs the numbers of a framework's name and its language's.
type hosting struct {
	framework, language int
	isFolder            bool // the framework
}

// names finds the folders that a text speaks of.
type names struct {
	whole, parts, glosses map[string][]int
	// unspaced holds names, such as Chinese ones, that only a substring search finds.
	unspaced map[int]string
	// famous marks the well-known names. Those that are no folder's are
	// numbered after the folders.
	famous []bool
	// strangers holds those, in that order.
	strangers []string
	hosted    []hosting
}

func newNames(folders []Folder) names {
	n := names{whole: map[string][]int{}, parts: map[string][]int{}, glosses: map[string][]int{}, unspaced: map[int]string{}}
	var stemmer terms.Stemmer
	for f, folder := range folders {
		enter := func(in map[string][]int, key string) {
			if !slices.Contains(in[key], f) {
				in[key] = append(in[key], f)
			}
		}
		leaf := leafName(folder)
		if strings.ContainsFunc(leaf, terms.IsUnspaced) {
			n.unspaced[f] = leaf
		}
		if name := strings.Join(simple(terms.Split(leaf)), ""); name != "" {
			enter(n.whole, canonical(name))
			enter(n.whole, stemmer.Stem(name))
		}
		if words := simple(terms.Split(folder.Name)); len(words) > 1 {
			for _, word := range slices.DeleteFunc(words, terms.IsFunctionWord) {
				enter(n.parts, stemmer.Stem(word))
			}
		}
		for _, term := range slices.DeleteFunc(terms.Split(folder.Gloss), terms.IsFunctionWord) {
			enter(n.glosses, stemmer.Stem(term))
		}
	}
	n.famous = make([]bool, len(folders))
	for name := range strings.FieldsSeq(wellKnown) {
		if n.whole[name] == nil && n.glosses[stemmer.Stem(name)] == nil && n.parts[stemmer.Stem(name)] == nil {
			n.whole[name] = []int{len(n.famous)}
			n.famous, n.strangers = append(n.famous, true), append(n.strangers, name)
		}
		for _, f := range n.whole[name] {
			n.famous[f] = true
		}
	}
	for language, name := range hostedFrameworks() {
		for _, framework := range n.whole[name] {
			if n.whole[language] != nil {
				n.hosted = append(n.hosted, hosting{framework, n.whole[language][0], framework < len(folders)})
			}
		}
	}
	return n
}

// simple drops the identifiers that terms.Split repeats after their words.
func simple(all []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(term string) bool { return strings.ContainsAny(term, "-._") })
}

// find returns t's mentions by folder.
func (n names) find(t text, stemmer *terms.Stemmer) map[int]mention {
	found := map[int]mention{}
	count := func(folders []int, add func(*mention)) {
		for _, f := range folders {
			m := found[f]
			add(&m)
			found[f] = m
		}
	}
	glossed, proper := map[string]bool{}, sync.OnceValue(t.properNames)
	scan := func(part []string, cased string, add func(m *mention, position int)) {
		words := simple(part)
		for i, word := range words {
			stem := stemmer.Stem(word)
			folders, length := n.longest(words[i:], stem)
			if length == 1 && isAmbiguous(word, stem) && !capitalised(cased, word) {
				folders = nil
			}
			count(folders, func(m *mention) {
				add(m, i)
				m.proper = m.proper || n.famous[folders[0]] || proper()[word]
				m.phrase = m.phrase || length > 1
			})
			if length == 0 {
				count(n.prefixed(word), func(m *mention) { m.part++ })
			}
			count(n.parts[stem], func(m *mention) { m.part += 1 / float32(len(n.parts[stem])) })
			if having := n.glosses[stem]; having != nil && !glossed[stem] {
				glossed[stem] = true
				count(having, func(m *mention) { m.gloss += 1 / float32(len(having)) })
			}
		}
	}
	title := t.title
	if isTitleCase(title) {
		title = t.sentences
	}
	scan(t.subject, title, func(m *mention, position int) { m.inSubject(position, t) })
	// A tag is the producer's own word for the topic, wherever it stands.
	for _, tag := range t.tags {
		scan(terms.Split(tag), strings.ToUpper(tag), func(m *mention, _ int) {
			m.inSubject(0, t)
			m.early = 1
		})
	}
	scan(t.prose, t.sentences, func(m *mention, position int) {
		m.prose, m.early = m.prose+1, max(m.early, earliness(position))
	})
	scan(t.code, t.sentences, func(m *mention, _ int) { m.code++ })
	for _, language := range t.languages {
		count(n.whole[canonical(language)], func(m *mention) { m.fence, m.proper = m.fence+1, true })
	}
	for f, name := range n.unspaced {
		m := found[f]
		m.prose = float32(strings.Count(t.sentences, name))
		if before, _, ok := strings.Cut(t.title, name); ok {
			m.inSubject(len(terms.Split(before)), t)
		}
		if before, _, ok := strings.Cut(t.sentences, name); ok {
			m.early = earliness(len(terms.Split(before)))
		}
		found[f] = m
	}
	for _, h := range n.hosted {
		if found[h.language].named() && h.isFolder {
			count([]int{h.framework}, func(m *mention) { m.byLanguage = true })
		}
		if found[h.language].named() && found[h.framework].subject > 0 {
			count([]int{h.language}, func(m *mention) { m.byFramework = true })
		}
	}
	return strongest(found, float32(t.dilution()))
}

func earliness(position int) float32 { return earlyWords / float32(earlyWords+position) }

// strongest dilutes the mentions and keeps the few that can matter, since one
// word may be part of hundreds of folders' names.
func strongest(found map[int]mention, dilution float32) map[int]mention {
	strength := func(f int) float32 {
		m := found[f]
		return 4*(m.subject+m.prose+m.code+m.fence+m.gloss) + m.part
	}
	folders := slices.SortedFunc(maps.Keys(found), func(a, b int) int { return cmp.Or(cmp.Compare(strength(b), strength(a)), a-b) })
	kept := map[int]mention{}
	for _, f := range folders[:min(len(folders), maxMentions)] {
		m := found[f]
		m.prose, m.code, m.part, m.gloss = m.prose/dilution, m.code/dilution, m.part/dilution, m.gloss/dilution
		kept[f] = m
	}
	return kept
}

// longest returns the folders named by the longest run at the start of words,
// whose first has that stem, and the length of the run.
func (n names) longest(words []string, stem string) (folders []int, length int) {
	var buffer [64]byte
	run := append(buffer[:0], words[0]...)
	if folders = n.whole[canonical(words[0])]; folders == nil {
		folders = n.whole[stem]
	}
	if folders != nil {
		length = 1
	}
	for i := 1; i < min(len(words), maxNameWords); i++ {
		run = append(run, words[i]...)
		if longer := n.whole[string(run)]; longer != nil {
			folders, length = longer, i+1
		}
	}
	return folders, length
}

// prefixed returns the folders whose name begins word, as in "dockerfile".
func (n names) prefixed(word string) []int {
	for end := len(word) - 1; end >= minPartBytes; end-- {
		if folders := n.whole[word[:end]]; folders != nil {
			return folders
		}
	}
	return nil
}
