package markdown_test

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vaultd/vaultd/pkg/markdown"
)

func TestSplit(t *testing.T) {
	for _, tt := range []struct{ name, content, front, body string }{
		{"plain", "---\na: 1\n---\ntext", "a: 1\n", "text"},
		{"from Windows", "\ufeff---\r\na: 1\r\n---\r\ntext", "a: 1\r\n", "text"},
		{"no final newline", "---\na: 1\n---", "a: 1\n", ""},
		{"empty block", "---\n---\ntext", "", "text"},
		{"never closed", "---\ntext\n", "", "---\ntext\n"},
		{"not on the first line", "\n---\na: 1\n---\n", "", "\n---\na: 1\n---\n"},
		{"indented rule in a value", "---\na: |\n  ---\n---\n", "a: |\n  ---\n", ""},
		{"mark alone", "\ufefftext", "", "text"},
	} {
		if front, body := markdown.Split([]byte(tt.content)); string(front) != tt.front || string(body) != tt.body {
			t.Errorf("%s: got %q and %q, want %q and %q", tt.name, front, body, tt.front, tt.body)
		}
	}
}

func TestPropertiesSurviveBrokenYAML(t *testing.T) {
	for name, front := range map[string]string{
		"valid":     "Title: 'Go: maps'\ntags: [go, '#maps']\naliases:\n  - Nil map\ndate: 2024-03-01T10:00:00\nempty:\n",
		"broken":    "Title: Go: maps\ntags: [go, #maps]\naliases:\n\t- Nil map\ndate: 2024-03-01\nempty:\n",
		"oversized": "title: \"Go: maps\"\ntags: go maps\nalias: Nil map\ndate: 2024-03-01\nx: " + strings.Repeat("[", markdown.MaxYAMLBytes),
	} {
		props := markdown.Properties([]byte(front))
		got := []any{props.Title(), props.Tags(), props.Aliases(), props.Date("created", "date"), props.Get("empty")}
		want := []any{"Go: maps", []string{"go", "maps"}, []string{"Nil map"}, time.Date(2024, 3, 1, 0, 0, 0, 0, time.UTC), ""}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestPropertiesAreBounded(t *testing.T) {
	props := markdown.Properties([]byte("a: &a [x, x]\nb: [*a, *a]\ndeep: " + strings.Repeat("[", 100) + "x" + strings.Repeat("]", 100)))
	if len(props.List("a")) != 2 || props.List("b") != nil || props.List("deep") != nil {
		t.Errorf("an alias was expanded or a deep value kept: %+v", props)
	}
}

func TestHeadings(t *testing.T) {
	body := "# One #\r\n```\n# code\n```\n> ## quoted\n\nTwo\nlines\n---\n##\n  ### C# three"
	var got []string
	for _, h := range markdown.Headings([]byte(body)) {
		got = append(got, strings.Repeat("+", h.Level)+h.Text+"="+body[h.Start:h.End])
	}
	want := []string{"+One=# One #\r\n", "++Two lines=Two\nlines\n---\n", "++=##\n", "+++C# three=  ### C# three"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCodeBlocks(t *testing.T) {
	body := "````go x\n```\n````\ntext\n\n    indented\n\n> ~~~sh\n> ls\n> ~~~\n\n```\nopen"
	want := []markdown.CodeBlock{
		{Language: "go", Code: "```\n", Start: 0, End: 18, Fence: "````", Closed: true},
		{Code: "indented\n", Start: 24, End: 37, Closed: true},
		{Language: "sh", Code: "ls\n", Start: 38, End: 57, Fence: "~~~", Closed: true},
		{Code: "open\n", Start: 58, End: len(body), Fence: "```"},
	}
	if got := markdown.CodeBlocks([]byte(body)); !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestSentences(t *testing.T) {
	for body, want := range map[string][]string{
		"# Title\nUse v1.2, e.g. Go. It is\nwrapped! Run `a. B` now.":               {"Use v1.2, e.g. Go.", "It is\nwrapped!", "Run `a. B` now."},
		"Il dit « non. » Pourquoi ? Évidemment.":                                    {"Il dit « non. »", "Pourquoi ?", "Évidemment."},
		"缓存失效了。为什么？重启即可":                                                            {"缓存失效了。", "为什么？", "重启即可"},
		"- One item\n- **Two.** Three\n\n> Quoted.\n\n| a | b |\n\n```\nCode.\n```": {"One item", "**Two.**", "Three"},
	} {
		if got := markdown.Sentences([]byte(body)); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", body, got, want)
		}
	}
}

func TestTags(t *testing.T) {
	body := "# Title #go\n#a/b-c, #été #123 C# x#y `#code` \\#escaped [[N#h]] #go\n\n```\n#include\n```"
	if got, want := markdown.Tags([]byte(body)), []string{"go", "a/b-c", "été"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzRangesLieInTheNote(f *testing.F) {
	f.Add("---\na: ['[[x]]', \"é\\\"\"]\n---\n# T\nOne. `two` $x$ <!-- c --> #tag\n\n>\t```go\n>\tx\n\nU\n==\n| a |")
	f.Fuzz(func(t *testing.T, content string) {
		front, body := markdown.Split([]byte(content))
		if !strings.HasSuffix(content, string(body)) || !strings.HasPrefix(content[markdown.FrontStart([]byte(content)):], string(front)) {
			t.Fatal("Split moved text")
		}
		for _, property := range markdown.Properties(front) {
			for _, v := range property.Values {
				if v.Quote != 0 && (front[v.Start-1] != v.Quote || front[v.End] != v.Quote) {
					t.Errorf("%+v is not between its quotes", v)
				}
			}
		}
		previous := 0
		for _, h := range markdown.Headings(body) {
			if h.Start < previous || h.End <= h.Start || h.End > len(body) {
				t.Errorf("heading %+v is out of place", h)
			}
			previous = h.End
		}
		for _, b := range markdown.CodeBlocks(body) {
			if b.End <= b.Start || b.End > len(body) || !b.Closed && b.Fence == "" {
				t.Errorf("code block %+v is out of place", b)
			}
		}
		for _, text := range append(markdown.Sentences(body), markdown.Tags(body)...) {
			if text == "" || !bytes.Contains(body, []byte(text)) {
				t.Errorf("%q is not in the body", text)
			}
		}
	})
}
