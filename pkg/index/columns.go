package index

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/vaultd/vaultd/pkg/terms"
	"github.com/vaultd/vaultd/pkg/vault"
)

// columns is a note as the words table holds it: stems, separated by spaces.
type columns struct{ title, labels, body, sketch string }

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
	c := &columns{
		title:  strings.Join(title, " "),
		labels: strings.Join(labels, " "),
		body:   strings.Join(stems(stemmer, d.Body+"\n"+d.properties), " "),
	}
	if d.Kind == vault.Lesson {
		c.sketch = strings.Join(newWording(d.Title, d.Body).sketch(), " ")
	}
	return c
}

// stems adds to a text's terms each character of an unspaced script, so that
// a query of one character finds the words that hold it.
func stems(stemmer *terms.Stemmer, text string) []string {
	all := stemmer.Split(text)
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
