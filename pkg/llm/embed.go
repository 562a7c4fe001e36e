package llm

import (
	"context"
	"fmt"
	"slices"

	"github.com/ollama/ollama/api"
)

// Embed returns one vector for each text, of which the embedding model reads
// as much as fits its window.
//
// Beside a model that judges, it runs on the CPU, so the two never compete for
// the GPU. A server limited to one model shows that only by evicting the other;
// from then on Embed returns ErrWouldEvict while that one is loaded.
func (c *Client) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	if len(texts) == 0 {
		return nil, nil
	}
	req := &api.EmbedRequest{Model: local(c.embedModel), KeepAlive: &c.keepAlive}
	if !c.Judges() {
		return c.embed(ctx, req, texts)
	}
	resident, loaded, err := c.resident(ctx)
	switch {
	case err != nil:
		return nil, err
	case sameTag(c.model, c.embedModel):
		if window := max(c.window, resident.ContextLength); window > 0 {
			req.Options = map[string]any{"num_ctx": window}
		}
		return c.embed(ctx, req, texts)
	case loaded && c.crowded.Load():
		return nil, ErrWouldEvict
	}
	req.Options = map[string]any{"num_gpu": 0}
	vectors, err := c.embed(ctx, req, texts)
	if err == nil && loaded {
		_, stayed, err := c.resident(ctx)
		c.crowded.Store(err == nil && !stayed)
	}
	return vectors, err
}

func (c *Client) embed(ctx context.Context, req *api.EmbedRequest, texts []string) ([][]float32, error) {
	bounded, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	req.Input = texts
	reply, err := c.api.Embed(bounded, req)
	// The server cuts a long text itself, but now and then not by enough.
	for limit := len(slices.MaxFunc(texts, byLength)) * 2 / 3; limit > 0 && isOverflow(err); limit = limit * 2 / 3 {
		shorter := make([]string, len(texts))
		for i, text := range texts {
			shorter[i] = cut(text, limit)
		}
		req.Input = shorter
		reply, err = c.api.Embed(bounded, req)
	}
	if err != nil {
		return nil, c.explain(ctx, c.embedModel, err)
	}
	if len(reply.Embeddings) != len(texts) || slices.ContainsFunc(reply.Embeddings, func(v []float32) bool { return len(v) == 0 }) {
		return nil, &UnavailableError{
			Cause:  fmt.Sprintf("the model %s returned no embedding", c.embedModel),
			Remedy: "set embed_model to an embedding model",
		}
	}
	return reply.Embeddings, nil
}
