package classify

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/vaultd/vaultd/pkg/terms"
)

const (
	// maxNameWords is the longest run of words that is compared with a name.
	maxNameWords = 4
	// minPartBytes is the shortest name that counts at the start of a longer word.
	minPartBytes = 3
	// maxMentions is how many folders one text is taken to speak of.
	maxMentions = 14
)

// mention counts how a text names one folder.
type mention struct {
	subject, prose, code, fence float32
	// part counts weaker signs: the name within a longer word, one word of a
	// longer name, or the name of a parent folder.
	part float32
	// gloss sums the gloss's terms that occur, each shared among the glosses that have it.
	gloss float32
}

func (m mention) named() bool { return m.subject+m.prose+m.code+m.fence > 0 }

// names finds the folders that a text speaks of.
type names struct {
	whole, parts, glosses map[string][]int
	// unspaced holds names, such as Chinese ones, that only a substring search finds.
	unspaced map[int]string
	// famous holds the numbers of the well-known names. Those that are no
	// folder's are numbered after the folders, up to count.
	famous []int
	count  int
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
	n.count = len(folders)
	for name := range strings.FieldsSeq(wellKnown) {
		if n.whole[name] == nil && n.glosses[stemmer.Stem(name)] == nil && n.parts[stemmer.Stem(name)] == nil {
			n.whole[name] = []int{n.count}
			n.count++
		}
		n.famous = append(n.famous, n.whole[name]...)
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
	glossed := map[string]bool{}
	scan := func(part []string, cased string, add func(*mention)) {
		words := simple(part)
		for i, word := range words {
			stem := stemmer.Stem(word)
			folders, length := n.longest(words[i:], stem)
			if length == 1 && isAmbiguous(word, stem) && !capitalised(cased, word) {
				folders = nil
			}
			count(folders, add)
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
	scan(t.subject, title, func(m *mention) { m.subject++ })
	scan(t.prose, t.sentences, func(m *mention) { m.prose++ })
	scan(t.code, t.sentences, func(m *mention) { m.code++ })
	for _, language := range t.languages {
		count(n.whole[canonical(language)], func(m *mention) { m.fence++ })
	}
	for f, name := range n.unspaced {
		m := found[f]
		m.subject, m.prose = float32(strings.Count(t.title, name)), float32(strings.Count(t.sentences, name))
		found[f] = m
	}
	return strongest(found, float32(t.dilution()))
}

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
		kept[f] = mention{m.subject, m.prose / dilution, m.code / dilution, m.fence, m.part / dilution, m.gloss / dilution}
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

// isTitleCase reports whether the capitals in title are mere style, as in "Go To A Line".
func isTitleCase(title string) bool {
	words := strings.Fields(title)
	return len(words) > 2 && !slices.ContainsFunc(words, func(word string) bool { return unicode.IsLower([]rune(word)[0]) })
}

// capitalised reports whether text holds word with a capital first letter.
func capitalised(text, word string) bool {
	for written := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if written[0] != word[0] && strings.EqualFold(written, word) {
			return true
		}
	}
	return false
}
