package search

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/vaultd/vaultd/pkg/drop"
	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/plain"
	"github.com/vaultd/vaultd/pkg/queue"
	"github.com/vaultd/vaultd/pkg/terms"
)

// Drops are not indexed, so each search reads them, within these bounds.
const (
	maxDropsRead  = 1000
	maxDropsBytes = 8 << 20
	dropsRanked   = 30
)

// unfiled is a file of the outbox that holds a drop.
type unfiled struct {
	path     string
	text     string
	modified time.Time
	// promise is the weight of the query's stems that the text seems to hold.
	promise float64
}

// inOutbox scores the drops that are parked, in flight or waiting.
func (s Searcher) inOutbox(q Query, asked *question) (found []*candidate, notice string) {
	paths, err := s.unfiledPaths()
	if err != nil {
		return nil, fmt.Sprintf("drops that are not filed yet were not searched: %v", err)
	}
	var promising []unfiled
	size := 0
	for i, file := range paths {
		if i == maxDropsRead || size > maxDropsBytes {
			notice = fmt.Sprintf("only %d of the %d drops that are not filed yet were searched", i, len(paths))
			break
		}
		u := s.readUnfiled(file)
		if u.promise = asked.promise(u.text); u.promise > 0 {
			promising = append(promising, u)
		}
		size += len(u.text)
	}
	slices.SortStableFunc(promising, func(a, b unfiled) int { return cmp.Compare(b.promise, a.promise) })
	var stemmer terms.Stemmer
	for _, u := range promising {
		if len(found) == max(dropsRanked, q.Limit) {
			break
		}
		note, ok := s.noteOf(u)
		if !ok || !q.Filter.Admits(note) {
			continue
		}
		c := &candidate{Note: note, state: Waiting, wording: wording{text: 1}}
		if strings.HasPrefix(u.path, queue.ReviewDir+"/") {
			c.state = Parked
		}
		if len(asked.stems) > 0 {
			c.wording = asked.score(index.NewHit(note, &stemmer))
		}
		if c.text > 0 {
			found = append(found, c)
		}
	}
	return found, notice
}

// promise is a quick test, resting on a word nearly always holding its stem but
// for the stem's last letter.
func (q *question) promise(text string) (weight float64) {
	if len(q.stems) == 0 && strings.Contains(text, q.text) {
		return 1
	}
	folded := terms.Fold(text)
	for place, stem := range q.stems {
		if len(stem) > 3 {
			stem = stem[:len(stem)-1]
		}
		if q.isProbe(place) && strings.Contains(folded, stem) {
			weight += q.weights[place]
		}
	}
	return weight
}

func (s Searcher) unfiledPaths() ([]string, error) {
	if s.Outbox == nil {
		return nil, nil
	}
	paths, err := s.Outbox.Parked()
	if err != nil {
		return nil, err
	}
	claims, err := s.Outbox.Claims()
	if err != nil {
		return nil, err
	}
	for _, claim := range claims {
		if claim.Path != "" {
			paths = append(paths, claim.Path)
		}
	}
	inbox, err := s.Outbox.ScanNames()
	for _, item := range inbox.Items {
		paths = append(paths, item.Path)
	}
	return paths, err
}

// readUnfiled gives no text for a file that is not a readable drop, or that
// the daemon has just moved on.
func (s Searcher) readUnfiled(file string) unfiled {
	info, err := os.Lstat(s.Outbox.Abs(file))
	if err != nil || !durable.IsFile(info.Mode()) {
		return unfiled{}
	}
	content, _ := s.Outbox.Read(file)
	_, content = queue.SplitParked(content)
	text, _ := drop.Decode(content)
	return unfiled{path: file, text: text, modified: info.ModTime()}
}

// noteOf refuses a drop that holds a secret, or that is addressed to a private note.
func (s Searcher) noteOf(u unfiled) (note index.Note, ok bool) {
	if _, secret := drop.FindSecret(u.path + "\n" + u.text); secret || u.text == "" {
		return note, false
	}
	d, err := drop.Parse(queue.Stem(path.Base(u.path)), []byte(u.text))
	if err != nil || d.Directive != nil && !s.shows(path.Clean(d.Directive.Path)) {
		return note, false
	}
	return index.Note{
		Path: u.path, Title: plain.Line(d.Subject), Body: d.Body, Project: d.ProjectName(), Tags: d.Tags,
		Date: index.Day(u.modified), Hash: index.Hash(d.Subject, d.Body),
	}, true
}

// unfiledText returns the text of a drop that a search could have found at file.
func (s Searcher) unfiledText(file string) (text string, ok bool) {
	if paths, _ := s.unfiledPaths(); !slices.Contains(paths, file) {
		return "", false
	}
	u := s.readUnfiled(file)
	_, ok = s.noteOf(u)
	return u.text, ok
}
