package llm_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/ollama/ollama/api"
	"gonum.org/v1/gonum/floats"

	"github.com/vaultd/vaultd/pkg/llm"
	"github.com/vaultd/vaultd/pkg/llm/llmtest"
)

// step is a token that was written, among its alternatives.
func step(written string, alternatives map[string]float64) api.Logprob {
	l := api.Logprob{TokenLogprob: api.TokenLogprob{Token: written, Logprob: math.Log(max(alternatives[written], 0.01))}}
	for token, p := range alternatives {
		l.TopLogprobs = append(l.TopLogprobs, api.TokenLogprob{Token: token, Logprob: math.Log(p)})
	}
	return l
}

func TestChooseReadsTokenProbabilities(t *testing.T) {
	options := []string{"git", "github", "postgres", "other"}
	quote := step(`"`, map[string]float64{"The": 0.9})
	for name, c := range map[string]struct {
		reply  string
		tokens []api.Logprob
		want   []float64
	}{
		"other spellings count, other answers do not": {`"postgres"`,
			[]api.Logprob{quote, step("post", map[string]float64{"post": 0.4, "Post": 0.1, "PostgreSQL": 0.1, "other": 0.1, "redis": 0.3})},
			[]float64{0, 0, 0.6, 0.1}},
		"a shared first token is followed further": {`"git"`,
			[]api.Logprob{quote, step("git", map[string]float64{"git": 0.8}), step(`"`, map[string]float64{`"`: 0.75, "hub": 0.25})},
			[]float64{0.6, 0.2, 0, 0}},
		"or split if it was not taken": {`"other"`,
			[]api.Logprob{quote, step("other", map[string]float64{"other": 0.5, "git": 0.4})},
			[]float64{0.2, 0.2, 0, 0.5}},
		"an answer forced by the schema stays unlikely": {`"other"`,
			[]api.Logprob{quote, step("other", map[string]float64{"baking": 0.99})},
			[]float64{0, 0, 0, 0.01}},
		"no probabilities": {`"github"`, nil, []float64{0.1, 0.7, 0.1, 0.1}},
	} {
		server, client := start(t, nil)
		server.Set(func(s *llmtest.State) {
			s.Always = llmtest.Reply(api.GenerateResponse{Response: c.reply, Logprobs: c.tokens, Done: true, DoneReason: "stop"})
		})
		odds, err := client.Read("a", "b").Choose(t.Context(), "Which?", options)
		got := odds.Shares(slices.Collect(slices.Chunk(options, 1)))
		if err != nil || !floats.EqualApprox(got, c.want, 1e-9) {
			t.Errorf("%s: got %v, %v; want %v", name, got, err, c.want)
		}
	}
}

func TestExcerptKeepsWordsAndDropsBulk(t *testing.T) {
	body := "See [the manual](https://example.org/a/b)  or\nhttps://example.org/c.\n\n```sh\n" + strings.Repeat("echo hello\n", 100) + "```\n\nThen restart."
	got := llm.Excerpt("A  title", body)
	if !strings.HasPrefix(got, "# A title\nSee [the manual] or ```sh echo hello") || !strings.HasSuffix(got, "``` Then restart.") || len(got) > 200 {
		t.Errorf("got %q", got)
	}
}

func FuzzExcerpt(f *testing.F) {
	f.Add("题目", strings.Repeat("汉字", 400))
	f.Add("", "> ```go\n> open fence\n\n    indented\n- ~~~\n")
	f.Fuzz(func(t *testing.T, subject, body string) {
		got := llm.Excerpt(subject, body)
		if len(got) > 800 || utf8.ValidString(subject) && utf8.ValidString(body) && !utf8.ValidString(got) {
			t.Errorf("got %d bytes: %q", len(got), got)
		}
	})
}
