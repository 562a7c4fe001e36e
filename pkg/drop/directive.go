package drop

import (
	"regexp"
	"strings"
	"sync"
)

// Directive is the first line of a pre-routed note:
//
//	<!-- obsidian: create path="Resources/git/x.md" resolves="ID" -->
type Directive struct {
	// Verb is "create" or "append" in a well-formed directive.
	Verb string
	Path string
	// Resolves is the id of a parked drop that this note settles.
	Resolves string
}

var attribute = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|“([^”]*)”|(\S+))`)
})

func cutDirective(text string) (directive Directive, note string, ok bool) {
	line, note, _ := strings.Cut(strings.TrimLeft(text, " \t\n"), "\n")
	comment, opened := strings.CutPrefix(line, "<!--")
	comment, after, closed := strings.Cut(comment, "-->")
	name, words, _ := strings.Cut(comment, ":")
	if !opened || !closed || !strings.EqualFold(strings.TrimSpace(name), "obsidian") {
		return Directive{}, "", false
	}
	verb, attributes, _ := strings.Cut(strings.TrimSpace(words), " ")
	directive.Verb = strings.ToLower(verb)
	for _, match := range attribute().FindAllStringSubmatch(attributes, -1) {
		switch value := strings.Join(match[2:], ""); strings.ToLower(match[1]) {
		case "path":
			directive.Path = value
		case "resolves":
			directive.Resolves = value
		}
	}
	return directive, strings.TrimSpace(after) + "\n" + note, true
}
