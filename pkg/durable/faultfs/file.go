package faultfs

import (
	"errors"
	"io"
	"io/fs"
	"strings"
	"time"
)

// file is an open file. Every write appends, as all of vaultd's do.
type file struct {
	disk   *Disk
	id     int
	name   string
	offset int64
}

func (f *file) node() *node { return &f.disk.nodes[f.id] }

func (f *file) Read(buffer []byte) (int, error) {
	n, err := f.ReadAt(buffer, f.offset)
	f.offset += int64(n)
	return n, err
}

func (f *file) ReadAt(buffer []byte, offset int64) (int, error) {
	if err := f.disk.before(Read, f.name); err != nil {
		return 0, err
	}
	content := f.node().live
	n := copy(buffer, content[min(offset, int64(len(content))):])
	if n < len(buffer) {
		return n, io.EOF
	}
	return n, nil
}

func (f *file) Write(content []byte) (int, error) {
	err := f.disk.before(Write, f.name)
	if err != nil {
		content = content[:len(content)/2]
	}
	f.node().live += string(content)
	f.node().dirty += string(content)
	f.disk.touch(f.id)
	return len(content), err
}

func (f *file) Truncate(size int64) error {
	if err := f.disk.before(Truncate, f.name); err != nil {
		return err
	}
	n := f.node()
	n.live, n.dirty = n.live[:size], n.dirty[:size]
	f.disk.touch(f.id)
	return nil
}

func (f *file) Sync() error {
	err := f.disk.before(Sync, f.name)
	switch n := f.node(); {
	case errors.Is(err, ErrSkip):
		return nil
	case err != nil:
		stored := n.stored()
		n.dirty = n.dirty[:stored] + strings.Repeat("\x00", len(n.dirty)-stored)
	default:
		n.synced = n.dirty
	}
	return err
}

func (f *file) Stat() (fs.FileInfo, error) { return info{f.name, *f.node()}, nil }

func (f *file) Close() error { return nil }

// stored counts the leading bytes that need no sync.
func (n *node) stored() int {
	count := 0
	for count < min(len(n.dirty), len(n.synced)) && n.dirty[count] == n.synced[count] {
		count++
	}
	return count
}

type info struct {
	name string
	node node
}

func (i info) Name() string       { return i.name }
func (i info) Size() int64        { return int64(len(i.node.live)) }
func (i info) Mode() fs.FileMode  { return i.node.mode }
func (i info) ModTime() time.Time { return i.node.modified }
func (i info) IsDir() bool        { return i.node.mode.IsDir() }
func (i info) Sys() any           { return nil }
