package llm

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/ollama/ollama/api"
)

// Usage is what the questions about one drop have cost.
type Usage struct {
	Calls int
	// PromptTokens is the server's count, which includes a reused prefix.
	PromptTokens int
	OutputTokens int
}

// Reading is one text put before the model. Each prompt begins with the text
// and ends with the question, so the server reads the text only once.
type Reading struct {
	Usage Usage

	client        *Client
	subject, body string
	excerpt       string
}

// Question asks for a JSON reply.
type Question struct {
	Text      string
	Schema    json.RawMessage
	MaxTokens int
	// Whole shows the model all of the text instead of the excerpt.
	Whole bool
}

// Read prepares questions about a text. It makes no call, and returns nil if
// no model judges.
func (c *Client) Read(subject, body string) *Reading {
	if !c.Judges() {
		return nil
	}
	return &Reading{client: c, subject: subject, body: body, excerpt: Excerpt(subject, body)}
}

// Ask puts q to the model, checks the answer against the schema, since a
// server may ignore it, and decodes it into reply.
func (r *Reading) Ask(ctx context.Context, q Question, reply any) error {
	_, err := r.ask(ctx, q, false, reply)
	return err
}

func (r *Reading) ask(ctx context.Context, q Question, logprobs bool, reply any) (api.GenerateResponse, error) {
	schema, err := compile(q.Schema)
	if err != nil {
		return api.GenerateResponse{}, fmt.Errorf("the question's schema: %w", err)
	}
	text := r.excerpt
	if q.Whole {
		text = "# " + r.subject + "\n" + r.body
	}
	req, err := r.client.request(ctx, text+"\n\n---\n"+q.Text, q.Schema, q.MaxTokens)
	if err != nil {
		return api.GenerateResponse{}, err
	}
	if logprobs {
		req.Logprobs, req.TopLogprobs = true, topLogprobs
	}
	answer, err := r.client.complete(ctx, req)
	r.Usage.Calls++
	r.Usage.PromptTokens += answer.PromptEvalCount
	r.Usage.OutputTokens += answer.EvalCount
	if err != nil {
		return answer, err
	}
	var value any
	if json.Unmarshal([]byte(answer.Response), &value) != nil {
		return answer, badReply("it was not JSON")
	}
	if schema.Validate(value) != nil || json.Unmarshal([]byte(answer.Response), reply) != nil {
		return answer, badReply("it did not follow the schema")
	}
	return answer, nil
}

func compile(raw json.RawMessage) (*jsonschema.Resolved, error) {
	var schema jsonschema.Schema
	if err := json.Unmarshal(raw, &schema); err != nil {
		return nil, err
	}
	return schema.Resolve(nil)
}
