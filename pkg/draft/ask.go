package draft

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/vaultd/vaultd/pkg/drop"
	"github.com/vaultd/vaultd/pkg/llm"
)

const (
	tagsSchema = `{"type":"array","items":{"type":"string","maxLength":24},"minItems":1,"maxItems":2}`
	// maxOffered is how many sentences the model chooses its description from.
	maxOffered = 3
	// callBudget is the calls after which the description is chosen without the model.
	callBudget = 2
)

// suggestion is what the model would add to a note.
type suggestion struct {
	description string
	tags        []string
}

// ask is DRAFT's part of the reading. Two bare answers cost fewer tokens than one
// object, and a small model given both tasks at once takes its tags from the question.
func ask(ctx context.Context, reading *llm.Reading, d drop.Drop, candidates []string) (said suggestion, err error) {
	tags := llm.Question{Text: "Two one-word tags, as a one-line JSON list.", Schema: json.RawMessage(tagsSchema), MaxTokens: 96}
	if err := reading.Ask(ctx, tags, &said.tags); err != nil {
		return suggestion{}, err
	}
	excerpt := llm.Excerpt(d.Subject, d.Body)
	offered := slices.DeleteFunc(slices.Clone(candidates), func(sentence string) bool {
		return !strings.Contains(excerpt, opening(sentence, 4))
	})
	// A sentence is named by its first words, which only the schema lists.
	names := openings(offered[:min(len(offered), maxOffered)])
	if len(names) < 2 || reading.Usage.Calls >= callBudget {
		return said, nil
	}
	var name string
	sentence := llm.Question{Text: "Quote the main sentence of the note above.", Schema: enumOf(names), MaxTokens: 96}
	if err := reading.Ask(ctx, sentence, &name); err != nil {
		return suggestion{}, err
	}
	said.description = offered[slices.Index(names, name)]
	return said, nil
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
