package links_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"pgregory.net/rapid"

	"github.com/vaultd/vaultd/pkg/links"
)

func targets(content string) []string {
	var found []string
	for _, link := range links.Parse([]byte(content)) {
		found = append(found, link.Target)
	}
	return found
}

func TestParseReadsEveryPart(t *testing.T) {
	type parts struct {
		target, heading, label string
		embed                  bool
	}
	for written, want := range map[string]parts{
		"[[ Dir/Note.md ]]":               {target: "Dir/Note.md"},
		"[[Note#H1#H2|a `b`]]":            {target: "Note", heading: "H1#H2", label: "a `b`"},
		"[[#^block]]":                     {heading: "^block"},
		`[[Note\|label]]`:                 {target: "Note", label: "label"},
		"![[a.png|100x145]]":              {target: "a.png", label: "100x145", embed: true},
		"[l](Dir/My%20Note.md#A%20b)":     {target: "Dir/My Note.md", heading: "A b", label: "l"},
		`![a [b]](<My Note (1)> "title")`: {target: "My Note (1)", label: "a [b]", embed: true},
		`[l](100%_(a)\).md)`:              {target: "100%_(a)).md", label: "l"},
	} {
		content := "\ufeff---\r\na: b\r\n---\r\n> - é " + written + " after"
		found := links.Parse([]byte(content))
		if len(found) != 1 {
			t.Errorf("%s: found %+v", written, found)
			continue
		}
		l := found[0]
		if got := (parts{l.Target, l.Heading, l.Label, l.Embed}); got != want || content[l.Start:l.End] != written {
			t.Errorf("%s: got %+v at %q, want %+v", written, got, content[l.Start:l.End], want)
		}
	}
}

func TestWhereLinksCount(t *testing.T) {
	for content, want := range map[string][]string{
		"```sh\n[[ -f x ]]\n```\n\n    [[y]]\n\n`[[z]]` ``a ` [[w]]``":          nil,
		"<!-- [[x]]\n\n[[y]] -->\na <!-- [[z]] -->\n\n<div>\n[[w]]\n</div>":     nil,
		"$[[x]]$ and $$\n[[y]]\n$$ \\[[z]] [[]] [[a\nb]]":                       nil,
		"[a](https://x.org/[[y]]) [b](mailto:c) [c](//x.org) [d](e f) [g]()":    nil,
		"%% [[a]] %% costs $5 [[b]] or $6 ` [[c]]":                              {"a", "b", "c"},
		"| ` | [[a\\|x]] |\n|---|---|\n| [[b]] | ` |":                           {"a", "b"},
		"# [[a]]\n[![b](c.png)](d) [[[e]]] [[f [[g]]":                           {"a", "d", "c.png", "e", "g"},
		"---\né: ['[[a]]', \"[l](b.md)\"]\nc: [[c]]\nd: \"see [[d]]\"\n---\n":   {"a", "b.md"},
		"---\nup:\n  - '[[it''s]]'\n  - \"[[caf\\u00e9]]\"\n# \"[[x]]\"\n---\n": {"it's", "café"},
		"---\nbroken: a: b\nup: \"[[a]]\"\n---\n[[b]]":                          {"b"},
	} {
		if got := targets(content); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", content, got, want)
		}
	}
}

func TestMarkdownLinksAgreeWithGoldmark(t *testing.T) {
	pieces := []string{"[l](a.md)", "![l](<b c.png>)", "[`]`](d 'e')", "`", "``", "\\", "x", " ", "\n", "\n\n", "\n> ", "\n- ", "\n    ", "\n```\n", "\n# "}
	rapid.Check(t, func(t *rapid.T) {
		content := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
		var want []string
		_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader([]byte(content))), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
			if link, ok := n.(*ast.Link); ok && entering {
				want = append(want, string(link.Destination))
			} else if image, ok := n.(*ast.Image); ok && entering {
				want = append(want, string(image.Destination))
			}
			return ast.WalkContinue, nil
		})
		if got := targets(content); !slices.Equal(got, want) {
			t.Fatalf("%q: got %q, goldmark finds %q", content, got, want)
		}
	})
}

func TestRetargetChangesOnlyTheTarget(t *testing.T) {
	forms := []string{"[[Old]]", "![[ Old#H|l]]", `| [[Old\|l]] |`, "[l](Old#H 't')", "[l](<Old>)", "---\na: '[[Old|l]]'\n---\n", "---\na: [\"[l](Old)\"]\n---\n"}
	rapid.Check(t, func(t *rapid.T) {
		content := rapid.SampledFrom(forms).Draw(t, "form")
		target := rapid.StringMatching(`[a-cé笔 %()'"/.&!]{1,12}`).Filter(func(s string) bool {
			return links.Writable(s) && !strings.HasPrefix(s, "//")
		}).Draw(t, "target")
		old := links.Parse([]byte(content))[0]
		change := old.Retarget(target)
		start, end, text := change.Start, change.End, change.Text
		found := links.Parse([]byte(content[:start] + text + content[end:]))
		if content[start:end] != "Old" || len(found) != 1 || found[0].Target != target || found[0].Heading != old.Heading || found[0].Label != old.Label {
			t.Fatalf("%q replaced by %q gives %+v", content[start:end], text, found)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add("---\na: '[[x''y|z]]'\n---\n![[a#b\\|c]] [![i](<p q>)](r%20s.md#t \"u\") `[[v]]`")
	f.Fuzz(func(t *testing.T, content string) {
		for _, link := range links.Parse([]byte(content)) {
			change := link.Retarget("New")
			written := strings.TrimPrefix(content[link.Start:link.End], "!")
			if written[0] != '[' || change.Start <= link.Start || change.End < change.Start || change.End >= link.End {
				t.Errorf("%+v does not enclose a link", link)
			}
		}
	})
}

// BenchmarkParse reads 1 MiB of ordinary text, and of each input that makes a
// careless parser quadratic.
func BenchmarkParse(b *testing.B) {
	for name, unit := range map[string]string{
		"ordinary": "## Heading\n\nSome prose with `code`, a [[Link|label]] and [another](a.md).\n\n```go\nx := 1\n```\n",
		"brackets": "[", "wiki": "[[a", "parentheses": "[a](", "titles": "[a](b '", "angles": "[a](<", "nested": "[[a](b)",
		"quotes": ">", "lists": "- ", "list lines": "- a\n", "comments": "a<!--", "dollars": "$a ", "backticks": "\\``", "rows": "|\n",
	} {
		content := []byte("[[a]]\n\n" + strings.Repeat(unit, 1<<20/len(unit)) + "x")
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(content)))
			for b.Loop() {
				links.Parse(content)
			}
		})
	}
}
