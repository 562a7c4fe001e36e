package hook

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vaultd/vaultd/pkg/realpath"
	"github.com/vaultd/vaultd/pkg/vault"
)

// Guard says which direct uses of the vault are refused.
type Guard string

// The guard's modes.
const (
	GuardOff    Guard = ""
	GuardWrites Guard = "writes"
	GuardAll    Guard = "all"
)

// ParseGuard checks a mode that a user typed.
func ParseGuard(mode string) (Guard, error) {
	if guard := Guard(mode); slices.Contains([]Guard{GuardOff, GuardWrites, GuardAll}, guard) {
		return guard, nil
	}
	return GuardOff, fmt.Errorf("unknown guard %q; use --guard to refuse writes, or --guard all", mode)
}

const (
	refuseWrite = "vaultd keeps this vault, so do not change its files directly. To add a lesson, use the remember tool " +
		"or pipe its text to: vaultctl drop --subject \"...\". For any other change, ask the user."
	refuseRead = "vaultd keeps this vault, so do not read its files directly. Use the search and read tools, " +
		"or: vaultctl search \"...\", then vaultctl show PATH."
	refuseGraph = "graphify-out/ is generated, so do not use its files directly. Ask the graph with: graphify query \"...\". " +
		"Refresh it with: graphify update ."
)

// effect is what a tool does to a path, the gravest last.
type effect int

const (
	reads effect = iota
	// mayRead is a word that counts as a read only if it names something that exists.
	mayRead
	writes
	// removes also reaches everything below the path.
	removes
)

// An access is an effect on an absolute path with forward slashes.
type access struct {
	effect effect
	path   string
}

// guard judges tool calls. It takes the system as data, so any system's rules can be tested.
type guard struct {
	mode          Guard
	vault, outbox string
	system        string
	environment   []string
}

// refusal returns why a tool call may not run and what to do instead, or "".
func (g guard) refusal(e event) string {
	vaultDir, outboxDir := g.canonical(g.vault), g.canonical(g.outbox)
	accesses := g.accesses(e)
	slices.SortStableFunc(accesses, func(a, b access) int { return int(b.effect - a.effect) })
	for _, access := range accesses {
		changes := access.effect >= writes
		if !changes && g.mode != GuardAll || access.effect == mayRead && !present(access.path) {
			continue
		}
		target := g.canonical(access.path)
		inVault := within(target, vaultDir) && !within(target, outboxDir)
		switch {
		case changes && inVault, access.effect == removes && within(vaultDir, target):
			return refuseWrite
		case inVault:
			return refuseRead
		case g.mode == GuardAll && slices.Contains(strings.Split(target, "/"), "graphify-out"):
			return refuseGraph
		}
	}
	return ""
}

// absolute anchors a path as a tool would spell it.
func (g guard) absolute(dir, name string) string {
	if g.system == "windows" {
		dir, name = windowsPath(dir), windowsPath(name)
		if len(name) >= 2 && name[1] == ':' {
			return path.Clean(name)
		}
	}
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(dir, name)
}

// windowsPath spells C:\x, \\?\C:\x and Git Bash's /c/x alike.
func windowsPath(name string) string {
	name = strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "//?/")
	if len(name) >= 3 && name[0] == '/' && name[2] == '/' {
		return name[1:2] + ":" + name[2:]
	}
	return name
}

// canonical is the one spelling of all the names that reach a file.
func (g guard) canonical(name string) string {
	if native := filepath.FromSlash(name); filepath.IsAbs(native) {
		name = realpath.Of(native)
	}
	if name = g.absolute("", name); g.system == "linux" {
		return name
	}
	return vault.Fold(name)
}

func within(name, dir string) bool {
	return name == dir || strings.HasPrefix(name, strings.TrimSuffix(dir, "/")+"/")
}

// present reports whether a path exists or, if it is a pattern, the folder it starts in.
func present(name string) bool {
	if wildcard := strings.IndexAny(name, "*?"); wildcard >= 0 {
		name = path.Dir(name[:wildcard+1])
	}
	_, err := os.Lstat(filepath.FromSlash(name))
	return err == nil
}
