package llm

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/ollama/ollama/api"

	"github.com/vaultd/vaultd/pkg/spelling"
)

const (
	// choiceOverhead is room, in tokens, for quotation marks and stray white space.
	choiceOverhead = 24
	// statedShare is the probability given to a bare choice, when the server
	// reports no token probabilities: small models are right about that often.
	statedShare = 0.6
	// negligible is a probability that is not worth remembering.
	negligible = 0.001
)

// Choose has the model pick one of options, and returns the odds of what it
// might have answered, on the list or off it. The reply is a bare JSON string,
// the shortest there is, so the question should ask for one in quotes.
func (r *Reading) Choose(ctx context.Context, question string, options []string) (spelling.Odds, error) {
	chosen, answer, err := r.choose(ctx, question, options)
	if err != nil {
		return nil, err
	}
	if odds, ok := spellings(answer.Logprobs); ok {
		return odds, nil
	}
	odds := spelling.Odds{}
	for _, option := range options {
		odds[strings.ToLower(option)+spelling.End] += (1 - statedShare) / float64(len(options))
	}
	odds[strings.ToLower(options[chosen])+spelling.End] += statedShare
	return odds, nil
}

func (r *Reading) choose(ctx context.Context, question string, options []string) (int, api.GenerateResponse, error) {
	enum, err := json.Marshal(options)
	if err != nil {
		return 0, api.GenerateResponse{}, err
	}
	q := Question{
		Text:      question,
		Schema:    fmt.Appendf(nil, `{"type":"string","enum":%s}`, enum),
		MaxTokens: choiceOverhead + len(slices.MaxFunc(options, byLength)),
	}
	var reply string
	answer, err := r.ask(ctx, q, true, &reply)
	if err != nil {
		return 0, answer, err
	}
	return slices.Index(options, reply), answer, nil
}

func byLength(a, b string) int { return len(a) - len(b) }

// spellings follows the tokens of the reply, and notes at each where its
// alternatives would have led. Ollama reports those before the schema is
// applied, so they may be in another case or belong to no option.
func spellings(tokens []api.Logprob) (spelling.Odds, bool) {
	odds := spelling.Odds{}
	reach, written := 1.0, ""
	for _, token := range tokens {
		before := written
		written += token.Token
		if value(written) == value(before) {
			continue
		}
		if len(token.TopLogprobs) == 0 {
			return nil, false
		}
		onward := math.Exp(token.Logprob)
		for _, other := range token.TopLogprobs {
			switch spelt := value(before + other.Token); {
			case other.Token == token.Token || spelt == "":
			case spelt == value(written):
				onward += math.Exp(other.Logprob)
			default:
				odds[spelt] += reach * math.Exp(other.Logprob)
			}
		}
		reach *= min(onward, 1)
	}
	odds[value(written)] += reach
	maps.DeleteFunc(odds, func(_ string, p float64) bool { return p < negligible })
	return odds, value(written) != ""
}

// value returns what a partial reply holds of its string, in lower
// case, with the closing quotation mark if it has been reached.
func value(partial string) string {
	_, rest, _ := strings.Cut(partial, `"`)
	if end := strings.IndexByte(rest, '"'); end >= 0 {
		rest = rest[:end+1]
	}
	return strings.ToLower(strings.TrimLeft(rest, " "))
}
