package index_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/index/indextest"
)

// zipfNotes returns n lessons whose words are spread as a language's are.
func zipfNotes(n int) map[string]string {
	words := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 2, 100_000)
	files := map[string]string{}
	for i := range n {
		var text strings.Builder
		for range 150 {
			fmt.Fprintf(&text, "w%d ", words.Uint64())
		}
		files[zipfPath(i)] = text.String()
	}
	return files
}

func zipfPath(i int) string { return fmt.Sprintf("Resources/f%d/%d.md", i%50, i) }

func TestCommonWordsStillFindTitlesAndFilteredNotes(t *testing.T) {
	files := zipfNotes(40)
	const oldest = "Resources/a/first.md"
	files[oldest] = "# w0 w1\n\n#rare"
	v := indextest.New(t, files)
	stats, err := v.Index.Statistics(t.Context(), []string{"w0", "w1", "w2"})
	v.Must(err)
	for name, probe := range map[string]index.Probe{
		"title":  {Stems: []string{"w0", "w1"}},
		"filter": {Stems: []string{"w2", "w1"}, Filter: index.Filter{Tag: "rare"}},
	} {
		probe.Stats, probe.Effort, probe.Shortlist = stats, 4, 2
		hits, err := v.Index.Match(t.Context(), probe)
		v.Must(err)
		equal(t, name, slices.ContainsFunc(hits, func(h index.Hit) bool { return h.Path == oldest }), true)
	}
}

func TestSimilarAndTheSurveyFindTheSameTwin(t *testing.T) {
	files := zipfNotes(100)
	const twin = "Resources/a/twin.md"
	files[twin] = files[zipfPath(7)][:400]
	files["Projects/Atlas/copy.md"], files["Diary/copy.md"] = files[twin], files[twin]
	v := indextest.New(t, files)
	similar, err := v.Index.Similar(t.Context(), twin, 3)
	v.Must(err)
	equal(t, "nearest lesson", similar[0].Path, zipfPath(7))
	all, err := v.Index.Neighbourhoods(t.Context(), 3)
	v.Must(err)
	at := slices.IndexFunc(all, func(n index.Neighbourhood) bool { return n.Path == twin })
	equal(t, "in the survey", all[at].Neighbours[0].Path, zipfPath(7))
}

func BenchmarkIndex(b *testing.B) {
	files := zipfNotes(5000)
	v := indextest.New(b, files)
	b.Run("Sync", func(b *testing.B) {
		for b.Loop() {
			v.Sync()
		}
	})
	b.Run("Update", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			v.Write(stash, files[zipfPath(i%len(files))])
			_, err := v.Index.Update(b.Context(), stash)
			v.Must(err)
		}
	})
	b.Run("Similar", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			_, err := v.Index.Similar(b.Context(), zipfPath(i%len(files)), 5)
			v.Must(err)
		}
	})
	b.Run("NearDuplicate", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			_, err := v.Index.NearDuplicate(b.Context(), "", files[zipfPath(i%len(files))])
			v.Must(err)
		}
	})
}
