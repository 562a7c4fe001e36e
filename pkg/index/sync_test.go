package index_test

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/index/indextest"
	"github.com/vaultd/vaultd/pkg/vault"
)

const (
	stash = "Resources/git/stash.md"
	log   = "Projects/Atlas/Decisions.md"
)

func note(t testing.TB, v *indextest.Vault, path string) index.Note {
	t.Helper()
	n, err := v.Index.Note(t.Context(), path)
	v.Must(err)
	return n
}

func paths(t testing.TB, ix *index.Index) (all []string) {
	t.Helper()
	files, err := ix.Files(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		all = append(all, file.Path)
	}
	return all
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func TestEveryEncodingGivesTheSameNote(t *testing.T) {
	clean := "---\ntags: [git]\ndate: 2024-03-01\nvaultd_id: D1\nproject: \"[[Atlas]]\"\n---\n# Été\n\nFirst.\nSecond #wip\n\n## Related\n\n- [[other]]: not ours\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, content := range map[string]string{
		"clean":       clean,
		"BOM":         "\ufeff" + clean,
		"CRLF":        strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":      utf16,
		"broken YAML": strings.Replace(clean, "tags:", "bad: a: [\ntags:", 1),
	} {
		n := note(t, indextest.New(t, map[string]string{stash: content}), stash)
		equal(t, name, fmt.Sprintf("%s|%s|%v|%s|%s|%s", n.Title, n.Body, n.Tags, n.Date.Format("2006-01-02"), n.DropID, n.Project),
			"Été|First.\nSecond #wip|[git wip]|2024-03-01|D1|Atlas")
	}
}

func TestEditThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	v := indextest.New(t, map[string]string{stash: "one"})
	before, err := v.Stat(stash)
	v.Must(err)
	v.Write(stash, "two")
	v.Must(os.Chtimes(v.Abs(stash), before.ModTime(), before.ModTime()))
	v.Sync()
	equal(t, "body", note(t, v, stash).Body, "two")
}

func TestSyncWithoutChangeKeepsTheGeneration(t *testing.T) {
	v := indextest.New(t, map[string]string{stash: "one", "a.png": ""})
	generation := v.Index.Generation()
	equal(t, "no changes", v.Sync().Empty(), true)
	equal(t, "generation", v.Index.Generation(), generation)
}

func TestMovesAreFollowed(t *testing.T) {
	v := indextest.New(t, map[string]string{stash: "---\nvaultd_id: D1\n---\nold", "Resources/go/maps.md": "nil maps"})
	v.Move(stash, "Resources/shell/wip.md")
	v.Write("Resources/shell/wip.md", "---\nvaultd_id: D1\n---\nedited")
	v.Move("Resources/go", "Resources/golang")
	changes, err := v.Index.Update(t.Context(), "Resources/go")
	v.Must(err)
	equal(t, "moves", changes.Moved, map[string]string{stash: "Resources/shell/wip.md", "Resources/go/maps.md": "Resources/golang/maps.md"})
	holder, err := v.Index.PathOfDrop(t.Context(), "D1")
	v.Must(err)
	equal(t, "holder", holder, "Resources/shell/wip.md")

	v.Move("Resources/golang/maps.md", "Resources/golang/Maps.md")
	_, err = v.Index.Update(t.Context(), "Resources/golang/Maps.md")
	v.Must(err)
	equal(t, "after a change of case", paths(t, v.Index), []string{"Resources/golang/Maps.md", "Resources/shell/wip.md"})
}

func TestPrivateTextNeverReachesTheDisk(t *testing.T) {
	v := indextest.New(t, map[string]string{
		"Diary/today.md": "---\nmood: xyzzyfront\n---\n# xyzzytitle\nxyzzybody #xyzzytag [[stash#xyzzyheading|xyzzylabel]]",
		stash:            "plughbody",
	})
	v.Reopen()
	stored, err := os.ReadFile(filepath.Join(v.Config.CacheDir(), "index.db"))
	v.Must(err)
	equal(t, "lesson stored", bytes.Contains(stored, []byte("plughbody")), true)
	equal(t, "diary stored", bytes.Contains(stored, []byte("xyzzy")), false)
	links, err := v.Index.Links(t.Context())
	v.Must(err)
	equal(t, "links", links, []index.Link{{Source: "Diary/today.md", Target: "stash"}})
}

func TestChangeOfScopeIsApplied(t *testing.T) {
	v := indextest.New(t, map[string]string{stash: "lesson", "Wiki/page.md": "page"})
	v.Config.Layout.Exclude, v.Config.Layout.AlsoSearch = []string{"Resources/git"}, []string{"Wiki"}
	v.Reopen()
	v.Sync()
	equal(t, "widened", note(t, v, "Wiki/page.md").Body, "page")
	_, err := v.Index.Note(t.Context(), stash)
	equal(t, "excluded", errors.Is(err, index.ErrNotFound), true)
}

func TestMissingVaultLeavesTheIndexAlone(t *testing.T) {
	v := indextest.New(t, map[string]string{stash: "kept"})
	v.Must(os.Rename(v.Root, v.Root+" away"))
	for _, state := range []string{"gone", "an empty mount point"} {
		_, syncErr := v.Index.Sync(t.Context(), nil)
		_, updateErr := v.Index.Update(t.Context(), stash)
		equal(t, state, errors.Is(syncErr, vault.ErrMissing) && errors.Is(updateErr, vault.ErrMissing), true)
		equal(t, state, note(t, v, stash).Body, "kept")
		v.Must(os.MkdirAll(v.Root, 0o700))
	}
}

func TestOversizedNoteIsNamed(t *testing.T) {
	v := indextest.New(t, map[string]string{stash: "small"})
	v.Must(os.Truncate(v.Abs(stash), vault.MaxNoteSize+1))
	v.Sync()
	problems, err := v.Index.Problems(t.Context())
	v.Must(err)
	equal(t, "problems", problems, []index.Problem{{Path: stash, Reason: "larger than 32 MiB; split it"}})
}

func TestChangingALogKeepsItsOtherEntries(t *testing.T) {
	text := "## 2024-01-01\n\n### A\n\nfirst\n\n### B\n\nsecond\n"
	v := indextest.New(t, map[string]string{log: text, stash: "holds the highest id"})
	before, err := v.Index.List(t.Context())
	v.Must(err)
	for _, edited := range []string{text + "\n### C\n\nthird\n", "## 2023-01-01\n\nearlier\n\n" + text} {
		v.Write(log, edited)
		v.Sync()
		kept, err := v.Index.WithIDs(t.Context(), []int64{before[0].ID, before[1].ID})
		v.Must(err)
		equal(t, "entries kept", len(kept), 2)
	}
}

func TestTagsAreCountedByFolder(t *testing.T) {
	v := indextest.New(t, map[string]string{stash: "#Tip", "Resources/go/a.md": "#tip #go", "Diary/a.md": "#private"})
	tags, err := v.Index.Tags(t.Context())
	v.Must(err)
	equal(t, "all", tags.All, map[string]int{"tip": 2, "go": 1})
	equal(t, "git", tags.ByFolder["Resources/git"], map[string]int{"tip": 1})
}

// contents is all that readers can see, but for ids and times of reading.
func contents(t testing.TB, v *indextest.Vault) map[string]bool {
	all := map[string]bool{}
	for _, notes := range []func(func(index.Note, error) bool){v.Index.Notes(t.Context()), v.Index.Entries(t.Context())} {
		for n, err := range notes {
			v.Must(err)
			all[fmt.Sprint(n.Path, n.Start, n.Kind, n.Title, n.Body, n.Tags, n.Date, n.DropID)] = true
		}
	}
	links, err := v.Index.Links(t.Context())
	v.Must(err)
	all[fmt.Sprint(links, paths(t, v.Index))] = true
	return all
}

func TestUpdatesAgreeWithARebuild(t *testing.T) {
	t.Parallel()
	file := rapid.SampledFrom([]string{log, log, log, stash, "Resources/go/maps.md", "Diary/today.md"})
	piece := rapid.SampledFrom([]string{
		"## 2024-01-01\n", "## 2024-01-02\n", "### Entry\n", "##", "# Title\n", "<!-- vaultd_id: D1 -->\n",
		"word ", "[[stash]]\n", "#tag\n", "\n```\n", "\n", "\r\n",
	})
	v := indextest.New(t, nil)
	rapid.Check(t, func(rt *rapid.T) {
		for range 6 {
			path, other := file.Draw(rt, "path"), file.Draw(rt, "other")
			old, missing := os.ReadFile(v.Abs(path))
			text := strings.Join(rapid.SliceOfN(piece, 1, 6).Draw(rt, "text"), "")
			switch action := rapid.IntRange(0, 5).Draw(rt, "action"); {
			case action == 0 && missing == nil:
				v.Must(os.Remove(v.Abs(path)))
			case action == 1 && missing == nil:
				v.Move(path, other)
			case action == 2:
				v.Write(path, text+string(old[len(old)/2:]))
			default:
				v.Write(path, string(old)+text)
			}
			_, err := v.Index.Update(t.Context(), path, other)
			v.Must(err)
		}
		updated := contents(t, v)
		v.Must(v.Index.Close())
		v.Must(os.RemoveAll(v.Config.CacheDir()))
		v.Reopen()
		v.Sync()
		if rebuilt := contents(t, v); !maps.Equal(updated, rebuilt) {
			rt.Fatalf("updated %q\nrebuilt %q", slices.Sorted(maps.Keys(updated)), slices.Sorted(maps.Keys(rebuilt)))
		}
	})
}
