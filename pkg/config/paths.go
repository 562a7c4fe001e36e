package config

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"unicode"

	"github.com/vaultd/vaultd/pkg/durable"
)

// DefaultOutbox is where agents already leave their drops.
const DefaultOutbox = "~/.claude/obsidian-outbox"

// Locate returns the absolute path of the config file in force.
func Locate(flag string) (string, error) {
	if named := cmp.Or(flag, os.Getenv("VAULTD_CONFIG")); named != "" {
		return Abs(named, "")
	}
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("%w; name the config with --config", err)
	}
	return filepath.Join(dir, "vaultd", "config.toml"), nil
}

// Abs expands a leading ~ and anchors a relative path at base, or at the
// working folder if base is empty. An empty path stays empty.
func Abs(path, base string) (string, error) {
	switch {
	case path == "":
		return "", nil
	case strings.ContainsFunc(path, unicode.IsControl):
		return "", fmt.Errorf(`the path %q holds a control character; write a Windows path in single quotes, as in 'C:\notes'`, path)
	case path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/"):
		home, err := os.UserHomeDir()
		return filepath.Join(home, path[1:]), err
	case !filepath.IsAbs(path):
		path = filepath.Join(base, path)
	}
	return filepath.Abs(path)
}

func (c *Config) resolvePaths(outboxFlag string) error {
	var problems []error
	abs := func(path, base string) string {
		resolved, err := Abs(path, base)
		problems = append(problems, err)
		return resolved
	}
	base := filepath.Dir(c.Path)
	c.Vault = cmp.Or(abs(c.Vault, base), abs(os.Getenv("OBSIDIAN_VAULT"), ""))
	c.DataDir = abs(c.DataDir, base)
	if c.Outbox = cmp.Or(abs(outboxFlag, ""), abs(c.Outbox, base)); c.Outbox == "" {
		c.Outbox = abs(DefaultOutbox, "")
	}
	if c.DataDir == "" && c.Vault != "" {
		var err error
		c.DataDir, err = DefaultDataDir(c.Vault)
		problems = append(problems, err)
	}
	return errors.Join(problems...)
}

// DefaultDataDir is the data folder of the vault at an absolute path.
func DefaultDataDir(vault string) (string, error) {
	home, err := DataHome()
	sum := sha256.Sum256([]byte(vault))
	return filepath.Join(home, fmt.Sprintf("%x", sum[:6])), err
}

// DataHome is the user's vaultd folder, which holds the data folder of each vault.
func DataHome() (string, error) {
	dir, err := userDataDir()
	return filepath.Join(dir, "vaultd"), err
}

// userDataDir is the user's folder for data that is neither roamed nor purged.
func userDataDir() (string, error) {
	switch runtime.GOOS {
	case "windows":
		return os.UserCacheDir() // %LocalAppData%
	case "darwin":
		return os.UserConfigDir() // ~/Library/Application Support
	}
	return Abs(cmp.Or(os.Getenv("XDG_DATA_HOME"), "~/.local/share"), "")
}

// JournalDir holds the journal, the one thing in DataDir that cannot be rebuilt.
func (c Config) JournalDir() string { return filepath.Join(c.DataDir, "journal") }

// CacheDir holds what may be deleted at any time.
func (c Config) CacheDir() string { return filepath.Join(c.DataDir, "cache") }

// LogFile is the daemon's log.
func (c Config) LogFile() string { return filepath.Join(c.DataDir, "logs", "vaultd.log") }

// DaemonLock admits one daemon per vault.
func (c Config) DaemonLock() durable.Lock { return c.lock("daemon") }

// WriteLock serialises every change to the vault and the journal.
func (c Config) WriteLock() durable.Lock { return c.lock("write") }

// CacheLock admits one writer of the caches.
func (c Config) CacheLock() durable.Lock { return c.lock("cache") }

func (c Config) lock(name string) durable.Lock {
	return durable.Lock(filepath.Join(c.DataDir, name+".lock"))
}
