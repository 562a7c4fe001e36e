package graph_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/vaultd/vaultd/pkg/graph"
	"github.com/vaultd/vaultd/pkg/index/indextest"
)

func load(t *testing.T, v *indextest.Vault) *graph.Graph {
	t.Helper()
	g, err := graph.Load(t.Context(), v.Config, v.Index, v.Vault)
	v.Must(err)
	return g
}

// lessons builds a vault whose notes, named by the keys, hold the given text.
func lessons(t *testing.T, notes map[string]string) *indextest.Vault {
	files := map[string]string{}
	for name, text := range notes {
		files[lesson(name)] = text
	}
	return indextest.New(t, files)
}

func lesson(name string) string { return "Resources/x/" + name + ".md" }

func names(answer graph.Answer) string {
	var all []string
	for _, node := range answer.Nodes {
		all = append(all, strings.TrimSuffix(path.Base(node.Path), ".md"))
	}
	return strings.Join(all, " ")
}

func TestOnlyWhatAgentsMaySeeIsInTheGraph(t *testing.T) {
	v := indextest.New(t, map[string]string{
		lesson("new"):                 "---\nproject: \"[[atlas]]\"\nsupersedes: \"[[old]]\"\n---\n[[old]] [[diary]] [[token]] [[dead]] [[new]]",
		lesson("old"):                 "---\nsuperseded_by: \"[[new]]\"\n---\ntext",
		lesson("token"):               "[[old]] ghp_" + strings.Repeat("aB3dE9fG7", 4),
		"Projects/Atlas/Decisions.md": "## 2024-01-01\n\nSee [[old]].",
		"Journal/diary.md":            "[[new]]",
	})
	g := load(t, v)
	want := []graph.Edge{
		{lesson("new"), lesson("old"), graph.Supersedes},
		{lesson("new"), "Projects/Atlas", graph.BelongsTo},
		{"Projects/Atlas/Decisions.md", "Projects/Atlas", graph.BelongsTo},
		{"Projects/Atlas/Decisions.md", lesson("old"), graph.References},
	}
	got := g.Around([]string{lesson("new")}, graph.Walk{Depth: 6}, graph.DefaultBudget).Edges
	if len(got) != len(want) || slices.ContainsFunc(want, func(e graph.Edge) bool { return !slices.Contains(got, e) }) {
		t.Errorf("got %v, want %v", got, want)
	}
	var exported bytes.Buffer
	v.Must(g.Export(t.Context(), &exported))
	if text := exported.String(); !json.Valid(exported.Bytes()) || strings.Contains(text, "diary") || strings.Contains(text, "token") {
		t.Errorf("the export is broken, or names a hidden note: %s", text)
	}
}

func TestWalksAndPaths(t *testing.T) {
	g := load(t, lessons(t, map[string]string{"a": "[[b]] [[c]]", "b": "[[d]]", "c": "", "d": "", "e": "[[c]]", "f": "[[e]]", "alone": ""}))
	a := []string{lesson("a")}
	for want, answer := range map[string]graph.Answer{
		"a b c":       g.Around(a, graph.Walk{Depth: 1}, 999),
		"a b c d e":   g.Around(a, graph.Walk{Depth: 2}, 999),
		"a b d c e":   g.Around(a, graph.Walk{Depth: 2, DepthFirst: true}, 999),
		"d b a c e f": g.Between(lesson("d"), lesson("f"), 999),
		"a":           g.Between(lesson("a"), lesson("a"), 999),
		"":            g.Between(lesson("a"), lesson("alone"), 999),
	} {
		if got := names(answer); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestHubsAndBudgets(t *testing.T) {
	notes := map[string]string{"hub": ""}
	for i := range 60 {
		notes[fmt.Sprint("n", i)] = "[[hub]]"
	}
	g := load(t, lessons(t, notes))
	if got := names(g.Around([]string{lesson("n1")}, graph.Walk{Depth: 3}, 999)); got != "n1 hub" {
		t.Errorf("the walk went through the hub: %s", got)
	}
	for _, budget := range []int{20, 100, 400} {
		answer := g.Around([]string{lesson("hub")}, graph.Walk{Depth: 1}, budget)
		text := answer.String()
		if len(answer.Nodes)+answer.Cut != len(notes) || len(text) > 4*budget || !strings.Contains(text, fmt.Sprint(answer.Cut, " more notes")) {
			t.Errorf("a budget of %d gives %d nodes and cuts %d:\n%s", budget, len(answer.Nodes), answer.Cut, text)
		}
	}
}

func TestNamed(t *testing.T) {
	twins := []string{"Resources/a/twin.md", "Resources/b/twin.md"}
	g := load(t, indextest.New(t, map[string]string{twins[0]: "---\naliases: [Double]\n---\n# Été chaud", twins[1]: "# Twin"}))
	for name, want := range map[string][]string{
		"TWIN": twins, "[[b/twin]]": twins[1:], twins[0]: twins[:1], "ete chaud": twins[:1], "double": twins[:1], "win": nil,
	} {
		if got := g.Named(name); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestTheCacheFollowsTheIndex(t *testing.T) {
	v := lessons(t, map[string]string{"a": "", "b": ""})
	load(t, v)
	v.Write(lesson("a"), "[[b]]")
	v.Sync()
	built := load(t, v)
	if _, edges := built.Size(); edges != 1 || !reflect.DeepEqual(load(t, v), built) {
		t.Errorf("after an edit the graph has %d edges, or differs from its cache", edges)
	}
	caches, _ := filepath.Glob(filepath.Join(v.Config.CacheDir(), "graph.*"))
	v.Must(os.Truncate(caches[0], 20))
	if !reflect.DeepEqual(load(t, v), built) {
		t.Error("a torn cache changed the graph")
	}
}
