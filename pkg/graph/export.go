package graph

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/vaultd/vaultd/pkg/terms"
)

// nodeLink is NetworkX's node-link format, which graphify reads. It is declared
// undirected so that graphify's queries follow backlinks too; each link still
// runs from its source to its target.
type nodeLink struct {
	Directed   bool           `json:"directed"`
	Multigraph bool           `json:"multigraph"`
	Graph      struct{}       `json:"graph"`
	Nodes      []exportedNode `json:"nodes"`
	Links      []exportedLink `json:"links"`
}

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

// Export returns the graph in the format of graphify's graph.json. Each folder
// is a community. Equal graphs give equal bytes.
func (g *Graph) Export() ([]byte, error) {
	file := nodeLink{Nodes: make([]exportedNode, len(g.nodes)), Links: make([]exportedLink, len(g.edges))}
	communities := map[string]int{}
	for i, node := range g.nodes {
		fileType, folder := "document", path.Dir(node.Path)
		if node.Project {
			fileType, folder = "concept", node.Path
		}
		if _, known := communities[folder]; !known {
			communities[folder] = len(communities)
		}
		file.Nodes[i] = exportedNode{
			ID: node.Path, Label: node.Title, NormLabel: terms.Fold(node.Title), FileType: fileType, SourceFile: node.Path,
			Community: communities[folder], CommunityName: folder,
			Rationale: strings.Join(slices.Concat(node.Aliases, node.Tags), ", "),
		}
	}
	for i, e := range g.edges {
		source := g.nodes[e.From].Path
		file.Links[i] = exportedLink{source, g.nodes[e.To].Path, e.Relation, "EXTRACTED", source}
	}
	return json.Marshal(file)
}
