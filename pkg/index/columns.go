package index

import (
	"hash/fnv"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/vaultd/vaultd/pkg/terms"
	"github.com/vaultd/vaultd/pkg/vault"
)

// columns is a note as the words table holds it: stems, separated by spaces,
// and the marks by which filters and the search for duplicates find it.
type columns struct{ title, labels, body, marks string }

// markPrefix begins every mark and no term.
const markPrefix = "~"

// mark spells a hash as a short token.
func mark(hash uint64) string { return markPrefix + strconv.FormatUint(hash>>20, 36) }

func hashOf(text string) uint64 {
	hasher := fnv.New64a()
	hasher.Write([]byte(text))
	return mix(hasher.Sum64())
}

// mix is one step of SplitMix64.
func mix(x uint64) uint64 {
	x += 0x9E3779B97F4A7C15
	x = (x ^ x>>30) * 0xBF58476D1CE4E5B9
	x = (x ^ x>>27) * 0x94D049BB133111EB
	return x ^ x>>31
}

func (d document) columns(stemmer *terms.Stemmer) *columns {
	title := stems(stemmer, d.Title)
	names := slices.Concat(d.Tags, d.Aliases, []string{d.Project})
	if d.Kind == vault.Lesson {
		names = append(names, path.Base(d.Folder))
	}
	labels := stems(stemmer, strings.Join(names, " "))
	if d.Kind != vault.ProjectLog {
		// A file name mostly repeats the title, and only the rest is news.
		for _, term := range stems(stemmer, strings.ReplaceAll(stem(d.Path), "-", " ")) {
			if !slices.Contains(title, term) {
				labels = append(labels, term)
			}
		}
	}
	return &columns{
		title:  strings.Join(title, " "),
		labels: strings.Join(labels, " "),
		body:   strings.Join(stems(stemmer, d.Body+"\n"+d.properties), " "),
	}
}

// row is columns with the marks, which only a stored note needs.
func (d document) row(stemmer *terms.Stemmer) *columns {
	c, marks := d.columns(stemmer), d.facets()
	if d.Kind == vault.Lesson {
		marks = append(marks, newWording(d.Title, d.Body).sketch()...)
	}
	c.marks = strings.Join(marks, " ")
	return c
}

// stems adds to a text's terms the parts of camel-case names and each character
// of an unspaced script, so that a query for a part finds the whole.
func stems(stemmer *terms.Stemmer, text string) []string {
	all := stemmer.Split(text + "\n" + terms.Humps(text))
	previous := ""
	for _, term := range all {
		if r, size := utf8.DecodeRuneInString(term); terms.IsUnspaced(r) && size < len(term) {
			if term[:size] != previous {
				all = append(all, term[:size])
			}
			previous = term[size:]
			all = append(all, previous)
		}
	}
	return all
}
