package durable

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

func renameExclusive(oldName, newName string) error {
	return unix.Renameat2(unix.AT_FDCWD, oldName, unix.AT_FDCWD, newName, unix.RENAME_NOREPLACE)
}

// BeingWritten reports whether some process is known to have the file open for
// writing. The kernel refuses a read lease in exactly that case.
func BeingWritten(file File) bool {
	opened, ok := file.(*os.File)
	if !ok {
		return false
	}
	if _, err := unix.FcntlInt(opened.Fd(), unix.F_SETLEASE, unix.F_RDLCK); err != nil {
		return errors.Is(err, unix.EAGAIN) && grantsLeases(opened)
	}
	_, _ = unix.FcntlInt(opened.Fd(), unix.F_SETLEASE, unix.F_UNLCK) // closing releases it too
	return false
}

// grantsLeases is false on network mounts, which also refuse for their own reasons.
func grantsLeases(file *os.File) bool {
	var stat unix.Statfs_t
	if unix.Fstatfs(int(file.Fd()), &stat) != nil {
		return false
	}
	switch uint32(stat.Type) {
	case unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.V9FS_MAGIC:
		return false
	}
	return true
}
