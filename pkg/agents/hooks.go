package agents

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/vaultd/vaultd/pkg/jsonc"
)

const hookSeconds = 10

// handler is one hook command, in the form that Claude Code, Codex and Gemini CLI share.
type handler struct {
	Type    string   `json:"type"`
	Command string   `json:"command"`
	Args    []string `json:"args,omitempty"`
	Timeout float64  `json:"timeout,omitempty"`
}

func (h handler) line() string { return strings.Join(append([]string{h.Command}, h.Args...), " ") }

var ourCommand = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\bvaultctl(\.exe)?['"]? hook\b`)
})

func (h handler) isOurs() bool { return ourCommand().MatchString(h.line()) }

// group is the handlers that one matcher selects.
type group struct {
	Matcher string            `json:"matcher,omitempty"`
	Hooks   []json.RawMessage `json:"hooks"`
}

// A registration is a handler and its place in a settings file.
type registration struct {
	handler
	raw            json.RawMessage
	event, matcher string
	group, index   int
}

func parseHooks(text string) (*jsonc.Document, []registration, error) {
	document, err := jsonc.Parse(text)
	if err != nil {
		return nil, nil, err
	}
	var events map[string]json.RawMessage
	if err := document.Decode("/hooks", &events); err != nil {
		return nil, nil, err
	}
	var all []registration
	for _, event := range slices.Sorted(maps.Keys(events)) {
		var groups []group
		if json.Unmarshal(events[event], &groups) != nil {
			continue // Some agents keep other settings beside the events.
		}
		for g, group := range groups {
			for i, raw := range group.Hooks {
				found := registration{raw: raw, event: event, matcher: group.Matcher, group: g, index: i}
				if json.Unmarshal(raw, &found.handler) == nil {
					all = append(all, found)
				}
			}
		}
	}
	return document, all, nil
}

// hookEdit registers one handler for some events, in place of earlier ones of ours and
// of those that replaces selects.
type hookEdit struct {
	handler  handler
	events   []string
	replaces func(handler) bool
}

func (e hookEdit) displaces(h handler) bool { return h.isOurs() || e.replaces != nil && e.replaces(h) }

func (e hookEdit) install(text string) (string, error) {
	document, registered, err := parseHooks(text)
	if err != nil {
		return "", err
	}
	missing := slices.Clone(e.events)
	var unwanted []registration
	for _, r := range registered {
		if at := slices.Index(missing, r.event); at >= 0 && r.line() == e.handler.line() {
			missing = slices.Delete(missing, at, at+1)
		} else if e.displaces(r.handler) {
			unwanted = append(unwanted, r)
		}
	}
	if len(missing)+len(unwanted) == 0 {
		return text, nil
	}
	for _, event := range missing {
		if err := document.Set("/hooks/"+event+"/-", map[string][]handler{"hooks": {e.handler}}); err != nil {
			return "", err
		}
	}
	unregister(document, unwanted)
	return document.String(), nil
}

func (e hookEdit) uninstall(text, original string) (string, error) {
	document, registered, err := parseHooks(text)
	if err != nil {
		return "", err
	}
	_, before, err := parseHooks(original)
	if err != nil {
		return "", err
	}
	ours := slices.DeleteFunc(slices.Clone(registered), func(r registration) bool { return !r.isOurs() })
	displaced := slices.DeleteFunc(before, func(old registration) bool {
		isBack := func(r registration) bool { return !r.isOurs() && r.event == old.event && r.line() == old.line() }
		return !e.displaces(old.handler) || slices.ContainsFunc(registered, isBack)
	})
	if len(ours)+len(displaced) == 0 {
		return text, nil
	}
	for _, r := range displaced {
		if err := document.Set("/hooks/"+r.event+"/-", group{r.matcher, []json.RawMessage{r.raw}}); err != nil {
			return "", err
		}
	}
	unregister(document, ours)
	return document.String(), nil
}

// unregister removes handlers, and whatever that leaves empty. It goes backwards so
// that the places of those still to go stay true.
func unregister(document *jsonc.Document, registered []registration) {
	for _, r := range slices.Backward(registered) {
		event := "/hooks/" + r.event
		group := fmt.Sprintf("%s/%d", event, r.group)
		document.Remove(fmt.Sprintf("%s/hooks/%d", group, r.index))
		if document.Empty(group + "/hooks") {
			document.Remove(group)
		}
		prune(document, event, "/hooks")
	}
}

// prune removes those of the containers that are empty.
func prune(document *jsonc.Document, pointers ...string) {
	for _, pointer := range pointers {
		if document.Empty(pointer) {
			document.Remove(pointer)
		}
	}
}

func (s Setup) hookWords(agent string) []string {
	words := slices.Concat([]string{s.Program}, s.arguments("hook"), []string{"--agent", agent})
	if s.Guard != "" {
		words = append(words, "--guard="+s.Guard)
	}
	return words
}

// hookCommand spells the hook for the agent's shell. On Windows that is Git Bash for
// Claude Code and PowerShell for the others.
func (s Setup) hookCommand(agent string) string {
	return shellLine(s.hookWords(agent), runtime.GOOS == "windows" && agent != Claude)
}

var plainWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w/.:=-]+$`) })

func shellLine(words []string, powerShell bool) string {
	quote := `'\''`
	if powerShell {
		quote = `''`
	}
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = filepath.ToSlash(word); !plainWord().MatchString(quoted[i]) {
			quoted[i] = "'" + strings.ReplaceAll(quoted[i], "'", quote) + "'"
		}
	}
	line := strings.Join(quoted, " ")
	if powerShell && strings.HasPrefix(line, "'") {
		return "& " + line
	}
	return line
}
