// Package queue is the outbox: the folders through which a drop passes, and the
// lists of deferred work. Its paths are relative to the outbox, with forward slashes.
package queue

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/oklog/ulid/v2"

	"github.com/vaultd/vaultd/pkg/durable"
)

// The folders of an outbox.
const (
	RawDir        = "raw"
	WorkingDir    = "working"
	SentDir       = "raw/sent"
	RoutedSentDir = "sent"
	ReviewDir     = "needs-review"
	RejectedDir   = "rejected"
	StateDir      = "state"
	DeferredDir   = "queue"
)

// MaxDropSize is the largest drop that is read.
const MaxDropSize = 1 << 20

// MaxParkedSize allows for the line that parks a drop.
const MaxParkedSize = MaxDropSize + 8*maxReason

// maxStemBytes leaves room in a 255-byte name for an id and a number.
const maxStemBytes = 200

// Outbox is one outbox folder.
type Outbox struct {
	Root string
	fsys durable.FS
}

// New returns the outbox at root without touching the disk.
func New(fsys durable.FS, root string) *Outbox { return &Outbox{Root: root, fsys: fsys} }

// Abs returns the native absolute form of an outbox path.
func (o *Outbox) Abs(rel string) string { return filepath.Join(o.Root, filepath.FromSlash(rel)) }

// Prepare creates the folders that are missing.
func (o *Outbox) Prepare() error {
	for _, dir := range []string{SentDir, WorkingDir, RoutedSentDir, ReviewDir, StateDir, DeferredDir} {
		if err := o.mkdir(dir); err != nil {
			return fmt.Errorf("the outbox cannot be set up: %w; check its permissions and free space", err)
		}
	}
	return nil
}

func (o *Outbox) mkdir(dir string) error {
	return durable.MkdirAll(o.fsys, o.Abs(dir), durable.PrivateDir)
}

// Submit queues a drop durably, and returns its name in raw/. The name ends in
// a ticket, which tells the daemon that the file arrived whole.
func (o *Outbox) Submit(stem string, content []byte) (string, error) {
	if err := o.mkdir(RawDir); err != nil {
		return "", err
	}
	name := clip(stem) + "." + ulid.Make().String() + ".md"
	return name, durable.Create(o.fsys, o.Abs(RawDir+"/"+name), content, durable.PrivateFile)
}

// Stem returns a drop's file name without its extension or ticket.
func Stem(name string) string {
	stem := strings.TrimSuffix(name, path.Ext(name))
	if hasTicket(name) {
		return strings.TrimSuffix(stem, path.Ext(stem))
	}
	return stem
}

func hasTicket(name string) bool {
	_, err := ulid.ParseStrict(strings.TrimPrefix(path.Ext(strings.TrimSuffix(name, ".md")), "."))
	return err == nil
}

// Read returns the bytes of a drop, parked or not.
func (o *Outbox) Read(rel string) ([]byte, error) {
	return durable.ReadFile(o.fsys, o.Abs(rel), MaxParkedSize)
}

// Exists reports whether anything is at an outbox path.
func (o *Outbox) Exists(rel string) (bool, error) { return durable.Exists(o.fsys, o.Abs(rel)) }

// FreePath returns a path in dir for a file called name that overwrites nothing.
// The drop's id tells equal names apart, however many there are.
func (o *Outbox) FreePath(dir, name, id string) (string, error) {
	ext := path.Ext(name)
	stem := clip(strings.TrimSuffix(name, ext)) + "-" + id
	for n := 1; ; n++ {
		rel := path.Join(dir, name)
		if taken, err := o.Exists(rel); !taken {
			return rel, err
		}
		if name = stem + ext; n > 1 {
			name = fmt.Sprintf("%s-%d%s", stem, n, ext)
		}
	}
}

// list returns a folder's entries; one that does not exist has none.
func (o *Outbox) list(dir string) ([]fs.DirEntry, error) {
	entries, err := o.fsys.ReadDir(o.Abs(dir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return entries, err
}

func clip(stem string) string {
	if len(stem) <= maxStemBytes {
		return stem
	}
	return strings.ToValidUTF8(stem[:maxStemBytes], "")
}
