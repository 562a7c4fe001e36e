package agents

import (
	"path/filepath"
	"slices"
	"strings"
)

// ReferenceHook reports whether Claude Code still runs the Python hook that flushes
// pre-routed notes from outbox, and which settings file says so. Settings that cannot
// be read hold no hook, for Claude Code either.
func ReferenceHook(home, outbox string) (settingsFile string, found bool) {
	for _, path := range under(claudeDir(home), "settings.json", "settings.local.json") {
		settings, err := readFile(path)
		if err != nil {
			continue
		}
		_, registered, err := parseHooks(settings.text)
		if err == nil && slices.ContainsFunc(registered, func(r registration) bool { return r.flushes(home, outbox) }) {
			return path, true
		}
	}
	return "", false
}

// flushes reports whether the handler is the reference's, working on outbox: the
// default one, unless its command names this one.
func (h handler) flushes(home, outbox string) bool {
	spell := func(text string) string { return strings.ToLower(strings.ReplaceAll(text, `\`, "/")) }
	line := spell(h.line())
	for _, word := range []string{"obsidian", "outbox", "flush"} {
		if !strings.Contains(line, word) {
			return false
		}
	}
	isDefault := outbox == filepath.Join(home, ".claude", "obsidian-outbox")
	return !h.isOurs() && (isDefault || strings.Contains(line, spell(outbox)))
}
