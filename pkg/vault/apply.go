package vault

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"

	"github.com/vaultd/vaultd/pkg/durable"
)

// ErrConflict means that a note no longer holds the bytes that an edit was made for.
var ErrConflict = errors.New("the note changed meanwhile")

// Load is Read, except that a note that does not exist is nil and no error.
func (v *Vault) Load(rel string) ([]byte, error) {
	content, err := v.Read(rel)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return content, err
}

// Mkdir creates a folder and its parents, but never the vault itself.
func (v *Vault) Mkdir(folder string) error {
	exists, err := durable.Exists(v.fsys, v.Abs(folder))
	if err == nil && !exists {
		err = v.Check()
	}
	if err != nil {
		return err
	}
	return durable.MkdirAll(v.fsys, v.Abs(folder), durable.SharedDir)
}

// Apply makes an edit durably, or fails with ErrConflict. The caller holds the
// write lock and has journaled the edit.
func (v *Vault) Apply(edit Edit) error {
	conflict := fmt.Errorf("%s: %w", edit.Path, ErrConflict)
	old, err := v.Load(edit.Path)
	if err != nil {
		return err
	}
	if Hash(old) != edit.Before {
		return conflict
	}
	name := v.Abs(edit.Path)
	if edit.After == "" {
		return durable.Remove(v.fsys, name)
	}
	result := edit.Result(old)
	if Hash(result) != edit.After {
		return conflict
	}
	if old == nil {
		if err := v.Mkdir(path.Dir(edit.Path)); err != nil {
			return err
		}
		if err := durable.Create(v.fsys, name, result, durable.SharedFile); !errors.Is(err, fs.ErrExist) {
			return err
		}
		return conflict
	}
	mode, err := v.writableMode(edit.Path)
	if err != nil {
		return err
	}
	// Editors take no lock, so look once more at the last moment.
	return durable.ReplaceIf(v.fsys, name, result, mode, func() error {
		if now, err := v.Load(edit.Path); err != nil || (now != nil && bytes.Equal(now, old)) {
			return err
		}
		return conflict
	})
}

// Writable reports why an existing note must not be edited, if it must not.
func (v *Vault) Writable(rel string) error {
	_, err := v.writableMode(rel)
	return err
}

func (v *Vault) writableMode(rel string) (fs.FileMode, error) {
	info, err := v.Stat(rel)
	switch {
	case err != nil:
		return 0, err
	case info.Mode()&fs.ModeSymlink != 0:
		return 0, fmt.Errorf("%w: %s is a link", ErrUnsafePath, rel)
	case info.Mode()&0o200 == 0:
		return 0, &fs.PathError{Op: "write read-only note", Path: v.Abs(rel), Err: fs.ErrPermission}
	}
	return info.Mode().Perm(), nil
}

// Tidy finishes after an Apply that was interrupted: it removes the temporary
// file, and syncs whatever did happen.
func (v *Vault) Tidy(rel string) error {
	name := v.Abs(rel)
	_ = durable.RemoveTemp(v.fsys, name) // hidden and harmless if it has to stay
	if err := v.fsys.SyncDir(filepath.Dir(name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Probe reports why the vault cannot be written to, if it cannot.
func (v *Vault) Probe() error { return durable.Probe(v.fsys, v.Root) }
