package vault

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// listing is what the layout needs to know about one folder.
type listing struct {
	modified time.Time
	folders  []string
	entries  int
	notes    int
	hasLog   bool
}

// listingCache makes asking for the destinations cost a stat per folder,
// however many notes they hold.
type listingCache struct {
	mutex    sync.Mutex
	byFolder map[string]listing
}

// settled is how old a folder's time must be to prove it unchanged: FAT counts
// in steps of two seconds.
const settled = 2500 * time.Millisecond

func (v *Vault) list(folder string) (listing, error) {
	// The trailing separator follows a root that is itself a link.
	info, err := v.fsys.Lstat(v.Abs(folder) + string(filepath.Separator))
	if err != nil {
		return listing{}, err
	}
	cache := &v.listings
	cache.mutex.Lock()
	defer cache.mutex.Unlock()
	if cached, ok := cache.byFolder[folder]; ok && cached.modified.Equal(info.ModTime()) {
		return cached, nil
	}
	trusted := time.Since(info.ModTime()) > settled
	entries, err := v.fsys.ReadDir(v.Abs(folder))
	if err != nil {
		return listing{}, err
	}
	found := listing{modified: info.ModTime(), entries: len(entries)}
	for _, entry := range entries {
		switch name := entry.Name(); {
		case strings.HasPrefix(name, "."):
		case entry.IsDir():
			found.folders = append(found.folders, name)
		case IsNote(name):
			found.notes++
			found.hasLog = found.hasLog || isLog(name)
		}
	}
	slices.Sort(found.folders)
	if trusted {
		if cache.byFolder == nil {
			cache.byFolder = map[string]listing{}
		}
		cache.byFolder[folder] = found
	}
	return found, nil
}
