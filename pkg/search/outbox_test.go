package search_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/queue"
	"github.com/vaultd/vaultd/pkg/search"
)

// token is put together here so that scanners do not take this file for a leak.
const token = "ghp_" + "Zk3Vq8LmT2xWc7RbN5yHd9JsF4gPa6Ue1QoK"

func outbox(t *testing.T, files map[string]string) *queue.Outbox {
	t.Helper()
	o := queue.New(durable.OS, t.TempDir())
	for name, content := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(o.Abs(name)), 0o700), os.WriteFile(o.Abs(name), []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return o
}

func TestOnlyHarmlessUnfiledDropsAreShown(t *testing.T) {
	s, _ := searcher(t, map[string]string{"a/other": "unrelated"})
	files := map[string]string{
		"raw/waits.md":           "proxies everywhere",
		"working/flies.md":       "a proxy",
		"needs-review/parked.md": "<!-- parked: unsure -->\nthe proxy",
		"needs-review/secret.md": "<!-- parked: secret -->\nproxy " + token,
		"raw/secret.md":          "proxy " + token,
		"raw/sent/done.md":       "proxy",
		"rejected/no.md":         "proxy",
		"diary.md":               "<!-- obsidian: append path=\"Diary/today.md\" -->\nproxy",
	}
	s.Outbox = outbox(t, files)
	want := map[string]search.State{"raw/waits.md": search.Waiting, "working/flies.md": search.Waiting, "needs-review/parked.md": search.Parked}
	report, err := s.Search(t.Context(), search.Query{Text: "proxy"})
	got := map[string]search.State{}
	for _, result := range report.Results {
		got[result.Path] = result.State
	}
	if err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("found %v, %v; want %v", got, err, want)
	}
	for file := range files {
		if page, err := s.Show(t.Context(), file, 0); (err == nil) != (want[file] != "") {
			t.Errorf("Show(%q) = %q, %v", file, page.Text, err)
		}
	}
}

func TestSecretInANoteIsInNoAnswer(t *testing.T) {
	const failure = "fatal: mirror rejected stale credentials"
	s, v := searcher(t, map[string]string{
		"a/1": "---\naliases: [" + token + "]\n---\n# Mirror " + token + "\n" + failure + " [[" + token + "]]",
		"a/2": "mirror " + token,
	})
	report, searchErr := s.Search(t.Context(), search.Query{Text: "mirror"})
	page, showErr := s.Show(t.Context(), "a/1", 0)
	lesson, recallErr := s.Recall(t.Context(), failure)
	pairs, pairsErr := s.Candidates(t.Context(), "", 5)
	v.Must(errors.Join(searchErr, showErr, recallErr, pairsErr))
	v.Reopen()
	stored, err := os.ReadFile(filepath.Join(v.Config.CacheDir(), "index.db"))
	v.Must(err)
	for i, answer := range []any{report, page, lesson, pairs, string(stored)} {
		text := strings.ToLower(fmt.Sprint(answer))
		if !strings.Contains(text, "mirror") || strings.Contains(text, strings.ToLower(token[4:])) {
			t.Errorf("answer %d is empty or leaks: %.300q", i, text)
		}
	}
}
