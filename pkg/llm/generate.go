package llm

import (
	"context"
	"encoding/json"

	"github.com/ollama/ollama/api"
)

// topLogprobs is the most alternatives that Ollama reports for one token.
const topLogprobs = 20

// request builds a prompt's request. It uses generate rather than chat, which
// ignores the schema on some thinking models and reorders its properties.
// Every request carries the same runner options, since a change reloads.
func (c *Client) request(ctx context.Context, prompt string, schema json.RawMessage, maxTokens int) (*api.GenerateRequest, error) {
	options := map[string]any{"temperature": 0, "seed": 1, "num_predict": max(maxTokens, 1)}
	window := c.window
	if window == 0 {
		resident, _, err := c.resident(ctx)
		if err != nil {
			return nil, err
		}
		window = resident.ContextLength
	}
	if window > 0 {
		options["num_ctx"] = window
	}
	return &api.GenerateRequest{
		Model:     local(c.model),
		Prompt:    prompt,
		Format:    schema,
		Options:   options,
		KeepAlive: &c.keepAlive,
		Stream:    new(false),
		Think:     &api.ThinkValue{Value: false},
		Truncate:  new(false),
		Shift:     new(false),
	}, nil
}

// send returns the reply to req, or the client library's own error.
func (c *Client) send(ctx context.Context, req *api.GenerateRequest) (api.GenerateResponse, error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	var reply api.GenerateResponse
	err := c.api.Generate(ctx, req, func(part api.GenerateResponse) error {
		part.Response = reply.Response + part.Response
		part.Logprobs = append(reply.Logprobs, part.Logprobs...)
		reply = part
		return nil
	})
	return reply, err
}

// complete sends req and accepts only a reply that ran to its natural end.
func (c *Client) complete(ctx context.Context, req *api.GenerateRequest) (api.GenerateResponse, error) {
	reply, err := c.send(ctx, req)
	switch {
	case err != nil:
		return reply, c.blame(ctx, err)
	case !reply.Done && reply.Response == "":
		// The library reports a 503 with an empty body as a success.
		return reply, c.unavailable("sent an empty answer")
	case !reply.Done:
		// Either the model repeated itself or the server went away.
		if err := c.Ready(ctx); err != nil {
			return reply, err
		}
		return reply, badReply("it broke off")
	case reply.DoneReason != "stop":
		return reply, badReply("it was cut off")
	}
	return reply, nil
}

// Warm loads the model with the options that every later call uses, and has
// it write one token to show that it works.
func (c *Client) Warm(ctx context.Context) error {
	if !c.Judges() {
		return nil
	}
	req, err := c.request(ctx, "Hello", nil, 1)
	if err != nil {
		return err
	}
	reply, err := c.send(ctx, req)
	if err != nil {
		return c.explain(ctx, c.model, err)
	}
	if !reply.Done {
		return c.unavailable("sent an empty answer")
	}
	return nil
}
