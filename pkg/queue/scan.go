package queue

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/vaultd/vaultd/pkg/durable"
)

// Item is a file that waits in raw/, or at the top of the outbox.
type Item struct {
	Path     string
	Size     int64
	Modified time.Time
}

// Routed reports whether the file lies where pre-routed notes are put.
func (i Item) Routed() bool { return !strings.Contains(i.Path, "/") }

// Hold names a file that is not being handled, and why.
type Hold struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}

// Inbox is what waits in an outbox.
type Inbox struct {
	Items []Item
	// Refused are the files that will never be claimed as they are.
	Refused []Hold
}

// Scan lists what waits, oldest first.
func (o *Outbox) Scan() (Inbox, error) {
	inbox, err := o.ScanNames()
	return o.Examine(inbox), err
}

// ScanRouted lists the pre-routed notes alone, oldest first.
func (o *Outbox) ScanRouted() ([]Item, error) {
	inbox, err := o.scanTop()
	return o.Examine(inbox).Items, err
}

// Examine fills in the items' sizes and times, and sorts them.
func (o *Outbox) Examine(inbox Inbox) Inbox {
	named := inbox.Items
	inbox.Items = named[:0]
	for _, item := range named {
		info, err := o.fsys.Lstat(o.Abs(item.Path))
		switch {
		case err != nil: // claimed meanwhile
		case info.Size() > MaxDropSize:
			inbox.refuse(item.Path, "larger than the 1 MiB that a drop may be; split it, or put it in the vault yourself")
		default:
			inbox.Items = append(inbox.Items, Item{item.Path, info.Size(), info.ModTime()})
		}
	}
	slices.SortFunc(inbox.Items, func(a, b Item) int {
		return cmp.Or(a.Modified.Compare(b.Modified), strings.Compare(a.Path, b.Path))
	})
	return inbox
}

// ScanNames is Scan without sizes, times or order, and so much quicker.
func (o *Outbox) ScanNames() (Inbox, error) {
	inbox, err := o.scanTop()
	if err == nil {
		err = o.scanDir(RawDir, &inbox)
	}
	return inbox, err
}

func (o *Outbox) scanTop() (Inbox, error) {
	var inbox Inbox
	top, err := o.list(".")
	for _, entry := range top {
		if name := entry.Name(); !entry.IsDir() && !isTemporary(name) && strings.EqualFold(path.Ext(name), ".md") {
			inbox.add(name, entry)
		}
	}
	return inbox, err
}

func (o *Outbox) scanDir(dir string, inbox *Inbox) error {
	entries, err := o.list(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		switch rel := dir + "/" + entry.Name(); {
		case isTemporary(entry.Name()) || rel == SentDir:
		case !entry.IsDir():
			inbox.add(rel, entry)
		case o.scanDir(rel, inbox) != nil:
			inbox.refuse(rel, "a folder that cannot be listed; check its permissions")
		}
	}
	return nil
}

func (in *Inbox) add(rel string, entry fs.DirEntry) {
	switch kind := entry.Type(); {
	case kind&fs.ModeSymlink != 0:
		in.refuse(rel, "a link, which is never followed; put the file itself here")
	case !durable.IsFile(kind):
		in.refuse(rel, "not a regular file; remove it")
	case !isText(rel):
		in.refuse(rel, "not a .md, .markdown or .txt file; rename it if it is text, else move it away")
	default:
		in.Items = append(in.Items, Item{Path: rel})
	}
}

func (in *Inbox) refuse(rel, reason string) { in.Refused = append(in.Refused, Hold{rel, reason}) }

func isText(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".md", ".markdown", ".txt":
		return true
	}
	return false
}

// isTemporary recognises what editors, browsers, sync tools and file managers leave about.
func isTemporary(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".tmp", ".temp", ".swp", ".swo", ".swx", ".part", ".partial", ".crdownload", ".bak":
		return true
	}
	return name[0] == '.' || strings.HasPrefix(name, "~$") || strings.HasSuffix(name, "~") ||
		(name[0] == '#' && strings.HasSuffix(name, "#")) ||
		strings.EqualFold(name, "desktop.ini") || strings.EqualFold(name, "thumbs.db")
}
