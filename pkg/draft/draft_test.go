package draft_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/draft"
	"github.com/vaultd/vaultd/pkg/drop"
	"github.com/vaultd/vaultd/pkg/llm"
	"github.com/vaultd/vaultd/pkg/llm/llmtest"
	"github.com/vaultd/vaultd/pkg/markdown"
	"github.com/vaultd/vaultd/pkg/vault"
)

var (
	wording = vault.Languages[config.English]
	day     = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	bodies  = rapid.Custom(func(t *rapid.T) string {
		lines := rapid.SliceOfN(rapid.SampledFrom([]string{
			"", "Some words here.", "Fix: do it", "**Cause:** why", "problem: wrapped", "## Heading", "Title", "===", "---",
			"```", "````md", "~~~", "    code", "- item", "> quote", "## 2020-01-01",
		}), 0, 12).Draw(t, "lines")
		return strings.Join(lines, "\n") + "\nEnd."
	})
)

func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func TestANoteHoldsTheDropsWordsAndValidProperties(t *testing.T) {
	value := rapid.StringOfN(rapid.RuneFrom([]rune("ab01.:#\"'\\[]{}|>-,`é%&*!~\n\t ")), 1, 20, -1)
	rapid.Check(t, func(t *rapid.T) {
		d := drop.Drop{Subject: "Subject", Source: value.Draw(t, "source"), Body: bodies.Draw(t, "body")}
		d.Extra = []drop.Field{{Key: "Type", Text: value.Draw(t, "type"), Quoted: true}, {Key: "type", Text: "again"}}
		composed, _ := draft.Compose(t.Context(), draft.Request{Drop: d, Topic: "C++", Words: wording})
		note, err := draft.Note(draft.Filing{ID: "ID", Day: day, Drop: d}, composed, "C++", wording)
		front, body := markdown.Split(note)
		var properties struct {
			Source  string   `yaml:"source"`
			Carried string   `yaml:"drop_Type"`
			Tags    []string `yaml:"tags"`
		}
		if err != nil || yaml.Unmarshal(front, &properties) != nil ||
			properties.Source != d.Source || properties.Carried != d.Extra[0].Text || !slices.Equal(properties.Tags, []string{"cpp"}) {
			t.Fatalf("%v: %s", err, note)
		}
		if !slices.Equal(words(string(body)), words(d.Subject+" "+d.Body)) {
			t.Fatalf("the words changed:\n%s", body)
		}
	})
}

func TestEntriesShareOneHeadingADayWhateverTheyHold(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var log []byte
		for _, id := range []string{"A", "B", "C"} {
			d := drop.Drop{Subject: "Subject", Body: bodies.Draw(t, "body")}
			edit, err := draft.Entry(draft.Filing{ID: id, Day: day, Drop: d, Project: "P"}, "P/Decisions.md", log)
			if err != nil {
				t.Fatal(err)
			}
			log = edit.Result(log)
			entries := vault.Entries(log)
			last := entries[len(entries)-1]
			if last.DropID != id || last.Date != "2026-03-01" || !slices.Equal(words(string(log[last.Body:last.End])), words(d.Body)) {
				t.Fatalf("entry %s is not whole:\n%s", id, log)
			}
		}
		if strings.Count(string(log), "\n## 2026-03-01\n") != 1 {
			t.Fatalf("want one heading:\n%s", log)
		}
	})
}

// scripted returns a client whose server gives sensible tags, and then reply.
func scripted(t *testing.T, reply any) *llm.Client {
	t.Helper()
	server := llmtest.New()
	t.Cleanup(server.Close)
	text, err := json.Marshal(reply)
	if err != nil {
		t.Fatal(err)
	}
	server.Set(func(s *llmtest.State) { s.Script = []llmtest.Responder{llmtest.Sensible, llmtest.Text(string(text))} })
	cfg := config.Default()
	cfg.Model, cfg.OllamaHost = llmtest.Model, server.URL
	client, err := llm.New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func TestARewriteIsUsedOnlyIfFaithful(t *testing.T) {
	const code = "```sh\nmake -j4\n```"
	d := drop.Drop{Subject: "Builds", Body: "The build took 40 minutes in /src/app.\n\n" + code}
	for fix, faithful := range map[string]bool{
		"It took 40 minutes in /src/app; use:\n" + code: true,
		"It took 45 minutes; use:\n" + code:             false,
		"It took 4 minutes; use:\n" + code:              false,
		"In /src/lib, use:\n" + code:                    false,
		"Pass --jobs:\n" + code:                         false,
		"Set maxJobs:\n" + code:                         false,
		"Run `ninja`:\n" + code:                         false,
		"Use make in parallel.":                         false,
		"```sh\nmake -j4":                               false,
	} {
		client := scripted(t, map[string]string{"a_context": "", "b_problem": "Slow.", "c_root_cause": "", "d_fix": fix, "e_reuse": ""})
		got, err := draft.Compose(t.Context(), draft.Request{Drop: d, Words: wording, Reading: client.Read(d.Subject, d.Body), Rewrite: true})
		used := strings.HasPrefix(got.Body, "## Problem\n") && strings.HasSuffix(got.Body, "> make -j4\n> ```") && got.Notice == ""
		refused := got.Body == d.Body && got.Notice != ""
		if err != nil || used != faithful || refused == faithful {
			t.Errorf("%q: got %+v, %v", fix, got, err)
		}
	}
}

func TestAModelsHeadingsMustBeInOrder(t *testing.T) {
	d := drop.Drop{Subject: "S", Body: "It broke badly.\n\nA cable was loose.\n\nWe pushed it in."}
	for want, starts := range map[string][]string{
		"## Problem\n\nIt broke badly.\n\n## Root cause\n\nA cable was loose.\n\n## Fix\n\nWe pushed it in.": {"It broke", "A cable", "We pushed"},
		d.Body: {"We pushed", "A cable", "It broke"},
	} {
		client := scripted(t, map[string][]string{"starts": starts})
		got, err := draft.Compose(t.Context(), draft.Request{Drop: d, Words: wording, Reading: client.Read(d.Subject, d.Body), PlacesHeadings: true})
		if err != nil || got.Body != want {
			t.Errorf("%q: got %q, %v", starts, got.Body, err)
		}
	}
	if passed, err := draft.ProbeHeadings(t.Context(), scripted(t, nil)); passed || err != nil {
		t.Errorf("a model that guesses passed the probe: %v", err)
	}
}
