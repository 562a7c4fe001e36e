package durable

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
)

// Reasons for which ReadFile refuses a file.
var (
	ErrTooLarge   = errors.New("file is too large")
	ErrNotRegular = errors.New("not a regular file")
)

// NoLimit lets ReadFile read a file of any size that vaultd itself wrote.
const NoLimit = 1 << 40

// ReadFile returns a regular file's bytes, or ErrTooLarge past limit.
func ReadFile(fsys FS, name string, limit int64) ([]byte, error) {
	file, err := fsys.OpenFile(name, os.O_RDONLY, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := ReadAll(file, limit)
	if errors.Is(err, ErrTooLarge) || errors.Is(err, ErrNotRegular) {
		return nil, &fs.PathError{Op: "read", Path: name, Err: err}
	}
	return content, err
}

// ReadAll is ReadFile for an open file, always from its first byte.
func ReadAll(file File, limit int64) ([]byte, error) {
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case !IsFile(info.Mode()):
		return nil, ErrNotRegular
	case info.Size() > limit:
		return nil, ErrTooLarge
	}
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := content.ReadFrom(io.NewSectionReader(file, 0, limit+1)); err != nil {
		return nil, err
	}
	if int64(content.Len()) > limit {
		return nil, ErrTooLarge
	}
	return content.Bytes(), nil
}

// IsFile is fs.FileMode.IsRegular, except that it admits the placeholders of
// OneDrive and the like, which Windows calls irregular and fetches when read.
func IsFile(mode fs.FileMode) bool { return mode.Type()&^fs.ModeIrregular == 0 }

// Exists reports whether anything, even a dangling link, has that name.
func Exists(fsys FS, name string) (bool, error) {
	_, err := fsys.Lstat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}
