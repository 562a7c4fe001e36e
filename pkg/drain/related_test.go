package drain

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/vaultd/vaultd/pkg/links"
)

func TestWhereALinkGoes(t *testing.T) {
	for content, want := range map[string]string{
		"text":                              "text\n\n## Related\n\n- [[N]]: “q”\n",
		"text\r\n":                          "text\r\n\r\n## Related\r\n\r\n- [[N]]: “q”\r\n",
		"## Related\n\n- [[a]]\n\n## End\n": "## Related\n\n- [[a]]\n- [[N]]: “q”\n\n## End\n",
		"### related\n- [[a]]":              "### related\n- [[a]]\n- [[N]]: “q”\n",
		"## Related\n- [[a]] goes\n  on\n":  "## Related\n- [[N]]: “q”\n- [[a]] goes\n  on\n",
		"## Related\nMy words.\n":           "## Related\n\n- [[N]]: “q”\n\nMy words.\n",
		"```\n## Related\n```\n":            "```\n## Related\n```\n\n## Related\n\n- [[N]]: “q”\n",
	} {
		edit, err := addRelated("n.md", []byte(content), "Related", "N", "q")
		if got := string(edit.Result([]byte(content))); err != nil || got != want {
			t.Errorf("%q: got %q and %v, want %q", content, got, err, want)
		}
	}
}

func TestALinkThatWouldNotWorkIsRefused(t *testing.T) {
	for content, target := range map[string]string{"```\nopen": "N", "<!-- open": "N", "\xff\xfea\x00": "N", "text": "C# tips"} {
		if _, err := addRelated("n.md", []byte(content), "Related", target, ""); !errors.Is(err, errUnlinkable) {
			t.Errorf("%s in %q: got %v", target, content, err)
		}
	}
}

func TestLinkingOnlyInserts(t *testing.T) {
	pieces := []string{"## Related", "- [[a]]", "text", "\n", "\r\n", "\n\n", "---\n", "```", "> ", "\ufeff", "\xff"}
	rapid.Check(t, func(t *rapid.T) {
		content := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
		edit, err := addRelated("n.md", []byte(content), "Related", "N", "q")
		if err != nil {
			return
		}
		result, at := string(edit.Result([]byte(content))), edit.Hunks[0].At
		isNew := func(l links.Link) bool { return l.Target == "N" }
		if !strings.HasPrefix(result, content[:at]) || !strings.HasSuffix(result, content[at:]) || !slices.ContainsFunc(links.Parse([]byte(result)), isNew) {
			t.Fatalf("%q became %q", content, result)
		}
	})
}

func TestOnlyInertSentencesAreQuoted(t *testing.T) {
	for sentence, want := range map[string]bool{
		"Run `[[ -f x ]] && echo <b>` for $5.": true,
		"See [[Other]].":                       false,
		"![](https://example.org/a.png)":       false,
		"An <img src=x> tag.":                  false,
		"Tagged #urgent today.":                false,
		"Templater runs `<% tp %>` in code.":   false,
		"Dataview runs `= this.file` too.":     false,
		"A stray ` hides the next link.":       false,
		strings.Repeat("long ", 100):           false,
	} {
		if got := isQuotable(sentence); got != want {
			t.Errorf("%q: got %t", sentence, got)
		}
	}
}
