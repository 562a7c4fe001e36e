package index

import (
	"io/fs"
	"syscall"
	"time"
)

// changeTime also moves when a program restores a file's modification time.
func changeTime(info fs.FileInfo) time.Time {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return time.Unix(stat.Ctimespec.Unix())
	}
	return info.ModTime()
}
