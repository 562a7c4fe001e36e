package llm

import (
	"context"
	"errors"
	"strings"
	"time"
)

// Probe is what the server was seen to do with the configured models.
type Probe struct {
	SchemaHonoured bool `json:"schema_honoured"`
	// Probabilities is set if token probabilities come back. Without them
	// filing still works, but the model's word counts for less.
	Probabilities bool `json:"probabilities"`
	// PrefixReused is set if a second question does not read the text again.
	PrefixReused bool `json:"prefix_reused"`
	// Window is the loaded model's context length in tokens.
	Window int `json:"window"`
	// GPUShare is the share of the loaded model that is in GPU memory.
	GPUShare float64 `json:"gpu_share"`
	// EmbedDimensions is the length of an embedding, or 0 without that model.
	EmbedDimensions int `json:"embed_dimensions"`
	// EmbedEvicts is set if the server cannot hold both models at once.
	EmbedEvicts bool `json:"embed_evicts"`
}

// Probe runs the configured models on a text of its own, for a few seconds.
func (c *Client) Probe(ctx context.Context) (Probe, error) {
	var p Probe
	if err := c.Ready(ctx); err != nil {
		return p, err
	}
	if c.Judges() {
		if err := c.probeAnswers(ctx, &p); err != nil {
			return p, err
		}
		resident, _, err := c.resident(ctx)
		if err != nil {
			return p, err
		}
		p.Window = resident.ContextLength
		p.GPUShare = float64(resident.SizeVRAM) / float64(max(resident.Size, 1))
	}
	if c.Embeds() {
		vectors, err := c.Embed(ctx, []string{"A probe."})
		if err != nil && !errors.Is(err, ErrWouldEvict) {
			return p, err
		}
		if err == nil {
			p.EmbedDimensions = len(vectors[0])
		}
		p.EmbedEvicts = c.crowded.Load()
	}
	return p, nil
}

func (c *Client) probeAnswers(ctx context.Context, p *Probe) error {
	// The time in the subject keeps an earlier probe out of the server's cache.
	r := c.Read(time.Now().Format("05.000000"), strings.Repeat("Bread rises slowly in a cold kitchen. ", 20))
	options := []string{"baking", "sailing"}
	_, first, err := r.choose(ctx, "Is this about baking or sailing?", options)
	if errors.Is(err, ErrBadReply) {
		return nil
	}
	if err != nil {
		return err
	}
	_, second, err := r.choose(ctx, "Baking or sailing?", options)
	if errors.Is(err, ErrBadReply) {
		return nil
	}
	if err != nil {
		return err
	}
	p.SchemaHonoured = true
	_, p.Probabilities = spellings(second.Logprobs)
	if cached := second.PromptEvalCachedCount; cached != nil {
		p.PrefixReused = *cached > second.PromptEvalCount/2
	} else {
		p.PrefixReused = second.PromptEvalDuration < first.PromptEvalDuration/2
	}
	return nil
}
