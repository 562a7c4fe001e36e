package graph

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"hash"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/terms"
)

// opening begins NetworkX's node-link format, which graphify reads. The graph is
// declared undirected so that graphify's queries follow backlinks too; each link
// still runs from its source to its target.
const opening = `{"directed":false,"multigraph":false,"graph":{},"nodes":[` + "\n"

type exportedNode struct {
	ID            string `json:"id"`
	Label         string `json:"label"`
	NormLabel     string `json:"norm_label"`
	FileType      string `json:"file_type"`
	SourceFile    string `json:"source_file"`
	Community     int    `json:"community"`
	CommunityName string `json:"community_name"`
	// Rationale is free text that graphify's search covers.
	Rationale string `json:"rationale,omitempty"`
}

type exportedLink struct {
	Source     string   `json:"source"`
	Target     string   `json:"target"`
	Relation   Relation `json:"relation"`
	Confidence string   `json:"confidence"`
	SourceFile string   `json:"source_file"`
}

// Export writes the graph in the format of graphify's graph.json, an item at a
// time. Each folder is a community. Equal graphs give equal bytes.
func (g *Graph) Export(ctx context.Context, w io.Writer) error {
	// Flush reports the first failed write, and these types always encode.
	out := bufio.NewWriter(w)
	encoder := json.NewEncoder(out)
	writeItem := func(i int, item any) {
		if i > 0 {
			_ = out.WriteByte(',')
		}
		_ = encoder.Encode(item)
	}
	_, _ = out.WriteString(opening)
	communities := map[string]int{}
	for i, node := range g.nodes {
		writeItem(i, exportNode(node, communities))
	}
	_, _ = out.WriteString(`],"links":[` + "\n")
	for i, e := range g.edges {
		if err := ctx.Err(); err != nil {
			return err
		}
		source := g.nodes[e.From].Path
		writeItem(i, exportedLink{source, g.nodes[e.To].Path, e.Relation, "EXTRACTED", source})
	}
	_, _ = out.WriteString("]}\n")
	return out.Flush()
}

// exportNode numbers the node's community if it is new to communities.
func exportNode(node Node, communities map[string]int) exportedNode {
	fileType, folder := "document", path.Dir(node.Path)
	if node.Project {
		fileType, folder = "concept", node.Path
	}
	if _, known := communities[folder]; !known {
		communities[folder] = len(communities)
	}
	return exportedNode{
		ID: node.Path, Label: node.Title, NormLabel: terms.Fold(node.Title), FileType: fileType, SourceFile: node.Path,
		Community: communities[folder], CommunityName: folder,
		Rationale: strings.Join(slices.Concat(node.Aliases, node.Tags), ", "),
	}
}

// File returns where the vault's graph.json is kept.
func File(cfg config.Config) string {
	return filepath.Join(cfg.CacheDir(), "graph.json")
}

// Publish writes the graph to File, unless that holds it already. It compares
// by digest, so that a large vault's file is in memory once at most.
func (g *Graph) Publish(ctx context.Context, cfg config.Config) (written bool, err error) {
	wanted, present := newDigest(), newDigest()
	if err := g.Export(ctx, wanted); err != nil {
		return false, err
	}
	if file, err := os.Open(File(cfg)); err == nil {
		_, err = io.Copy(present, file)
		if errors.Join(err, file.Close()) == nil && bytes.Equal(present.Sum(nil), wanted.Sum(nil)) {
			return false, nil
		}
	}
	content := bytes.NewBuffer(make([]byte, 0, wanted.size))
	if err := g.Export(ctx, content); err != nil {
		return false, err
	}
	err = durable.WriteCache(durable.OS, File(cfg), content.Bytes())
	return err == nil, err
}

// digest hashes and counts what is written to it.
type digest struct {
	hash.Hash

	size int
}

func newDigest() *digest { return &digest{Hash: sha256.New()} }

func (d *digest) Write(p []byte) (int, error) {
	d.size += len(p)
	return d.Hash.Write(p)
}
