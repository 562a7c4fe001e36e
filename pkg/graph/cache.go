package graph

import (
	"bytes"
	"context"
	"encoding/gob"
	"os"
	"path/filepath"

	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/vault"
)

// snapshot is a graph as it is cached.
type snapshot struct {
	// Generation is that of the index which it was built from.
	Generation int64
	Nodes      []Node
	Edges      []edge
}

// Load returns the graph of the index as it is now. It builds one only if the
// index has changed since the last call by any process.
func Load(ctx context.Context, cfg config.Config, ix *index.Index, v *vault.Vault) (*Graph, error) {
	name := filepath.Join(cfg.CacheDir(), "graph.v1.gob")
	generation := ix.Generation()
	if saved, ok := readSnapshot(name); ok && saved.Generation == generation {
		return newGraph(saved.Nodes, saved.Edges), nil
	}
	g, err := Build(ctx, ix, v)
	if err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(snapshot{generation, g.nodes, g.edges}); err != nil {
		return nil, err
	}
	// A cache that cannot be written, as in an agent's sandbox, only costs time.
	_ = durable.WriteCache(durable.OS, name, encoded.Bytes())
	return g, nil
}

func readSnapshot(name string) (saved snapshot, ok bool) {
	content, err := os.ReadFile(name)
	if err != nil || gob.NewDecoder(bytes.NewReader(content)).Decode(&saved) != nil {
		return snapshot{}, false
	}
	for _, e := range saved.Edges {
		if min(e.From, e.To) < 0 || int(max(e.From, e.To)) >= len(saved.Nodes) {
			return snapshot{}, false
		}
	}
	return saved, true
}
