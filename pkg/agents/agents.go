// Package agents sets coding agents up to use vaultd, and takes that back: skills,
// a block of instructions, the MCP server and hooks.
package agents

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// The supported agents, by the names of their commands.
const (
	Claude   = "claude"
	Codex    = "codex"
	Gemini   = "gemini"
	OpenCode = "opencode"
)

// Names lists the supported agents.
func Names() []string { return []string{Claude, Codex, Gemini, OpenCode} }

// A Setup says what to register, and for which user.
type Setup struct {
	Home string
	// StateDir keeps backups and the record of what was installed.
	StateDir string
	// Program is the absolute path of vaultctl, and Options are its global options.
	Program string
	Options []string
	// Outbox is where the reference's flush hook is no longer wanted.
	Outbox string
	// Guard is the hook's --guard mode; empty registers no guard.
	Guard string
}

// agent is where one agent keeps its settings, and what belongs in them.
type agent struct {
	// dir exists once the agent has been used.
	dir     string
	targets []target
	// skillsDir is set for an agent that does not read the shared skills folder.
	skillsDir string
}

// A target is an edit for the first of some files that exists, or else for the first.
type target struct {
	edit  edit
	files []string
}

func (t target) file() string { return t.files[max(slices.IndexFunc(t.files, exists), 0)] }

// Detect returns the agents that this user has run or could run.
func (s Setup) Detect() []string {
	return slices.DeleteFunc(Names(), func(name string) bool {
		_, err := exec.LookPath(name)
		return err != nil && !s.agent(name).used(s.Outbox)
	})
}

// used discounts the outbox, which by default lives in Claude Code's folder.
func (a agent) used(outbox string) bool {
	entries, _ := os.ReadDir(a.dir)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return filepath.Join(a.dir, entry.Name()) != outbox })
}

func checkNames(names []string) error {
	for _, name := range names {
		if !slices.Contains(Names(), name) {
			return fmt.Errorf("unknown agent %q; choose among: %s", name, strings.Join(Names(), ", "))
		}
	}
	return nil
}

func (s Setup) agent(name string) agent {
	switch name {
	case Claude:
		return s.claude()
	case Codex:
		return s.codex()
	case Gemini:
		return s.gemini()
	default:
		return s.openCode()
	}
}

func claudeDir(home string) string {
	return cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))
}

func (s Setup) claude() agent {
	dir := claudeDir(s.Home)
	isReference := func(h handler) bool { return h.flushes(s.Home, s.Outbox) }
	hooks := hookEdit{
		handler:  handler{Type: "command", Command: s.hookCommand(Claude), Timeout: hookSeconds},
		events:   s.events("PreToolUse", "SessionStart", "PostToolUseFailure"),
		replaces: isReference,
	}
	server := jsonServer{Type: "stdio", Command: s.Program, Args: s.arguments("mcp")}
	return agent{dir: dir, skillsDir: filepath.Join(dir, "skills"), targets: []target{
		{instructions{}, under(dir, "CLAUDE.md")},
		{server, under(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), s.Home), ".claude.json")},
		{hooks, under(dir, "settings.json")},
		{hookEdit{replaces: isReference}, under(dir, "settings.local.json")},
	}}
}

func (s Setup) codex() agent {
	dir := cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(s.Home, ".codex"))
	hooks := hookEdit{
		handler: handler{Type: "command", Command: s.hookCommand(Codex), Timeout: hookSeconds},
		events:  s.events("PreToolUse", "SessionStart"),
	}
	rules := under(dir, "AGENTS.md", "AGENTS.override.md")
	if exists(rules[1]) {
		slices.Reverse(rules)
	}
	return agent{dir: dir, targets: []target{
		{instructions{}, rules},
		{tomlServer{Command: s.Program, Args: s.arguments("mcp")}, under(dir, "config.toml")},
		{hooks, under(dir, "hooks.json")},
	}}
}

func (s Setup) gemini() agent {
	dir := filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), s.Home), ".gemini")
	hooks := hookEdit{
		handler: handler{Type: "command", Command: s.hookCommand(Gemini), Timeout: hookSeconds * 1000},
		events:  s.events("BeforeTool", "SessionStart", "AfterTool"),
	}
	return agent{dir: dir, targets: []target{
		{instructions{}, under(dir, "GEMINI.md")},
		{jsonServer{Command: s.Program, Args: s.arguments("mcp")}, under(dir, "settings.json")},
		{hooks, under(dir, "settings.json")},
	}}
}

func (s Setup) openCode() agent {
	dir := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(s.Home, ".config")), "opencode")
	// OpenCode reads Claude Code's instructions while it has none of its own, so
	// creating AGENTS.md would hide them.
	rules := []string{filepath.Join(dir, "AGENTS.md"), filepath.Join(s.Home, ".claude", "CLAUDE.md")}
	server := openCodeServer{Type: "local", Command: append([]string{s.Program}, s.arguments("mcp")...)}
	return agent{dir: dir, targets: []target{
		{instructions{}, rules},
		{server, under(dir, "opencode.json", "opencode.jsonc")},
		{openCodePlugin(s.hookWords(OpenCode), s.Guard != ""), under(filepath.Join(dir, "plugins"), "vaultd.js")},
	}}
}

// events lists the hook events to register; the guard's is among them only on request.
func (s Setup) events(guard string, always ...string) []string {
	if s.Guard == "" {
		return always
	}
	return append(always, guard)
}

func (s Setup) arguments(command string) []string { return append([]string{command}, s.Options...) }

func under(dir string, names ...string) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = filepath.Join(dir, name)
	}
	return paths
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
