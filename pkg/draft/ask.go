package draft

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/vaultd/vaultd/pkg/drop"
	"github.com/vaultd/vaultd/pkg/llm"
)

const (
	tagsSchema = `"tags":{"type":"array","items":{"type":"string","maxLength":24},"minItems":1,"maxItems":2}`
	// maxOffered is how many sentences the model chooses its description from.
	maxOffered = 3
)

// suggestion is what the model would add to a note.
type suggestion struct {
	description string
	tags        []string
}

// ask is the DRAFT call. A sentence is named by its first words, which the schema
// lists, so it costs neither prompt nor more than a few tokens to choose one.
func ask(ctx context.Context, reading *llm.Reading, d drop.Drop, candidates []string) (suggestion, error) {
	excerpt := llm.Excerpt(d.Subject, d.Body)
	offered := slices.DeleteFunc(slices.Clone(candidates), func(sentence string) bool {
		return !strings.Contains(excerpt, opening(sentence, 4))
	})
	offered = offered[:min(len(offered), maxOffered)]
	question := llm.Question{
		Text:      "JSON: two one-word tags.",
		Schema:    json.RawMessage(`{"type":"object","properties":{` + tagsSchema + `},"required":["tags"]}`),
		MaxTokens: 96,
	}
	names := openings(offered)
	if len(names) > 1 {
		question.Text = "JSON: how the key sentence starts, and two one-word tags."
		question.Schema = fmt.Appendf(nil, `{"type":"object","properties":{"key":%s,%s},"required":["key","tags"]}`, enumOf(names), tagsSchema)
	}
	var reply struct {
		Key  string   `json:"key"`
		Tags []string `json:"tags"`
	}
	err := reading.Ask(ctx, question, &reply)
	said := suggestion{tags: reply.Tags}
	if i := slices.Index(names, reply.Key); i >= 0 {
		said.description = offered[i]
	}
	return said, err
}

// openings returns the fewest first words that tell texts apart, or nil if a few do not.
func openings(texts []string) []string {
	for words := 2; words <= 6; words++ {
		names := make([]string, len(texts))
		for i, text := range texts {
			names[i] = opening(text, words)
		}
		if len(slices.Compact(slices.Sorted(slices.Values(names)))) == len(texts) {
			return names
		}
	}
	return nil
}

// opening also bounds the characters, for scripts without spaces.
func opening(text string, words int) string {
	fields := strings.Fields(text)
	start := []rune(strings.Join(fields[:min(len(fields), words)], " "))
	return strings.TrimSpace(string(start[:min(len(start), 6*words)]))
}

func enumOf(values []string) []byte {
	schema, _ := json.Marshal(struct {
		Type string   `json:"type"`
		Enum []string `json:"enum"`
	}{"string", values})
	return schema
}
