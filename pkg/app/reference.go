package app

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/vaultd/vaultd/pkg/agents"
	"github.com/vaultd/vaultd/pkg/config"
)

const referenceScript = "vault_daemon.py"

// ReferenceHook returns the settings file that registers the flush hook of
// ResearchTools for this outbox. While it does, pre-routed notes are left to it.
func (a *App) ReferenceHook() (settingsFile string, found bool) {
	home, _ := os.UserHomeDir()
	return agents.ReferenceHook(home, a.Config.Outbox)
}

// ReferenceDaemon reports whether ResearchTools' Python daemon runs on this outbox.
func (a *App) ReferenceDaemon(ctx context.Context) bool {
	usual, _ := config.Abs(config.DefaultOutbox, "")
	for _, line := range commandLines(ctx) {
		program, arguments, found := strings.Cut(line, referenceScript)
		program = strings.ToLower(program)
		if !found || (!strings.Contains(program, "python") && !strings.Contains(program, "py.exe")) {
			continue
		}
		if strings.Contains(arguments, a.Config.Outbox) || (a.Config.Outbox == usual && !strings.Contains(arguments, "--outbox")) {
			return true
		}
	}
	return false
}

func commandLines(ctx context.Context) []string {
	var output []byte
	switch runtime.GOOS {
	case "linux":
		files, _ := filepath.Glob("/proc/[0-9]*/cmdline")
		for _, file := range files {
			line, _ := os.ReadFile(file)
			output = append(append(output, line...), '\n')
		}
	case "windows":
		output, _ = exec.CommandContext(ctx, "powershell", "-NoProfile", "-Command",
			`(Get-CimInstance Win32_Process -Filter "Name like 'py%'").CommandLine`).Output()
	default:
		output, _ = exec.CommandContext(ctx, "ps", "-axo", "command").Output()
	}
	return strings.Split(string(output), "\n")
}
