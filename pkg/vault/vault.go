// Package vault knows an Obsidian vault: which folders take lessons, which are
// projects and which are private, and how a note is named and safely edited.
// Every path is relative to the vault, with forward slashes.
package vault

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/durable"
)

// MaxNoteSize is the largest note or log that vaultd reads or changes.
const MaxNoteSize = 32 << 20

// ErrMissing means that the vault's folder is gone, or is an empty mount point.
var ErrMissing = errors.New("the vault is missing")

// Vault is one vault under one layout. It is safe for concurrent use.
type Vault struct {
	// Root is the vault's absolute path.
	Root string

	fsys     durable.FS
	layout   config.Layout
	folders  atomic.Pointer[[]string] // layout.Folders, which may grow
	glosses  map[string]string        // by folded name or path
	obsidian func() obsidianSettings
	listings listingCache
}

// New returns the configured vault without touching the disk.
func New(fsys durable.FS, cfg config.Config) *Vault {
	v := &Vault{Root: cfg.Vault, fsys: fsys, layout: cfg.Layout, glosses: map[string]string{}}
	for folder, gloss := range cfg.Glosses {
		v.glosses[Fold(folder)] = gloss
	}
	v.folders.Store(&cfg.Layout.Folders)
	v.obsidian = sync.OnceValue(v.readObsidianSettings)
	return v
}

// Layout returns the layout in force.
func (v *Vault) Layout() config.Layout {
	layout := v.layout
	layout.Folders = *v.folders.Load()
	return layout
}

// AddFolder opens one more folder to lessons.
func (v *Vault) AddFolder(folder string) {
	v.folders.Store(new(append(slices.Clip(v.Layout().Folders), folder)))
}

// Check returns ErrMissing, with the remedy, unless the vault is there.
func (v *Vault) Check() error {
	root, err := v.list(".")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the vault cannot be read: %w; check its permissions", err)
	}
	if err != nil || root.entries == 0 {
		return fmt.Errorf("%w: nothing is at %s; mount it, or name its new place with: vaultctl init --vault DIR", ErrMissing, v.Root)
	}
	return nil
}

// Abs returns the native absolute form of a vault path.
func (v *Vault) Abs(rel string) string { return filepath.Join(v.Root, filepath.FromSlash(rel)) }

// Read returns a note's bytes, or durable.ErrTooLarge past MaxNoteSize. A path
// that a user gave must go through Resolve first.
func (v *Vault) Read(rel string) ([]byte, error) {
	return durable.ReadFile(v.fsys, v.Abs(rel), MaxNoteSize)
}

// Stat describes a file without following a link.
func (v *Vault) Stat(rel string) (fs.FileInfo, error) { return v.fsys.Lstat(v.Abs(rel)) }

// Walk visits every file and folder below dir ("." for all) that Obsidian sees:
// no dot names, and no links followed. visit may return fs.SkipDir for a folder.
// Folders that vanish or cannot be listed on the way are passed over.
func (v *Vault) Walk(dir string, visit func(rel string, entry fs.DirEntry) error) error {
	entries, err := v.fsys.ReadDir(v.Abs(dir))
	if err != nil {
		return err
	}
	return v.walk(dir, entries, visit)
}

func (v *Vault) walk(dir string, entries []fs.DirEntry, visit func(string, fs.DirEntry) error) error {
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		rel := path.Join(dir, entry.Name())
		err := visit(rel, entry)
		if err == nil && entry.IsDir() {
			children, _ := v.fsys.ReadDir(v.Abs(rel))
			err = v.walk(rel, children, visit)
		}
		if err != nil && !errors.Is(err, fs.SkipDir) {
			return err
		}
	}
	return nil
}

// IsNote reports whether a file name is a Markdown note's.
func IsNote(name string) bool { return strings.EqualFold(path.Ext(name), ".md") }
