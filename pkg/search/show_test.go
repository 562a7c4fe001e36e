package search_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/vaultd/vaultd/pkg/search"
)

func TestShowTakesEveryFormOfName(t *testing.T) {
	const note = "# C#\n\n## Fix\n\nfixed\n\n### More\n\nmore\n\n## Reuse\n\nreused\n"
	s, v := searcher(t, map[string]string{"net/C# tips": note, "go/maps": "maps", "a/twin": "a", "b/twin": "b"})
	v.Write("Projects/Atlas/Decisions.md", "## 2024-01-01\n\n### Use C#\n\nyes\n\n### Other\n\nno\n")
	v.Write("Diary/maps.md", "a private namesake")
	v.Sync()
	for ref, want := range map[string]string{
		"Resources/go/maps.md": "maps", "MAPS": "maps", "[[maps|label]]": "maps", v.Abs("Resources/go/maps.md"): "maps",
		"a/twin": "a", "C# tips": note, "C# tips#fix": "## Fix\n\nfixed\n\n### More\n\nmore\n\n",
		"Projects/Atlas/Decisions.md#Use C#": "### Use C#\n\nyes\n\n",
	} {
		if page, err := s.Show(t.Context(), ref, 0); err != nil || page.Text != want {
			t.Errorf("Show(%q) = %q, %v; want %q", ref, page.Text, err, want)
		}
	}
	if _, err := s.Show(t.Context(), "twin", 0); err == nil || !strings.Contains(err.Error(), "a/twin.md or Resources/b/twin.md") {
		t.Errorf("an ambiguous name gave %v", err)
	}
}

func TestShowRefusesWhatIsNotShown(t *testing.T) {
	s, v := searcher(t, map[string]string{"go/maps": "maps"})
	v.Write("Diary/today.md", "private")
	v.Write("Resources/go/.hidden.md", "private")
	v.Write("../outside.md", "private")
	refs := []string{
		"", "today", "[[today]]", "Diary/today.md", "Resources/go/../../Diary/today.md", "../outside.md",
		v.Abs("../outside.md"), "Resources/go/.hidden.md", ".obsidian/app.json", "Resources/go",
	}
	// Windows lets only some users make links.
	if os.Symlink(v.Abs("Diary/today.md"), v.Abs("Resources/go/link.md")) == nil {
		v.Must(os.Symlink(v.Abs("Diary"), v.Abs("Resources/door")))
		refs = append(refs, "Resources/go/link.md", "link", "Resources/door/today.md")
	}
	v.Sync()
	for _, ref := range refs {
		if page, err := s.Show(t.Context(), ref, 0); !errors.Is(err, search.ErrNotShown) {
			t.Errorf("Show(%q) = %q, %v", ref, page.Text, err)
		}
	}
	if got := found(t, s, search.Query{Text: "private"}); got != "" {
		t.Errorf("search found %q", got)
	}
}
