package agents_test

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/vaultd/vaultd/pkg/agents"
	"github.com/vaultd/vaultd/pkg/realpath"
)

const flushHook = `{"type": "command", "command": "python C:\\tools\\Obsidian-Outbox-Flush.py", "statusMessage": "Flushing"}`

// variants holds forms that each file takes in the wild.
var variants = map[string][]string{
	".claude/CLAUDE.md":                    {"", "# Mine\n", "no final newline", "\ufeff# Mine\r\n\r\nBe brief.\r\n"},
	".claude.json":                         {"", "{}", `{"z":1,"mcpServers":{}}`, `{"mcpServers":{"vaultd":{"command":"old"}}}`},
	".claude/settings.json":                {`{"hooks": {}}`, `{"hooks":{"SessionEnd":[{"hooks":[` + flushHook + `]}]}}`},
	".claude/settings.local.json":          {`{"hooks":{"SessionStart":[{"hooks":[` + flushHook + `,{"command":"date"}]}]}}`},
	".claude/skills/memory-vault/SKILL.md": {"theirs"},
	".agents/skills/memory-project/a.txt":  {"theirs"},
	".codex/AGENTS.override.md":            {"Override.\n"},
	".codex/config.toml": {
		"model = 'x'", "# mine\r\n[mcp_servers.a]\r\ncommand = 'a'\r\n",
		"[mcp_servers.\"vaultd\"]\ncommand = 'old'\n[mcp_servers.vaultd.env]\nA = '1'\n\n# next\n[tui]\n",
		"notes = '''\n[mcp_servers.vaultd]\n'''\n",
	},
	".gemini/settings.json":           {"{\n\t// mine\n\t\"ui\": {}, // too\n\t\"hooks\": {\"disabled\": [\"x\"]},\n}\n"},
	".config/opencode/opencode.jsonc": {`{"mcp": {"servers": {}}}`, "{ /* nothing yet */ }"},
}

func newSetup(t *testing.T) agents.Setup {
	for _, name := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME"} {
		t.Setenv(name, "")
	}
	home := realpath.Of(t.TempDir())
	return agents.Setup{
		Home: home, StateDir: t.TempDir(), Program: "/opt/it's here/vaultctl",
		Outbox: filepath.Join(home, ".claude", "obsidian-outbox"),
	}
}

// write creates files, and links for the contents that start with "->".
func write(t *testing.T, home string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(home, name)
		err := os.MkdirAll(filepath.Dir(path), 0o700)
		if target, isLink := strings.CutPrefix(content, "->"); isLink {
			err = errors.Join(err, os.Symlink(target, path))
		} else {
			err = errors.Join(err, os.WriteFile(path, []byte(content), 0o600))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

// tree reads every file, link and folder below home.
func tree(t *testing.T, home string) map[string]string {
	t.Helper()
	all := map[string]string{}
	err := fs.WalkDir(os.DirFS(home), ".", func(name string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(filepath.Join(home, name))
		all[name] = string(content)
		if target, err := os.Readlink(filepath.Join(home, name)); err == nil {
			all[name] = "->" + target
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func apply(t *testing.T, makePlan func([]string) (*agents.Plan, error), names ...string) []agents.Change {
	t.Helper()
	plan, err := makePlan(names)
	if err == nil {
		err = plan.Apply()
	}
	if err != nil {
		t.Fatal(err)
	}
	return plan.Changes
}

func TestUninstallLeavesWhatWasThere(t *testing.T) {
	for variant := range 5 {
		setup := newSetup(t)
		for name, forms := range variants {
			if variant < len(forms) {
				write(t, setup.Home, map[string]string{name: forms[variant]})
			}
		}
		before := tree(t, setup.Home)
		for _, setup.Guard = range []string{"all", ""} {
			apply(t, setup.Install, agents.Names()...)
			if again := apply(t, setup.Install, agents.Names()...); len(again) > 0 {
				t.Errorf("variant %d: a second install changes %+v", variant, again)
			}
		}
		for _, name := range slices.Repeat(agents.Names(), 2) {
			apply(t, setup.Uninstall, name)
		}
		if after := tree(t, setup.Home); !maps.Equal(before, after) {
			t.Errorf("variant %d:\nbefore %q\nafter  %q", variant, before, after)
		}
	}
}

func TestUninstallKeepsLaterChangesAndRestoresTheFlushHook(t *testing.T) {
	setup := newSetup(t)
	write(t, setup.Home, map[string]string{".claude/settings.json": variants[".claude/settings.json"][1]})
	apply(t, setup.Install, agents.Claude, agents.Codex)
	if file, found := agents.ReferenceHook(setup.Home, setup.Outbox); found {
		t.Errorf("the flush hook is still in %s", file)
	}
	installed := tree(t, setup.Home)
	write(t, setup.Home, map[string]string{
		".claude/settings.json": strings.Replace(installed[".claude/settings.json"], "{", `{"model": "later",`, 1),
		".claude/CLAUDE.md":     "Before.\n\n" + installed[".claude/CLAUDE.md"] + "\nAfter.\n",
		".codex/config.toml":    installed[".codex/config.toml"] + "\n# trusted\n[projects.x]\n",
	})

	apply(t, setup.Uninstall, agents.Names()...)

	after := tree(t, setup.Home)
	settings := after[".claude/settings.json"]
	if !strings.Contains(settings, `"later"`) || !strings.Contains(settings, "Flushing") || strings.Contains(settings, "vaultctl") {
		t.Errorf("settings.json is %s", settings)
	}
	if after[".claude/CLAUDE.md"] != "Before.\n\nAfter.\n" || after[".codex/config.toml"] != "\n# trusted\n[projects.x]\n" {
		t.Errorf("left %q", after)
	}
}

func TestLinkedSettingsStayLinked(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("symbolic links need a privilege")
	}
	setup := newSetup(t)
	write(t, setup.Home, map[string]string{
		"dotfiles/rules.md":           "Mine.\n",
		"checkout/SKILL.md":           "Theirs.\n",
		".claude/CLAUDE.md":           "->../dotfiles/rules.md",
		".codex/AGENTS.md":            "->../dotfiles/rules.md",
		".claude/skills":              "->../.agents/skills",
		".agents/skills/memory-vault": "->../../checkout",
	})
	before := tree(t, setup.Home)

	apply(t, setup.Install, agents.Claude, agents.Codex)
	apply(t, setup.Uninstall, agents.Codex)

	during := tree(t, setup.Home)
	if strings.Count(during["dotfiles/rules.md"], "vaultd:begin") != 1 || during["checkout/SKILL.md"] != "Theirs.\n" ||
		!strings.Contains(during[".agents/skills/memory-vault/SKILL.md"], "vaultctl drop") {
		t.Errorf("installed %q", during)
	}
	apply(t, setup.Uninstall, agents.Claude)
	if after := tree(t, setup.Home); !maps.Equal(before, after) {
		t.Errorf("before %q\nafter  %q", before, after)
	}
}

func TestABrokenFileIsNamedAndNothingIsPlanned(t *testing.T) {
	for _, broken := range []map[string]string{
		{".claude/settings.json": `{"hooks": `},
		{".claude/settings.json": `{"hooks": {"SessionStart": 1}}`},
		{".claude.json": `[]`},
		{".claude/CLAUDE.md": "<!-- vaultd:begin -->\nmy own words\n"},
		{".gemini/GEMINI.md": "\xff\xfea\x00"},
		{".codex/config.toml": "mcp_servers = { a = { command = 'a' } }"},
		{".codex/config.toml": "[unclosed"},
	} {
		setup := newSetup(t)
		write(t, setup.Home, broken)
		for name := range broken {
			if _, err := setup.Install(agents.Names()); err == nil || !strings.Contains(err.Error(), filepath.Base(name)) {
				t.Errorf("%q gave %v", broken, err)
			}
		}
	}
}

func TestReferenceHookConcernsOneOutbox(t *testing.T) {
	setup := newSetup(t)
	other := filepath.Join(setup.Home, "other")
	cases := []struct {
		handler, outbox string
		want            bool
	}{
		{flushHook, setup.Outbox, true},
		{flushHook, other, false},
		{`{"command": "python3", "args": ["obsidian_outbox_flush.py", "` + filepath.ToSlash(other) + `"]}`, other, true},
		{`{"command": "mail-outbox-flush.py"}`, setup.Outbox, false},
	}
	for _, c := range cases {
		write(t, setup.Home, map[string]string{".claude/settings.json": `{"hooks":{"Stop":[{"hooks":[` + c.handler + `]}]}}`})
		if _, found := agents.ReferenceHook(setup.Home, c.outbox); found != c.want {
			t.Errorf("%s on %s: found = %v", c.handler, c.outbox, found)
		}
	}
}
