//go:build unix

package durable

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// neverBlock keeps a named pipe from hanging an open.
const neverBlock = unix.O_NONBLOCK

func whileShared(operation func() error) error { return operation() }

func rename(oldName, newName string) error { return unix.Rename(oldName, newName) }

func renameNew(oldName, newName string) error {
	err := renameExclusive(oldName, newName)
	if !unsupported(err) {
		return err
	}
	// Network and FUSE file systems lack the flag, and many lack hard links too.
	if _, err := os.Lstat(newName); err == nil {
		return unix.EEXIST
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return rename(oldName, newName)
}

func syncDir(name string) error {
	dir, err := os.Open(name)
	if err != nil {
		return err
	}
	defer dir.Close()
	if err := dir.Sync(); !unsupported(err) {
		return err
	}
	return nil
}

func unsupported(err error) bool {
	return errors.Is(err, unix.EINVAL) || errors.Is(err, errors.ErrUnsupported)
}
