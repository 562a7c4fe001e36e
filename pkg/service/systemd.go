package service

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	kardianos "github.com/kardianos/service"
)

// unitFormat replaces the library's unit, which hangs on a target that user managers
// lack and breaks on spaces. The colon after ExecStart turns off $VARIABLE expansion.
const unitFormat = `[Unit]
Description=%s
StartLimitIntervalSec=0

[Service]
ExecStart=:%s
%sRestart=on-failure
RestartSec=5
TimeoutStopSec=30

[Install]
WantedBy=default.target
`

// systemd is a unit of the user's own systemd instance.
type systemd struct {
	native
	executable string
	unitFile   string
}

func newSystemd(spec Spec, config *kardianos.Config) (Manager, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, err
	}
	config.Option = kardianos.KeyValue{"UserService": true, "SystemdScript": unit(spec)}
	// Left to detect the system, the library falls back on a root-owned SysV script.
	managed, err := system("linux-systemd").New(nil, config)
	unitFile := filepath.Join(home, ".config", "systemd", "user", name+".service")
	return systemd{native{managed}, spec.Executable, unitFile}, err
}

func (s systemd) Install() error {
	if strings.ContainsAny(s.executable, `"'\`) || strings.ContainsFunc(s.executable, unicode.IsControl) {
		return fmt.Errorf("systemd runs no program with a quote or backslash in its path; move %q elsewhere", s.executable)
	}
	if err := s.native.Install(); err != nil {
		// The library leaves its file behind, which would make the next attempt fail.
		_ = os.Remove(s.unitFile)
		return fmt.Errorf("%w\nThis needs a systemd user session: check `systemctl --user status`, or run vaultd in the foreground", err)
	}
	return nil
}

// State asks systemctl itself, because the library calls a crash loop "running" and
// an unreachable user manager "not installed".
func (s systemd) State() (State, error) {
	if _, err := os.Stat(s.unitFile); errors.Is(err, fs.ErrNotExist) {
		return NotInstalled, nil
	}
	active, err := output("systemctl", "--user", "show", "--property=ActiveState", "--value", name+".service")
	switch {
	case err != nil:
		return "", err
	case active == "active":
		return Running, nil
	default:
		return Stopped, nil
	}
}

// Lingers reports whether systemd keeps the user's services running after logout.
func Lingers(account string) bool {
	linger, err := output("loginctl", "show-user", "--property=Linger", "--value", account)
	return err == nil && linger == "yes"
}

// EnableLinger has systemd start the user's services at boot and keep them after logout.
func EnableLinger(account string) error {
	_, err := output("loginctl", "enable-linger", account)
	return err
}

func unit(spec Spec) string {
	command := []string{unitQuote(spec.Executable)}
	for _, argument := range spec.Arguments {
		command = append(command, unitQuote(argument))
	}
	var env strings.Builder
	for _, key := range slices.Sorted(maps.Keys(spec.Env)) {
		fmt.Fprintf(&env, "Environment=%s\n", unitQuote(key+"="+spec.Env[key]))
	}
	return fmt.Sprintf(unitFormat, description, strings.Join(command, " "), env.String())
}

// unitQuote makes text one literal word of a unit file. A brace is escaped too,
// because the unit passes through the library's template engine.
func unitQuote(text string) string {
	escaper := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%", "\n", `\n`, "\r", `\r`, "{", `\x7b`)
	return `"` + escaper.Replace(text) + `"`
}
