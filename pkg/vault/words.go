package vault

import "github.com/vaultd/vaultd/pkg/config"

// Properties that are the same in every language.
const (
	KeyID           = "vaultd_id"
	KeySupersedes   = "supersedes"
	KeySupersededBy = "superseded_by"
)

// Words are the keys and headings that vaultd writes, in one language.
type Words struct {
	// Language is the language's English name, for prompts.
	Language   string
	NoteType   string
	ProjectKey string
	DomainKey  string
	// Sections are context, problem, root cause, fix and reuse.
	Sections [5]string
	Related  string
	Original string
}

// Languages holds the words of each supported language.
var Languages = map[string]Words{
	config.English: {
		Language: "English", NoteType: "lesson", ProjectKey: "project", DomainKey: "domain",
		Sections: [5]string{"Context", "Problem", "Root cause", "Fix", "Reuse"},
		Related:  "Related", Original: "Original",
	},
	config.French: {
		Language: "French", NoteType: "apprentissage", ProjectKey: "projet", DomainKey: "domaine",
		Sections: [5]string{"Contexte", "Problème", "Cause racine", "Correctif", "Réutilisation"},
		Related:  "Voir aussi", Original: "Original",
	},
}

// Words returns the words of this vault's language.
func (v *Vault) Words() Words { return Languages[v.layout.Language] }
