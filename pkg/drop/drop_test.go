package drop_test

import (
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"github.com/vaultd/vaultd/pkg/drop"
)

var samples = []struct{ name, text, subject, project, body string }{
	{"colon", "---\nsubject: Go: nil maps\n---\nb", "Go: nil maps", "", "b"},
	{"hash", "---\nsubject: C# tips # really\n---\nb", "C# tips # really", "", "b"},
	{"backtick", "---\nsubject: `make` hangs\nproject: [[Atlas]]\n---\nb", "`make` hangs", "Atlas", "b"},
	{"number", "---\nsubject: 2024\n---\nb", "2024", "", "b"},
	{"brackets", "---\nsubject: [WIP]\n---\nb", "[WIP]", "", "b"},
	{"quoted", "---\nsubject: \"a: \\\"b\\\"\"\n---\nb", `a: "b"`, "", "b"},
	{"two quotes", "---\nsubject: \"a\" or \"b\"\n---\nb", `"a" or "b"`, "", "b"},
	{"quoted path", "---\nsubject: \"C:\\Users is odd\"\n---\nb", `C:\Users is odd`, "", "b"},
	{"folded", "---\nsubject: >\n  one\n  two\n---\nb", "one two", "", "b"},
	{"wrapped", "---\nsubject: one\n  two\n---\nb", "one two", "", "b"},
	{"listed project", "---\nsubject: s\nproject:\n  - \"[[Atlas|the app]]\"\n---\nb", "s", "Atlas", "b"},
	{"rule in a block", "---\nnotes: |\n  a\n  ---\n  c\nsubject: s\n---\nb", "s", "", "b"},
	{"title", "---\ntitle: T\n---\n# T\n\nb", "T", "", "b"},
	{"heading", "intro\n\n## H\nb", "H", "", "intro\n\n## H\nb"},
	{"file name", "b", "stem", "", "b"},
	{"prose between rules", "---\nSome prose.\n---\nb", "Some prose.", "", "---\nSome prose.\n---\nb"},
	{"lone rule", "---\n\nb", "stem", "", "---\n\nb"},
	{"stray line", "---\nsubject: s\n# remark\n---\nb", "s", "", "# remark\n\nb"},
	{"json", "{\n\"a\": 1\n}\n\nb", "stem", "", "{\n\"a\": 1\n}\n\nb"},
}

func TestValuesAreReadAsTyped(t *testing.T) {
	for _, sample := range samples {
		d, err := drop.Parse("stem", []byte(sample.text))
		if err != nil || d.Subject != sample.subject || d.ProjectName() != sample.project || d.Body != sample.body {
			t.Errorf("%s: got %q, %q, %q, %v", sample.name, d.Subject, d.ProjectName(), d.Body, err)
		}
	}
}

func TestTagsInEveryForm(t *testing.T) {
	for _, value := range []string{"[a, b]", "a, b", "a b", "\n  - a\n  - b", "\n- a\n- b", `["a", 'b']`} {
		d, _ := drop.Parse("stem", []byte("---\ntags: "+value+"\n---\nbody"))
		if got := strings.Join(d.Tags, "|"); got != "a|b" {
			t.Errorf("%q: got %q", value, got)
		}
	}
}

func TestFormatRoundTrips(t *testing.T) {
	line := rapid.StringOfN(rapid.RuneFrom([]rune("ab :#\"'\\[]{}|>-`é漢%&*!")), 1, 30, -1).
		Filter(func(s string) bool { return strings.TrimSpace(s) == s })
	rapid.Check(t, func(t *rapid.T) {
		header := drop.Header{Subject: line.Draw(t, "subject"), Source: line.Draw(t, "source"), Project: line.Draw(t, "project")}
		body := "Text\n---\n" + line.Draw(t, "body")
		d, err := drop.Parse("stem", drop.Format(header, body))
		if err != nil || d.Subject != header.Subject || d.Source != header.Source || d.Project != header.Project || d.Body != body {
			t.Fatalf("got %+v, %v", d, err)
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, sample := range samples {
		f.Add([]byte(sample.text))
	}
	f.Add([]byte("<!-- obsidian: create path=\"a.md\" -->\nb"))
	f.Add([]byte("---\na: &a [x]\nb: [*a, *a]\nc:\n  - [[d]]\n---\nb"))
	f.Fuzz(func(t *testing.T, content []byte) {
		d, err := drop.Parse("stem", content)
		if err != nil {
			return
		}
		// Whatever follows the last rule and the first line is body, to the last word.
		text, _ := drop.Decode(content)
		text = strings.TrimRightFunc(text, unicode.IsSpace)
		last := text[strings.LastIndexByte(text, '\n')+1:]
		if words := strings.TrimSpace(strings.TrimLeft(last, "#")); !strings.Contains(last, "--") && !strings.Contains(d.Subject+"\n"+d.Body, words) {
			t.Errorf("lost %q: %+v", last, d)
		}
	})
}
