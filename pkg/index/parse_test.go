package index

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/vaultd/vaultd/pkg/terms"
	"github.com/vaultd/vaultd/pkg/vault"
)

func FuzzParseNote(f *testing.F) {
	f.Add("---\ntags: [a]\nsupersedes: \"[[b]]\"\n---\n# T\n## Related\n- [[x]]\n## Related\n")
	f.Add("\ufeff不 -1.5 n'est \xff\r\nRelated\n---\n")
	f.Fuzz(func(t *testing.T, content string) {
		doc := parseNote(Note{Path: "a/b.md", Kind: vault.Lesson}, []byte(content))
		if !utf8.ValidString(doc.Title+doc.Body) || strings.Contains(doc.Title, "\n") {
			t.Errorf("title %q, body %q", doc.Title, doc.Body)
		}
		if doc.row(new(terms.Stemmer)).marks == "" {
			t.Error("no marks")
		}
		if w := newWording(doc.Title, doc.Body); !w.repeats(w) {
			t.Errorf("%q does not repeat itself", doc.Body)
		}
	})
}
