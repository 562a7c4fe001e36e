package durable

import "golang.org/x/sys/unix"

func renameExclusive(oldName, newName string) error {
	return unix.RenamexNp(oldName, newName, unix.RENAME_EXCL)
}

// BeingWritten is always false: macOS does not tell.
func BeingWritten(File) bool { return false }
