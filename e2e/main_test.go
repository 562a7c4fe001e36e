// Package e2e tests vaultd and vaultctl as a user runs them. Each script in
// testdata/script gets its own home, vault, outbox and fake Ollama.
package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/vaultd/vaultd/pkg/cli"
	"github.com/vaultd/vaultd/pkg/daemoncli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"vaultd":   func() { os.Exit(daemoncli.Vaultd()) },
		"vaultctl": func() { os.Exit(cli.Vaultctl()) },
	})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, params("testdata/script"))
}

// scriptCommands are the commands that scripts have beyond testscript's own.
// A file of this package may add to them in an init function.
var scriptCommands = map[string]func(ts *testscript.TestScript, neg bool, args []string){
	"await":    await,
	"count":    count,
	"capture":  capture,
	"age":      age,
	"fixture":  fixture,
	"ollama":   ollama,
	"fileform": fileform,
}

func params(dir string) testscript.Params {
	return testscript.Params{Dir: dir, Cmds: scriptCommands, RequireExplicitExec: true, Setup: setup}
}

func setup(env *testscript.Env) error {
	home := filepath.Join(env.WorkDir, "home")
	for _, pair := range homeVariables(home) {
		env.Setenv(pair[0], pair[1])
	}
	env.Setenv("OUTBOX", filepath.Join(home, ".claude", "obsidian-outbox"))
	startOllama(env)
	return os.MkdirAll(home, 0o700)
}

// homeVariables confine a program to one home folder, on every system.
func homeVariables(home string) [][2]string {
	return [][2]string{
		{"HOME", home},
		{"USERPROFILE", home},
		{"APPDATA", filepath.Join(home, ".config")},
		{"LOCALAPPDATA", filepath.Join(home, ".local", "share")},
		{"XDG_CONFIG_HOME", filepath.Join(home, ".config")},
		{"XDG_DATA_HOME", filepath.Join(home, ".local", "share")},
		{"VAULTD_CONFIG", filepath.Join(home, ".config", "vaultd", "config.toml")},
		{"OBSIDIAN_VAULT", ""},
		{"GORACE", "atexit_sleep_ms=0"},
	}
}
