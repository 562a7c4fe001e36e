package durable

import (
	"errors"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/windows"
)

const (
	neverBlock = 0
	// sharingPatience outlasts an antivirus scan or an editor's save.
	sharingPatience = time.Second
)

// whileShared retries an operation that another program's open handle refuses.
func whileShared(operation func() error) error {
	deadline := time.Now().Add(sharingPatience)
	for pause := time.Millisecond; ; pause = min(2*pause, 100*time.Millisecond) {
		err := operation()
		shared := errors.Is(err, windows.ERROR_SHARING_VIOLATION) ||
			errors.Is(err, windows.ERROR_LOCK_VIOLATION) || errors.Is(err, windows.ERROR_ACCESS_DENIED)
		if !shared || time.Now().After(deadline) {
			return err
		}
		time.Sleep(pause)
	}
}

func rename(oldName, newName string) error {
	return moveFile(oldName, newName, windows.MOVEFILE_REPLACE_EXISTING)
}

func renameNew(oldName, newName string) error { return moveFile(oldName, newName, 0) }

func moveFile(oldName, newName string, flags uint32) error {
	from, err := windows.UTF16PtrFromString(longPath(oldName))
	if err != nil {
		return err
	}
	to, err := windows.UTF16PtrFromString(longPath(newName))
	if err != nil {
		return err
	}
	return windows.MoveFileEx(from, to, flags|windows.MOVEFILE_WRITE_THROUGH)
}

// longPath lifts the 260-character limit, as package os does for its own calls.
func longPath(name string) string {
	if !filepath.IsAbs(name) || strings.HasPrefix(name, `\\?\`) {
		return name
	}
	name = filepath.Clean(name)
	if share, ok := strings.CutPrefix(name, `\\`); ok {
		return `\\?\UNC\` + share
	}
	return `\\?\` + name
}

// syncDir has nothing to do: renames are written through, and NTFS logs
// metadata in order.
func syncDir(string) error { return nil }

// BeingWritten is always false: Windows refuses to rename such a file instead.
func BeingWritten(File) bool { return false }
