package llm

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ollama/ollama/api"
)

const (
	// choiceOverhead is room, in tokens, for quotation marks and stray white space.
	choiceOverhead = 24
	// statedShare is the probability given to a bare choice, when the server
	// reports no token probabilities: small models are right about that often.
	statedShare = 0.6
)

// Choose has the model pick one of options and returns the probability of each.
// They sum to less than one by the share that it would rather have given to an
// answer off the list. The reply is a bare JSON string, the shortest there is,
// so the question should ask for one in quotes.
func (r *Reading) Choose(ctx context.Context, question string, options []string) ([]float64, error) {
	chosen, answer, err := r.choose(ctx, question, options)
	if err != nil {
		return nil, err
	}
	if shares, ok := probabilities(answer.Logprobs, options, chosen); ok {
		return shares, nil
	}
	shares := slices.Repeat([]float64{(1 - statedShare) / float64(len(options))}, len(options))
	shares[chosen] += statedShare
	return shares, nil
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

// probabilities follows the tokens that spell the chosen option. At each, the
// alternatives that begin other options hand those their probability, until
// one option is left. Ollama reports alternatives before the schema is applied,
// so they may be in another case or belong to no option.
func probabilities(tokens []api.Logprob, options []string, chosen int) ([]float64, bool) {
	shares := make([]float64, len(options))
	reach, written := 1.0, ""
	for _, token := range tokens {
		before := written
		written += token.Token
		if value(written) == "" {
			continue
		}
		if len(token.TopLogprobs) == 0 {
			return nil, false
		}
		ahead, onward := begunBy(value(written), options), math.Exp(token.Logprob)
		for _, other := range token.TopLogprobs {
			if other.Token == token.Token {
				continue
			}
			begun := begunBy(value(before+other.Token), options)
			if slices.Equal(begun, ahead) {
				onward += math.Exp(other.Logprob)
				continue
			}
			for _, i := range begun {
				shares[i] += reach * math.Exp(other.Logprob) / float64(len(begun))
			}
		}
		reach *= min(onward, 1)
		if len(ahead) <= 1 {
			break
		}
	}
	shares[chosen] += reach
	return shares, value(written) != ""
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

// begunBy returns the options that start with text, or whose whole name does
// start it, as "postgres" does "postgresql".
func begunBy(text string, options []string) []int {
	var begun, within []int
	for i, option := range options {
		option = strings.ToLower(option)
		switch {
		case text == "":
		case strings.HasPrefix(option+`"`, text):
			begun = append(begun, i)
		case len(option) > 3 && strings.HasPrefix(text, option):
			within = append(within, i)
		}
	}
	if len(begun) == 0 {
		return within
	}
	return begun
}
