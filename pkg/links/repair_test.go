package links_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/vaultd/vaultd/pkg/links"
)

func suggesterOf(paths []string, aliases map[string][]string) *links.Suggester {
	suggester := links.NewSuggester(links.NewResolver(paths))
	for _, p := range paths {
		suggester.Add(p, aliases[p])
	}
	return suggester
}

func TestPhantomsAreGroupedAndExplained(t *testing.T) {
	suggester := suggesterOf([]string{"a/Rebase.md", "a/cache-keys.md", "b/Kubernetes.md"}, map[string][]string{"b/Kubernetes.md": {"K8s"}})
	got := links.Phantoms([]links.Reference{
		{"y.md", "old/Rebase"}, {"y.md", "k8s"}, {"x.md", "K8S.md"}, {"x.md", "k8s"}, {"x.md", "Cache Kéys"}, {"x.md", "Zebra"},
	}, suggester)
	want := map[string]links.Phantom{
		"old/Rebase": {[]string{"y.md"}, []links.Suggestion{{"Rebase", 1, links.SameName}}},
		"k8s":        {[]string{"x.md", "y.md"}, []links.Suggestion{{"Kubernetes", 0.95, links.Alias}}},
		"Cache Kéys": {[]string{"x.md"}, []links.Suggestion{{"cache-keys", 0.9, links.Fuzzy}}},
		"Zebra":      {[]string{"x.md"}, []links.Suggestion{}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestATypoFindsItsNoteAmongThousands(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields("list remove branch index cache query table window buffer remote commit column process config server")
	var paths []string
	for i := range 5000 {
		paths = append(paths, fmt.Sprintf("%s-%s-%s-%d.md", words[random.IntN(len(words))], words[random.IntN(len(words))], words[random.IntN(len(words))], i))
	}
	suggester := suggesterOf(paths, nil)
	for _, p := range paths[4900:] {
		meant := strings.TrimSuffix(p, ".md")
		found := suggester.Suggest(meant[:2] + meant[3:])
		if len(found) == 0 || len(found) > 3 || found[0].Target != meant {
			t.Errorf("a typo in %s suggests %v", meant, found)
		}
	}
}

func TestRepairsTouchOnlyDeadTargets(t *testing.T) {
	resolver := links.NewResolver([]string{"a/Here.md", "b/New name.md"})
	repairs, err := links.NewRepairs(map[string]string{"[[Old]]": "[[New name]]", "[[./Here]]": "[[New name]]"}, resolver)
	if err != nil {
		t.Fatal(err)
	}
	content := "---\r\nup: \"[[old]]\"\r\n---\r\n\xff![[Old#H|l]] `[[Old]]` [[Older]] [[./Here]] [[[Old]]](Old.md#h)"
	for _, change := range slices.Backward(repairs.Changes("a/s.md", []byte(content))) {
		content = content[:change.Start] + change.Text + content[change.End:]
	}
	if want := "---\r\nup: \"[[New name]]\"\r\n---\r\n\xff![[New name#H|l]] `[[Old]]` [[Older]] [[./Here]] [[[New name]]](New%20name.md#h)"; content != want {
		t.Errorf("got %q, want %q", content, want)
	}
}

func TestBadMapsAreRefused(t *testing.T) {
	resolver := links.NewResolver([]string{"A.md", "B.md"})
	for want, mapping := range map[string]map[string]string{
		"opens no file":    {"[[Old]]": "[[Nowhere]]"},
		"not a plain link": {"[[Old]]": "[[A]] and more"},
		"mapped twice":     {"[[Old]]": "[[A]]", "[[old.md]]": "[[B]]"},
	} {
		if _, err := links.NewRepairs(mapping, resolver); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", mapping, err, want)
		}
	}
}
