package llm

import (
	"context"
	"slices"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/types/model"
)

// Model is a model installed on the server.
type Model struct {
	Tag   string `json:"tag"`
	Bytes int64  `json:"bytes"`
	// Embedding is set for a model that only embeds.
	Embedding bool `json:"embedding"`
}

// Installed lists the local models of the server at host, newest first.
func Installed(ctx context.Context, host string) ([]Model, error) {
	c, err := dial(host)
	if err != nil {
		return nil, err
	}
	listed, err := inspect(ctx, c, c.api.List)
	if err != nil {
		return nil, err
	}
	var models []Model
	for _, m := range listed.Models {
		if m.RemoteHost != "" || isCloud(m.Name) {
			continue
		}
		// Only newer servers put capabilities in the list.
		shown, err := inspect(ctx, c, func(ctx context.Context) (*api.ShowResponse, error) {
			return c.api.Show(ctx, &api.ShowRequest{Model: m.Name})
		})
		if err != nil {
			return nil, err
		}
		completes := slices.Contains(shown.Capabilities, model.CapabilityCompletion)
		embeds := slices.Contains(shown.Capabilities, model.CapabilityEmbedding)
		models = append(models, Model{Tag: m.Name, Bytes: m.Size, Embedding: embeds && !completes})
	}
	return models, nil
}

// OtherLoaded returns the tag of a loaded model that is none of ours, or "".
func (c *Client) OtherLoaded(ctx context.Context) (string, error) {
	if c == nil {
		return "", nil
	}
	running, err := inspect(ctx, c, c.api.ListRunning)
	if err != nil {
		return "", err
	}
	for _, m := range running.Models {
		if !c.uses(m.Name) {
			return m.Name, nil
		}
	}
	return "", nil
}

// Unload frees the memory of our models.
func (c *Client) Unload(ctx context.Context) error {
	if c == nil {
		return nil
	}
	running, err := inspect(ctx, c, c.api.ListRunning)
	if err != nil {
		return err
	}
	for _, m := range running.Models {
		if !c.uses(m.Name) {
			continue
		}
		if _, err := c.send(ctx, &api.GenerateRequest{Model: local(m.Name), KeepAlive: &api.Duration{}}); err != nil {
			return c.explain(ctx, m.Name, err)
		}
	}
	return nil
}

func (c *Client) uses(tag string) bool { return sameTag(tag, c.model) || sameTag(tag, c.embedModel) }

func (c *Client) identify(ctx context.Context, tag string) (string, error) {
	listed, err := inspect(ctx, c, c.api.List)
	if err != nil {
		return "", err
	}
	i := slices.IndexFunc(listed.Models, func(m api.ListModelResponse) bool { return sameTag(m.Name, tag) })
	if i < 0 {
		return "", missing(tag)
	}
	if listed.Models[i].RemoteHost != "" {
		return "", remote(tag)
	}
	return listed.Models[i].Name + "@" + listed.Models[i].Digest, nil
}

// resident describes the model as it is loaded now, if it is.
func (c *Client) resident(ctx context.Context) (m api.ProcessModelResponse, loaded bool, err error) {
	running, err := inspect(ctx, c, c.api.ListRunning)
	if err != nil {
		return m, false, err
	}
	i := slices.IndexFunc(running.Models, func(m api.ProcessModelResponse) bool { return sameTag(m.Name, c.model) })
	if i < 0 {
		return m, false, nil
	}
	return running.Models[i], true, nil
}

// inspect makes a request that runs no model and so must answer quickly.
func inspect[T any](ctx context.Context, c *Client, get func(context.Context) (*T, error)) (*T, error) {
	quick, cancel := context.WithTimeout(ctx, inspectTimeout)
	defer cancel()
	answer, err := get(quick)
	if err != nil {
		return nil, c.explain(ctx, "", err)
	}
	return answer, nil
}
