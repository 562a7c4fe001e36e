package terms_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/vaultd/vaultd/pkg/terms"
)

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"L’Été, cœur ÉLEVÉ":     "l ete coeur eleve",
		"e\u0301te\u0301":       "ete",
		"DEC-0054.":             "dec 0054 dec-0054",
		"rebase --onto":         "rebase onto --onto",
		"--no-ff":               "no ff --no-ff no-ff",
		"C++, C# and page#2":    "c++ c# and page 2",
		"num_ctx":               "num ctx num_ctx",
		"用git缓存失效":              "用 git 缓存 存失 失效",
		"ＧＯ１":                   "go1",
		`"?!" ❤️ ` + "\xff\x00": "",
	} {
		if got := strings.Join(terms.Split(text), " "); got != want {
			t.Errorf("Split(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestStemmerLeavesIdentifiersAlone(t *testing.T) {
	var stemmer terms.Stemmer
	if got, want := strings.Join(stemmer.Split("Stashing stashes max_workers"), " "), "stash stash max worker max_workers"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestHumps(t *testing.T) {
	if got, want := terms.Humps("Call db.findAllUsers() on HTTP"), "find All Users "; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzSplit(f *testing.F) {
	for _, seed := range []string{"a-b.c--d++", "数据 é", "\"~x\" \xff", "--", "x#"} {
		f.Add(seed, 2)
	}
	f.Fuzz(func(t *testing.T, text string, budget int) {
		// The index quotes terms in queries and separates them by spaces.
		for _, term := range terms.Split(text) {
			if !utf8.ValidString(term) || strings.ContainsAny(term, "\"~\x00") || len(strings.Fields(term)) != 1 {
				t.Errorf("Split(%q) holds %q", text, term)
			}
		}
		if fitted := terms.Fit(text, budget); terms.Tokens(fitted) > max(0, budget) || !strings.HasPrefix(text, fitted) {
			t.Errorf("Fit(%q, %d) = %q", text, budget, fitted)
		}
	})
}
