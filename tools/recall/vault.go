package main

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/embed"
	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/llm"
	"github.com/vaultd/vaultd/pkg/search"
	"github.com/vaultd/vaultd/pkg/vault"
)

// withVault calls use on a temporary vault that holds notes.
func withVault(ctx context.Context, notes []note, use func(search.Searcher) error) error {
	dir, err := os.MkdirTemp("", "recall")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	cfg := config.Default()
	cfg.Vault, cfg.DataDir, cfg.Layout.Lessons = filepath.Join(dir, "vault"), filepath.Join(dir, "data"), lessonsFolder
	v := vault.New(durable.OS, cfg)
	for _, n := range notes {
		content := n.Body
		if n.Subject != "" {
			content = "# " + n.Subject + "\n\n" + content
		}
		if err := os.MkdirAll(filepath.Dir(v.Abs(n.path())), durable.PrivateDir); err != nil {
			return err
		}
		if err := os.WriteFile(v.Abs(n.path()), []byte(content), durable.PrivateFile); err != nil {
			return err
		}
	}
	ix, err := index.Open(cfg, v)
	if err != nil {
		return err
	}
	defer ix.Close()
	if _, err := ix.Sync(ctx, nil); err != nil {
		return err
	}
	return use(search.Searcher{Vault: v, Index: ix})
}

// eachWay calls use on a vault of notes: by words alone, then with embeddings
// if a model was named.
func (b *bench) eachWay(ctx context.Context, notes []note, use func(s search.Searcher, way string) error) error {
	return withVault(ctx, notes, func(s search.Searcher) error {
		if err := use(s, "words"); err != nil || b.embedModel == "" {
			return err
		}
		cfg := config.Default()
		cfg.Model, cfg.EmbedModel, cfg.OllamaHost = config.Builtin, b.embedModel, os.Getenv("OLLAMA_HOST")
		cfg.DataDir = cmp.Or(b.cache, filepath.Dir(s.Vault.Root))
		client, err := llm.New(cfg)
		if err != nil {
			return err
		}
		s.Embeddings = embed.Open(cfg, client)
		for more := true; more; {
			if more, err = s.Embeddings.Fill(ctx, s.Index); err != nil {
				return err
			}
		}
		return use(s, "with "+b.embedModel)
	})
}
