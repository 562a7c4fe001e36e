// Package llm is vaultd's client for Ollama. It asks a local model short
// questions about a drop under a JSON schema, reads the token probabilities of
// the answers, and embeds text.
//
// Its failures come in two kinds: an [UnavailableError] means that the drop
// should wait, and [ErrBadReply] counts against the drop.
package llm

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/ollama/ollama/api"

	"github.com/vaultd/vaultd/pkg/config"
)

// inspectTimeout bounds the requests that run no model.
const inspectTimeout = 5 * time.Second

// Client talks to one Ollama server. It is safe for concurrent use. A nil
// Client stands for no model at all: it is always ready and has nothing to load.
type Client struct {
	api        *api.Client
	host       string
	model      string // empty for builtin
	embedModel string
	window     int // 0 takes the model as it is loaded
	keepAlive  api.Duration
	timeout    time.Duration // of one model call

	// crowded is set once an embedding has been seen to evict the model.
	crowded atomic.Bool
}

// New returns a client for the models of cfg, or nil if it names none.
func New(cfg config.Config) (*Client, error) {
	model := cfg.Model
	if model == config.Builtin {
		model = ""
	}
	if model == "" && cfg.EmbedModel == "" {
		return nil, nil
	}
	c, err := dial(cfg.OllamaHost)
	if err != nil {
		return nil, err
	}
	c.model, c.embedModel = model, cfg.EmbedModel
	c.window, c.keepAlive = cfg.NumCtx, api.Duration{Duration: time.Duration(cfg.KeepAlive)}
	c.timeout = time.Duration(cfg.ModelTimeout)
	for _, tag := range c.tags() {
		if isCloud(tag) {
			return nil, remote(tag)
		}
	}
	return c, nil
}

// Judges reports whether a model that answers questions is configured.
func (c *Client) Judges() bool { return c != nil && c.model != "" }

// Embeds reports whether an embedding model is configured.
func (c *Client) Embeds() bool { return c != nil && c.embedModel != "" }

// Ready checks, without running a model, that the server answers and holds the
// configured models itself.
func (c *Client) Ready(ctx context.Context) error {
	if c == nil {
		return nil
	}
	for _, tag := range c.tags() {
		if _, err := c.identify(ctx, tag); err != nil {
			return err
		}
	}
	return nil
}

// Identity returns the model's tag and digest, which change when it does.
func (c *Client) Identity(ctx context.Context) (string, error) { return c.identify(ctx, c.model) }

// EmbedIdentity is Identity for the embedding model.
func (c *Client) EmbedIdentity(ctx context.Context) (string, error) {
	return c.identify(ctx, c.embedModel)
}

func (c *Client) tags() []string {
	var tags []string
	if c.Judges() {
		tags = append(tags, c.model)
	}
	if c.Embeds() {
		tags = append(tags, c.embedModel)
	}
	return tags
}

func isCloud(tag string) bool {
	tag = strings.ToLower(tag)
	return strings.HasSuffix(tag, ":cloud") || strings.HasSuffix(tag, "-cloud")
}

func remote(tag string) error {
	return &UnavailableError{
		Cause:  fmt.Sprintf("the model %s runs in Ollama's cloud, which would take your notes off this machine", tag),
		Remedy: "choose a local one from `ollama list`",
	}
}

// local makes the server itself refuse a tag that stands for a remote model.
func local(tag string) string { return tag + ":local" }

// sameTag compares tags as Ollama does: in any case, with ":latest" implied.
func sameTag(a, b string) bool {
	bare := func(tag string) string { return strings.TrimSuffix(strings.ToLower(tag), ":latest") }
	return bare(a) == bare(b)
}
