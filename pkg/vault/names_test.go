package vault_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/links"
	"github.com/vaultd/vaultd/pkg/vault"
)

func TestAnySubjectGivesALegalLinkableName(t *testing.T) {
	v := vault.New(durable.OS, config.Config{Vault: t.TempDir(), Layout: config.Layout{Lessons: "R"}})
	subjects := rapid.OneOf(rapid.String(), rapid.StringN(200, 400, -1),
		rapid.SampledFrom([]string{"CON", "com¹", "nul.txt", "../../x", "a [b] #c", "🎉", "2026-01-01", strings.Repeat("漢", 300)}))
	rapid.Check(t, func(t *rapid.T) {
		slug := vault.Slug(subjects.Draw(t, "subject"))
		note := "R/git/" + slug + ".md"
		resolved, err := v.Resolve(note)
		if err != nil || resolved != note || len(slug) > 90 || !utf8.ValidString(slug) || !links.Writable(slug) || v.Classify(note).Folder != "R/git" {
			t.Fatalf("%q: %v", slug, err)
		}
	})
}

func TestOnlyLessonsAndProjectsAreInScope(t *testing.T) {
	root := t.TempDir()
	want := map[string]vault.Place{
		"R/git/a.md":                    {Kind: vault.Lesson, Folder: "R/git"},
		"R/lang/go/a.md":                {Kind: vault.Lesson, Folder: "R/lang/go"},
		"R/templates/a.md":              {Kind: vault.Lesson, Folder: "R/templates"}, // it has a gloss
		"P/Atlas/Decisions.md":          {Kind: vault.ProjectLog, Folder: "P/Atlas", Project: "Atlas"},
		"P/Atlas/docs/plan.md":          {Kind: vault.ProjectNote, Folder: "P/Atlas", Project: "Atlas"},
		"P/Personal/Shed/CodeReview.md": {Kind: vault.ProjectLog, Folder: "P/Personal/Shed", Project: "Shed"},
		"R/git/2026-01-01.md":           {}, "R/Journal/a.md": {}, "R/secret/a.md": {}, "R/git/a.png": {},
		"P/Atlas/Daily/a.md": {}, "P/Archive/Old/Decisions.md": {}, "Diary/a.md": {}, "a.md": {},
	}
	for rel := range want {
		name := filepath.Join(root, rel)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil || os.WriteFile(name, nil, 0o600) != nil {
			t.Fatal(name, err)
		}
	}
	v := vault.New(durable.OS, config.Config{
		Vault: root, Glosses: map[string]string{"Templates": "C++ templates"},
		Layout: config.Layout{Lessons: "R", Projects: "P", Exclude: []string{"r/Secret"}},
	})
	for rel, place := range want {
		if got := v.Classify(rel); got != place {
			t.Errorf("%s: got %+v", rel, got)
		}
	}
	if destinations, err := v.Destinations(); err != nil || len(destinations) != 3 {
		t.Errorf("got %+v, %v", destinations, err)
	}
}

func FuzzEntries(f *testing.F) {
	f.Add([]byte("# Log\n\n## 2026-01-01\ntext\n### A\n" + vault.Marker("ID") + "\n```\n## no\n```\n"))
	f.Fuzz(func(t *testing.T, log []byte) {
		end := 0
		for _, entry := range vault.Entries(log) {
			if entry.Start < end || entry.Body < entry.Start || entry.End < entry.Body || entry.End > len(log) {
				t.Fatalf("out of order: %+v", entry)
			}
			end = entry.End
		}
	})
}
