package durable

import (
	"crypto/rand"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Create writes a new file whole or not at all. It fails with fs.ErrExist if
// the name is taken. Writers of one name must exclude each other.
func Create(fsys FS, name string, content []byte, perm fs.FileMode) error {
	return publish(fsys, name, content, perm, fsys.RenameNew)
}

// Replace gives a file new content, so that it always holds the old or the new.
// Writers of one name must exclude each other.
func Replace(fsys FS, name string, content []byte, perm fs.FileMode) error {
	return publish(fsys, name, content, perm, fsys.Rename)
}

// ReplaceIf is Replace with a last look: check runs after the slow part, just
// before the rename, and its error cancels the write.
func ReplaceIf(fsys FS, name string, content []byte, perm fs.FileMode, check func() error) error {
	return publish(fsys, name, content, perm, func(temp, name string) error {
		if err := check(); err != nil {
			return err
		}
		return fsys.Rename(temp, name)
	})
}

// RemoveTemp deletes what an interrupted write of name left behind.
func RemoveTemp(fsys FS, name string) error { return Discard(fsys, tempName(name)) }

// IsTemp reports whether a file name is that of a write in progress, or of one
// that was interrupted.
func IsTemp(name string) bool {
	return strings.HasPrefix(name, ".vaultd-") && strings.HasSuffix(name, ".tmp")
}

// WriteCache replaces a private file atomically but syncs nothing, so readers
// must survive finding it torn or missing after a power cut.
func WriteCache(fsys FS, name string, content []byte) error {
	temp := filepath.Join(filepath.Dir(name), ".vaultd-"+rand.Text()+".tmp")
	file, err := fsys.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, PrivateFile)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Close()); err == nil {
		err = fsys.Rename(temp, name)
	}
	if err != nil {
		_ = fsys.Remove(temp)
	}
	return err
}

// Append adds to the end of an existing file and syncs it. A failure is cut off
// again, since after a failed sync bytes may read back and yet never be stored.
func Append(fsys FS, name string, content []byte) error {
	file, err := fsys.OpenFile(name, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	info, err := file.Stat()
	if err != nil {
		return errors.Join(err, file.Close())
	}
	if err = writeAndClose(file, content); err != nil {
		// Windows cannot truncate through a handle that appends.
		if file, reopenErr := fsys.OpenFile(name, os.O_WRONLY, 0); reopenErr == nil {
			_ = errors.Join(file.Truncate(info.Size()), file.Close())
		}
	}
	return err
}

// Move renames durably, and never replaces newName.
func Move(fsys FS, oldName, newName string) error {
	if err := fsys.RenameNew(oldName, newName); err != nil {
		return err
	}
	return fsys.SyncDir(filepath.Dir(newName))
}

// Remove deletes durably. A file that is already gone is no error.
func Remove(fsys FS, name string) error {
	if err := Discard(fsys, name); err != nil {
		return err
	}
	return fsys.SyncDir(filepath.Dir(name))
}

// Discard deletes a file whose return after a power cut would do no harm.
func Discard(fsys FS, name string) error {
	if err := fsys.Remove(name); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// MkdirAll creates a folder and its missing parents, durably. A temporary file
// stands beside each until it is synced: a folder that a killed process made
// would otherwise pass for durable.
func MkdirAll(fsys FS, name string, perm fs.FileMode) error {
	parent, unsynced := filepath.Dir(name), tempName(name)
	exists, err := Exists(fsys, name)
	if err != nil {
		return err
	}
	if exists {
		if marked, err := Exists(fsys, unsynced); !marked {
			return err
		}
	} else {
		if parent != name {
			if err := MkdirAll(fsys, parent, perm); err != nil {
				return err
			}
		}
		// Where this fails so does Mkdir, with an error that names the folder.
		if mark, err := fsys.OpenFile(unsynced, os.O_WRONLY|os.O_CREATE|os.O_EXCL, PrivateFile); err == nil {
			_ = mark.Close()
		}
		if err := fsys.Mkdir(name, perm); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	if err := fsys.SyncDir(parent); err != nil {
		return err
	}
	return Discard(fsys, unsynced)
}

// Probe reports why a folder cannot take a new file, if it cannot.
func Probe(fsys FS, dir string) error {
	name := filepath.Join(dir, ".vaultd-probe.tmp")
	if err := WriteCache(fsys, name, make([]byte, 16<<10)); err != nil {
		return err
	}
	return Discard(fsys, name)
}

func publish(fsys FS, name string, content []byte, perm fs.FileMode, rename func(temp, name string) error) error {
	temp := tempName(name)
	if err := Discard(fsys, temp); err != nil {
		return err
	}
	file, err := fsys.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	if err = writeAndClose(file, content); err == nil {
		err = rename(temp, name)
	}
	if err != nil {
		_ = fsys.Remove(temp)
		return err
	}
	return fsys.SyncDir(filepath.Dir(name))
}

func writeAndClose(file File, content []byte) error {
	_, err := file.Write(content)
	if err == nil {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

// tempName is hidden from Obsidian, short whatever the name, and the same each
// time, so that recovery can find it.
func tempName(name string) string {
	hash := fnv.New64a()
	hash.Write([]byte(filepath.Base(name)))
	return filepath.Join(filepath.Dir(name), fmt.Sprintf(".vaultd-%016x.tmp", hash.Sum64()))
}
