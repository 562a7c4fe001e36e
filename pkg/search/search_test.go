package search_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/vaultd/vaultd/pkg/embed"
	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/index/indextest"
	"github.com/vaultd/vaultd/pkg/search"
	"github.com/vaultd/vaultd/pkg/terms"
)

// searcher indexes lessons, given by their path below Resources without ".md".
func searcher(tb testing.TB, lessons map[string]string) (search.Searcher, *indextest.Vault) {
	files := map[string]string{}
	for name, content := range lessons {
		files["Resources/"+name+".md"] = content
	}
	v := indextest.New(tb, files)
	return search.Searcher{Vault: v.Vault, Index: v.Index}, v
}

func short(path string) string {
	return strings.TrimSuffix(strings.TrimPrefix(path, "Resources/"), ".md")
}

func found(t *testing.T, s search.Searcher, q search.Query) string {
	t.Helper()
	report, err := s.Search(t.Context(), q)
	if err != nil {
		t.Fatalf("%q: %v", q.Text, err)
	}
	var names []string
	for _, result := range report.Results {
		names = append(names, short(result.Path))
	}
	return strings.Join(names, " ")
}

var assorted = map[string]string{
	"a/decision": "We settled DEC-0054 last week.",
	"a/numbers":  "In Dec the counter read 0054, then Dec again.",
	"a/cpp":      "Templates in C++ compile slowly.",
	"a/c":        "Macros in C expand early. C has no namespaces.",
	"a/flag":     "Run git rebase --onto main.",
	"a/prose":    "Move onto the next task, then onto another.",
	"a/french":   "La clé du déploiement a expiré.",
	"a/chinese":  "部署之前需要清空缓存",
	"a/chain":    "Write user?.name to skip a null. Kubernetes is unrelated.",
	"a/camel":    "Call findOrphanedRows first.",
	"a/alias":    "---\naliases: [Thundering herd]\nsymptoms: [spiky load]\n---\nAdd jitter.",
}

func TestAnyTextFindsItsNote(t *testing.T) {
	s, _ := searcher(t, assorted)
	for text, want := range map[string]string{
		"DEC-0054": "a/decision", "c++": "a/cpp", "--onto": "a/flag", `"compile slowly`: "a/cpp",
		"cle deploiement": "a/french", "DÉPLOIEMENTS": "a/french", "缓存": "a/chinese", "存": "a/chinese",
		"?.": "a/chain", "kube": "a/chain", "orphaned rows": "a/camel", "herd": "a/alias", "spiky": "a/alias",
		"NOT macros* AND (NEAR body:": "a/c", "the unheard": "",
		strings.Repeat("  at frame(File.java:1)\n", 5000) + "jitter": "a/alias",
	} {
		if got := found(t, s, search.Query{Text: text, Limit: 1}); got != want {
			t.Errorf("%.40q found %q, want %q", text, got, want)
		}
	}
}

func TestShortNoteIsItsOwnSnippet(t *testing.T) {
	s, _ := searcher(t, map[string]string{"a/1": "## Fix\n\n```sh\ngit switch -\n```\nreturns to the previous branch."})
	report, err := s.Search(t.Context(), search.Query{Text: "branch"})
	if want := "Fix: git switch - returns to the previous branch."; err != nil || report.Results[0].Snippet != want {
		t.Errorf("got %+v, %v; want the snippet %q", report, err, want)
	}
}

func FuzzQuery(f *testing.F) {
	s, _ := searcher(f, assorted)
	for _, seed := range []string{"", `"`, "a\x00b", "\xff", "~x", "error: 'c++' not found\n存"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		found(t, s, search.Query{Text: text})
		found(t, s, search.Query{Text: "main", Filter: index.Filter{Tag: text, Folder: text}})
		if _, err := s.Recall(t.Context(), text); err != nil {
			t.Errorf("Recall(%q): %v", text, err)
		}
	})
}

func TestFiltersApplyToNotesAndDrops(t *testing.T) {
	s, _ := searcher(t, map[string]string{
		"lang/go/old": "---\ndate: 2020-05-01\ntags: [perf/memory]\n---\ncache",
		"git/new":     "---\ndate: 2024-05-01\nprojet: \"[[Étoile]]\"\n---\ncache",
	})
	may := func(year int) time.Time { return time.Date(year, 5, 1, 0, 0, 0, 0, time.UTC) }
	s.Outbox = outbox(t, map[string]string{"raw/d.md": "---\nproject: Atlas\n---\ncache"})
	if err := os.Chtimes(s.Outbox.Abs("raw/d.md"), may(2022), may(2022)); err != nil {
		t.Fatal(err)
	}
	for filter, want := range map[index.Filter]string{
		{}:                  "git/new lang/go/old raw/d",
		{Folder: "Lang"}:    "lang/go/old",
		{Folder: "go/"}:     "lang/go/old",
		{Folder: "g"}:       "",
		{Tag: "#perf"}:      "lang/go/old",
		{Project: "etoile"}: "git/new",
		{Project: "atlas"}:  "raw/d",
		{Since: may(2024)}:  "git/new",
		{Until: may(2020)}:  "lang/go/old",
	} {
		for _, text := range []string{"cache", ""} {
			got := strings.Fields(found(t, s, search.Query{Text: text, Filter: filter}))
			if slices.Sort(got); strings.Join(got, " ") != want {
				t.Errorf("%q with %+v found %q, want %q", text, filter, got, want)
			}
		}
	}
}

func TestSuccessorsComeFirst(t *testing.T) {
	s, _ := searcher(t, map[string]string{
		"a/v1":    "---\nsuperseded_by: \"[[v2]]\"\n---\n# Polling\npolling",
		"a/v2":    "---\nsuperseded_by: \"[[v3]]\"\n---\nevents",
		"a/v3":    "streams",
		"a/old":   "# Mutex\nmutex",
		"a/new":   "---\nsupersedes: old\n---\nrather than a mutex, use a channel",
		"a/loop1": "---\nsuperseded_by: loop2\n---\ncircle",
		"a/loop2": "---\nsuperseded_by: loop1\n---\nround",
	})
	for text, want := range map[string]string{"polling": "a/v3 a/v2 a/v1", "mutex": "a/new a/old", "circle": "a/loop2 a/loop1"} {
		if got := found(t, s, search.Query{Text: text}); got != want {
			t.Errorf("%q found %q, want %q", text, got, want)
		}
	}
}

func TestLinksSettleATie(t *testing.T) {
	s, _ := searcher(t, map[string]string{"a/1": "retry", "a/2": "retry", "a/3": "On when to retry at all, see [[2]]."})
	if got, want := found(t, s, search.Query{Text: "retry"}), "a/2 a/1 a/3"; got != want {
		t.Errorf("found %q, want %q", got, want)
	}
}

func TestResultsKeepToTheBudget(t *testing.T) {
	lessons := map[string]string{}
	for i := range 10 {
		lessons[fmt.Sprint("a/", i)] = strings.Repeat("filler \"词\" ", 9*i) + "needle " + strings.Repeat("padding ", 50)
	}
	s, _ := searcher(t, lessons)
	rapid.Check(t, func(rt *rapid.T) {
		budget := rapid.IntRange(20, 1200).Draw(rt, "budget")
		report, err := s.Search(t.Context(), search.Query{Text: "needle", Budget: budget})
		encoded, _ := json.MarshalIndent(report, "", "  ")
		if cost := terms.Tokens(string(encoded)); err != nil || cost > budget || len(report.Results)+report.Omitted != len(lessons) {
			rt.Fatalf("%d tokens, error %v: %s", cost, err, encoded)
		}
		for _, result := range report.Results[:max(0, len(report.Results)-1)] {
			if !strings.Contains(result.Snippet, "needle") {
				rt.Fatalf("the snippet misses the word: %q", result.Snippet)
			}
		}
	})
}

// felines embeds whether a text is about cats.
type felines struct{ err error }

func (m *felines) EmbedIdentity(context.Context) (string, error) { return "felines", m.err }

func (m *felines) Embed(_ context.Context, texts []string) (vectors [][]float32, err error) {
	for _, text := range texts {
		vector := []float32{0, 1}
		if strings.Contains(text, "cat") || strings.Contains(text, "kitten") {
			slices.Reverse(vector)
		}
		vectors = append(vectors, vector)
	}
	return vectors, nil
}

func TestEmbeddingsAreAChannelThatMayBeMissing(t *testing.T) {
	s, v := searcher(t, map[string]string{"a/1": "a kitten", "a/2": "a compiler"})
	model := &felines{}
	v.Config.EmbedModel = "felines"
	s.Embeddings = embed.Open(v.Config, model)
	expect := func(text, want, notice string) {
		t.Helper()
		report, err := s.Search(t.Context(), search.Query{Text: text})
		v.Must(err)
		notices := strings.Join(report.Notices, "")
		if got := found(t, s, search.Query{Text: text}); got != want || !strings.Contains(notices, notice) || notice == "" && notices != "" {
			t.Errorf("%q found %q with notice %q, want %q with %q", text, got, notices, want, notice)
		}
	}
	expect("kitten", "a/1", "no embedding yet")
	_, err := s.Embeddings.Fill(t.Context(), v.Index)
	v.Must(err)
	expect("cat", "a/1", "")
	model.err = errors.New("the server is down")
	expect("kitten", "a/1", "the server is down")
}
