package drop

import (
	"regexp"
	"strings"
	"sync"

	"github.com/vaultd/vaultd/pkg/vault"
)

// Hazard is a reason why only a person at a terminal may put a text in the vault.
type Hazard struct {
	Reason string
	// Secret says that the text must also stay out of logs, reports and the journal.
	Secret bool
}

// Dataview runs a dataviewjs fence, and any span or block of code that opens with "$=".
var dataviewScript = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?i)(```|~~~)[ \t]*dataviewjs|`[ \t]*\\$=|(```|~~~)[^\n]*\n[\\s>]*\\$=|\n(    |\t)\\s*\\$=")
})

// Inspect returns the hazard in a file's bytes, or nil.
func Inspect(content []byte, plugins vault.Plugins) *Hazard {
	const release = "; remove it and move the file back to raw/, or release it at a terminal with: vaultctl review"
	if kind, found := FindSecretIn(content); found {
		return &Hazard{Reason: "holds what looks like a secret (" + kind + "), and vaults get synced" + release, Secret: true}
	}
	text, _ := Decode(content)
	if _, after, opened := strings.Cut(text, "<%"); plugins.Templater && opened && strings.Contains(after, "%>") {
		return &Hazard{Reason: "holds a tag that the Templater plugin would run" + release}
	}
	if plugins.Dataview && dataviewScript().MatchString(text) {
		return &Hazard{Reason: "holds a dataviewjs script that the Dataview plugin would run" + release}
	}
	return nil
}
