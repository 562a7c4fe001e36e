// Package faultfs is an in-memory durable.FS for tests. It knows what has been
// synced, so it can tell what a kill, a power cut or a torn write would leave.
//
// It promises no more than vaultd assumes of a real file system. A file's bytes
// are durable once it is synced, and a name once its folder is. A rename is
// atomic, also across folders, and durable once its destination is synced.
package faultfs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/vaultd/vaultd/pkg/durable"
)

// Kind is a kind of file operation.
type Kind string

// The kinds. Read stands for all that change nothing.
const (
	Read     Kind = "read"
	Create   Kind = "create"
	Write    Kind = "write"
	Truncate Kind = "truncate"
	Rename   Kind = "rename"
	Remove   Kind = "remove"
	Sync     Kind = "sync"
)

// Op is one file operation.
type Op struct {
	Kind Kind
	Name string
}

// ErrSkip makes a sync report success and do nothing, when Disk.Before returns it.
var ErrSkip = errors.New("skip this sync")

// Disk is a file system in memory. It is not safe for concurrent use.
type Disk struct {
	// Before, if set, runs ahead of each operation, which fails with its error.
	// A failed write leaves half its bytes. A failed sync loses the file's
	// unsynced bytes for good although they still read back, as on Linux.
	Before func(Op) error

	nodes   []node // the first is the root
	live    map[entry]int
	synced  map[entry]int
	pending []move
	clock   time.Time
}

// entry is a name in a folder. The zero entry is nowhere.
type entry struct {
	folder int
	name   string
}

type node struct {
	mode     fs.FileMode
	modified time.Time
	// live is what reads return, dirty what a sync would store, and synced what is stored.
	live, dirty, synced string
}

// move is an unsynced creation, rename or removal.
type move struct {
	node     int
	from, to entry
}

// New returns an empty disk whose clock starts at now.
func New(now time.Time) *Disk {
	return &Disk{nodes: []node{{mode: fs.ModeDir | durable.SharedDir}}, live: map[entry]int{}, synced: map[entry]int{}, clock: now}
}

func (d *Disk) before(kind Kind, name string) error {
	if d.Before == nil {
		return nil
	}
	return failure(kind, name, d.Before(Op{kind, name}))
}

func failure(kind Kind, name string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: string(kind), Path: name, Err: err}
}

// find returns where a name belongs, and the node that is there or -1.
func (d *Disk) find(name string) (at entry, id int, err error) {
	for part := range strings.SplitSeq(filepath.ToSlash(name), "/") {
		switch {
		case part == "":
			continue
		case id < 0:
			return at, id, fs.ErrNotExist
		case !d.nodes[id].mode.IsDir():
			return at, id, syscall.ENOTDIR
		}
		var exists bool
		at = entry{id, part}
		if id, exists = d.live[at]; !exists {
			id = -1
		}
	}
	return at, id, nil
}

// start begins an operation on a name that must exist.
func (d *Disk) start(kind Kind, name string) (at entry, id int, err error) {
	if err := d.before(kind, name); err != nil {
		return at, id, err
	}
	if at, id, err = d.find(name); err == nil && id < 0 {
		err = fs.ErrNotExist
	}
	return at, id, failure(kind, name, err)
}

func (d *Disk) create(name string, mode fs.FileMode) (id int, err error) {
	if err := d.before(Create, name); err != nil {
		return id, err
	}
	at, id, err := d.find(name)
	if err == nil && id >= 0 {
		err = fs.ErrExist
	}
	if err != nil {
		return id, failure(Create, name, err)
	}
	id, d.nodes = len(d.nodes), append(d.nodes, node{mode: mode})
	d.touch(id)
	d.move(move{node: id, to: at})
	return id, nil
}

func (d *Disk) move(m move) {
	m.apply(d.live)
	d.pending = append(d.pending, m)
	d.touch(m.from.folder)
	d.touch(m.to.folder)
}

func (m move) apply(entries map[entry]int) {
	delete(entries, m.from)
	if m.to != (entry{}) {
		entries[m.to] = m.node
	}
}

func (d *Disk) touch(id int) {
	d.clock = d.clock.Add(time.Microsecond)
	d.nodes[id].modified = d.clock
}

// OpenFile implements durable.FS. It creates only exclusively, as vaultd does.
func (d *Disk) OpenFile(name string, flag int, perm fs.FileMode) (durable.File, error) {
	var id int
	var err error
	if flag&os.O_CREATE != 0 {
		id, err = d.create(name, perm)
	} else {
		_, id, err = d.start(Read, name)
	}
	if err != nil {
		return nil, err
	}
	return &file{disk: d, id: id, name: name}, nil
}

// ReadDir implements durable.FS.
func (d *Disk) ReadDir(name string) ([]fs.DirEntry, error) {
	_, id, err := d.start(Read, name)
	if err != nil {
		return nil, err
	}
	var entries []fs.DirEntry
	for _, child := range d.children(id) {
		entries = append(entries, fs.FileInfoToDirEntry(info{child.name, d.nodes[d.live[child]]}))
	}
	return entries, nil
}

func (d *Disk) children(folder int) []entry {
	var children []entry
	for at := range d.live {
		if at.folder == folder {
			children = append(children, at)
		}
	}
	slices.SortFunc(children, func(a, b entry) int { return strings.Compare(a.name, b.name) })
	return children
}

// Lstat implements durable.FS.
func (d *Disk) Lstat(name string) (fs.FileInfo, error) {
	at, id, err := d.start(Read, name)
	if err != nil {
		return nil, err
	}
	return info{at.name, d.nodes[id]}, nil
}

// Mkdir implements durable.FS.
func (d *Disk) Mkdir(name string, perm fs.FileMode) error {
	_, err := d.create(name, fs.ModeDir|perm)
	return err
}

// Rename implements durable.FS.
func (d *Disk) Rename(oldName, newName string) error { return d.rename(oldName, newName, true) }

// RenameNew implements durable.FS.
func (d *Disk) RenameNew(oldName, newName string) error { return d.rename(oldName, newName, false) }

func (d *Disk) rename(oldName, newName string, replace bool) error {
	from, id, err := d.start(Rename, oldName)
	if err != nil {
		return err
	}
	to, other, err := d.find(newName)
	if err == nil && other >= 0 && !replace {
		err = fs.ErrExist
	}
	if err == nil {
		d.move(move{id, from, to})
	}
	return failure(Rename, newName, err)
}

// Remove implements durable.FS.
func (d *Disk) Remove(name string) error {
	at, id, err := d.start(Remove, name)
	if err == nil {
		d.move(move{node: id, from: at})
	}
	return err
}

// SyncDir implements durable.FS.
func (d *Disk) SyncDir(name string) error {
	_, id, err := d.start(Sync, name)
	if errors.Is(err, ErrSkip) {
		return nil
	} else if err == nil {
		d.persist(func(m move) bool {
			return m.to.folder == id && m.to.name != "" || m.to.name == "" && m.from.folder == id
		})
	}
	return err
}
