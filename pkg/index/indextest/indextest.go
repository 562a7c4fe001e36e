// Package indextest builds small indexed vaults for tests.
package indextest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/vault"
)

// Vault is a temporary vault with lessons under Resources and projects under
// Projects. Everything else in it is private.
type Vault struct {
	*vault.Vault
	Config config.Config
	Index  *index.Index

	tb testing.TB
}

// New writes files, given by path, and indexes them.
func New(tb testing.TB, files map[string]string) *Vault {
	tb.Helper()
	cfg := config.Default()
	cfg.Vault, cfg.DataDir = filepath.Join(tb.TempDir(), "my vault"), filepath.Join(tb.TempDir(), "data #1 100%")
	cfg.Layout = config.Layout{Language: config.English, Lessons: "Resources", Projects: "Projects"}
	v := &Vault{Vault: vault.New(durable.OS, cfg), Config: cfg, tb: tb}
	v.Write(".obsidian/app.json", "{}")
	for path, content := range files {
		v.Write(path, content)
	}
	v.Reopen()
	tb.Cleanup(func() { v.Must(v.Index.Close()) })
	v.Sync()
	return v
}

// Reopen opens the index as a new process would, under the present Config.
func (v *Vault) Reopen() {
	v.tb.Helper()
	if v.Index != nil {
		v.Must(v.Index.Close())
	}
	v.Vault = vault.New(durable.OS, v.Config)
	var err error
	v.Index, err = index.Open(v.Config, v.Vault)
	v.Must(err)
}

// Write creates or overwrites a file, without telling the index.
func (v *Vault) Write(path, content string) {
	v.tb.Helper()
	v.Must(os.MkdirAll(filepath.Dir(v.Abs(path)), durable.PrivateDir))
	v.Must(os.WriteFile(v.Abs(path), []byte(content), durable.PrivateFile))
}

// Move renames a file or a folder, without telling the index.
func (v *Vault) Move(from, to string) {
	v.tb.Helper()
	v.Must(os.MkdirAll(filepath.Dir(v.Abs(to)), durable.PrivateDir))
	v.Must(os.Rename(v.Abs(from), v.Abs(to)))
}

// Sync brings the index up to date.
func (v *Vault) Sync() index.Changes {
	v.tb.Helper()
	changes, err := v.Index.Sync(v.tb.Context(), nil)
	v.Must(err)
	return changes
}

// Must ends the test on an error.
func (v *Vault) Must(err error) {
	v.tb.Helper()
	if err != nil {
		v.tb.Fatal(err)
	}
}
