package draft

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/vaultd/vaultd/pkg/drop"
	"github.com/vaultd/vaultd/pkg/links"
	"github.com/vaultd/vaultd/pkg/plain"
	"github.com/vaultd/vaultd/pkg/vault"
)

// Filing is what is known of a drop only once it is being written.
type Filing struct {
	ID   string
	Day  time.Time
	Drop drop.Drop
	// Project is the project's name as its folder spells it, if it has one.
	Project string
	// Supersedes is a link target that opens the note which this one replaces.
	Supersedes string
}

// Note renders an atomic note for the folder called topic.
func Note(filing Filing, draft Draft, topic string, words vault.Words) ([]byte, error) {
	var p properties
	p.text("type", words.NoteType)
	p.text("description", draft.Description)
	p.text(words.ProjectKey, wikiLink(filing.Project))
	p.text(words.DomainKey, topic)
	p.set("date", &yaml.Node{Kind: yaml.ScalarNode, Value: filing.Day.Format(time.DateOnly)})
	if len(draft.Tags) > 0 {
		p.set("tags", listOf(draft.Tags))
	}
	p.text("source", filing.Drop.Source)
	p.text(vault.KeySupersedes, wikiLink(filing.Supersedes))
	p.text(vault.KeyID, filing.ID)
	p.reserve("tags", vault.KeySupersededBy)
	for _, field := range filing.Drop.Extra {
		p.carry(field)
	}

	note := bytes.NewBufferString("---\n")
	encoder := yaml.NewEncoder(note)
	encoder.SetIndent(2)
	if err := encoder.Encode(&yaml.Node{Kind: yaml.MappingNode, Content: p.pairs}); err != nil {
		return nil, err
	}
	if err := encoder.Close(); err != nil {
		return nil, err
	}
	fmt.Fprintf(note, "---\n# %s\n\n%s\n", title(filing.Drop.Subject), closed(draft.Body))
	return note.Bytes(), nil
}

// properties builds frontmatter whose keys are unique, in any case.
type properties struct {
	pairs []*yaml.Node
	taken map[string]bool
}

func (p *properties) reserve(keys ...string) {
	if p.taken == nil {
		p.taken = map[string]bool{}
	}
	for _, key := range keys {
		p.taken[strings.ToLower(key)] = true
	}
}

func (p *properties) set(key string, value *yaml.Node) {
	p.reserve(key)
	p.pairs = append(p.pairs, textNode(key), value)
}

func (p *properties) text(key, value string) {
	if p.reserve(key); value != "" {
		p.set(key, textNode(value))
	}
}

// typed matches the values that mean the same as a number, date or checkbox as they do as text.
var typed = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(true|false|0|-?[1-9]\d{0,14}|-?(0|[1-9]\d{0,6})\.\d{0,6}[1-9]|\d{4}-\d\d-\d\d)$`)
})

// carry adds one of the drop's own keys.
func (p *properties) carry(field drop.Field) {
	key := field.Key
	if p.taken[strings.ToLower(key)] {
		key = "drop_" + field.Key
	}
	for n := len(p.pairs) / 2; p.taken[strings.ToLower(key)]; n++ {
		key = fmt.Sprintf("drop_%s_%d", field.Key, n)
	}
	switch {
	case field.Tree != nil:
		p.set(key, field.Tree)
	case slices.Contains([]string{"aliases", "cssclasses"}, strings.ToLower(key)) && field.Text != "":
		p.set(key, listOf([]string{field.Text})) // Obsidian reads these only as lists
	case !field.Quoted && typed().MatchString(field.Text):
		p.set(key, &yaml.Node{Kind: yaml.ScalarNode, Value: field.Text})
	default:
		p.set(key, textNode(field.Text))
	}
}

// textNode is a value that every YAML reader takes for this text, on one line.
func textNode(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	oldBoolean := slices.Contains([]string{"y", "n", "yes", "no", "on", "off"}, strings.ToLower(text))
	if oldBoolean || strings.ContainsAny(text, "\n[:#`") {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

func listOf(items []string) *yaml.Node {
	list := &yaml.Node{Kind: yaml.SequenceNode}
	for _, item := range items {
		list.Content = append(list.Content, textNode(item))
	}
	return list
}

// wikiLink leaves as plain text a name that no link can hold.
func wikiLink(target string) string {
	if target == "" || !links.Writable(target) {
		return target
	}
	return "[[" + target + "]]"
}

// title keeps a subject on its heading's line, and from hiding what follows it.
func title(subject string) string {
	text := plain.Line(subject)
	if strings.Count(text, "%%")%2 == 1 {
		text = strings.ReplaceAll(text, "%%", `%\%`)
	}
	if strings.HasSuffix(strings.TrimRight(text, "#"), " ") {
		text += " #" // Markdown drops a heading's last run of hashes
	}
	return text
}

// closed ends a code fence that the drop left open, which would swallow what follows.
func closed(body string) string {
	if fence := vault.OpenFence([]byte(body)); fence != "" {
		return body + "\n" + fence
	}
	return body
}
