package queue

import (
	"path"
	"strings"
	"sync"
	"time"
)

// QuietPeriod is how long a file that may still be growing must stay unchanged.
const QuietPeriod = 2 * time.Second

// Settler decides when a waiting file is complete. It is safe for concurrent use.
type Settler struct {
	mutex   sync.Mutex
	sighted map[string]sighting
	renamed map[string]time.Time
}

type sighting struct {
	item Item
	at   time.Time
}

// NewSettler returns a Settler that has seen nothing.
func NewSettler() *Settler {
	return &Settler{sighted: map[string]sighting{}, renamed: map[string]time.Time{}}
}

// Renamed notes that a file was renamed away. If it was x.md.tmp, then x.md is whole.
func (s *Settler) Renamed(rel string, now time.Time) {
	if final, ok := strings.CutSuffix(rel, ".tmp"); ok {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.renamed[final] = now
	}
}

// Sift returns the items that may be claimed, and how soon another may be;
// that wait is zero if none is left.
func (s *Settler) Sift(items []Item, now time.Time) (ready []Item, wait time.Duration) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	sighted := map[string]sighting{}
	for _, item := range items {
		// Our own sighting covers a time stamp from a clock that runs ahead.
		first, seen := s.sighted[item.Path]
		if !seen || first.item.Size != item.Size || !first.item.Modified.Equal(item.Modified) {
			first = sighting{item, now}
		}
		left := QuietPeriod - max(now.Sub(item.Modified), now.Sub(first.at))
		renamedAt, renamed := s.renamed[item.Path]
		if left <= 0 || hasTicket(path.Base(item.Path)) || (renamed && !item.Modified.After(renamedAt)) {
			ready = append(ready, item)
			delete(s.renamed, item.Path)
		} else if wait == 0 || left < wait {
			wait = left
		}
		if item.Modified.After(now.Add(-QuietPeriod)) {
			sighted[item.Path] = first
		}
	}
	s.sighted = sighted
	for rel, at := range s.renamed {
		if now.Sub(at) > QuietPeriod {
			delete(s.renamed, rel)
		}
	}
	return ready, wait
}
