// Package durable is the one way in which vaultd writes files: a small
// file-system interface, and helpers whose effects survive a power cut.
package durable

import (
	"io"
	"io/fs"
)

// FS is every file operation that the queue, the journal and the vault use.
// Names are native absolute paths. Nothing is durable until it is synced.
type FS interface {
	OpenFile(name string, flag int, perm fs.FileMode) (File, error)
	// ReadDir lists a folder in no particular order.
	ReadDir(name string) ([]fs.DirEntry, error)
	Lstat(name string) (fs.FileInfo, error)
	Mkdir(name string, perm fs.FileMode) error
	// Rename replaces whatever is at newName.
	Rename(oldName, newName string) error
	// RenameNew fails with fs.ErrExist rather than replace newName.
	RenameNew(oldName, newName string) error
	Remove(name string) error
	// SyncDir makes a folder's entries durable, renames into it included.
	SyncDir(name string) error
}

// File is an open file of an FS.
type File interface {
	io.ReadWriteCloser
	io.ReaderAt
	Stat() (fs.FileInfo, error)
	Truncate(size int64) error
	Sync() error
}

// Permissions of what vaultd creates. The vault's follow the user's umask.
const (
	PrivateDir  fs.FileMode = 0o700
	PrivateFile fs.FileMode = 0o600
	SharedDir   fs.FileMode = 0o777
	SharedFile  fs.FileMode = 0o666
)
