package durable

import (
	"io/fs"
	"os"
)

// OS is the real file system.
var OS FS = osFS{}

type osFS struct{}

func (osFS) OpenFile(name string, flag int, perm fs.FileMode) (File, error) {
	var file *os.File
	err := whileShared(func() (err error) {
		file, err = os.OpenFile(name, flag|neverBlock, perm)
		return err
	})
	if err != nil {
		return nil, err
	}
	if flag&os.O_EXCL != 0 && perm != SharedFile {
		// The umask must not narrow the mode of a note that is being replaced.
		// File systems without modes refuse this, harmlessly.
		_ = file.Chmod(perm)
	}
	return file, nil
}

func (osFS) ReadDir(name string) ([]fs.DirEntry, error) {
	dir, err := os.OpenFile(name, os.O_RDONLY|neverBlock, 0)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return dir.ReadDir(-1)
}

func (osFS) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(name) }

func (osFS) Mkdir(name string, perm fs.FileMode) error { return os.Mkdir(name, perm) }

func (osFS) Rename(oldName, newName string) error {
	return renameError(oldName, newName, whileShared(func() error { return rename(oldName, newName) }))
}

func (osFS) RenameNew(oldName, newName string) error {
	return renameError(oldName, newName, whileShared(func() error { return renameNew(oldName, newName) }))
}

func (osFS) Remove(name string) error {
	return whileShared(func() error { return os.Remove(name) })
}

func (osFS) SyncDir(name string) error { return syncDir(name) }

func renameError(oldName, newName string, err error) error {
	if err == nil {
		return nil
	}
	return &os.LinkError{Op: "rename", Old: oldName, New: newName, Err: err}
}
