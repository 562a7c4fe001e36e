package index

import (
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"slices"
	"time"

	"github.com/vaultd/vaultd/pkg/drop"
	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/links"
	"github.com/vaultd/vaultd/pkg/markdown"
	"github.com/vaultd/vaultd/pkg/plain"
	"github.com/vaultd/vaultd/pkg/terms"
	"github.com/vaultd/vaultd/pkg/vault"
)

// record is a row of the file table, without what only readers need.
type record struct {
	path    string
	place   vault.Place
	stamp   int64
	size    int
	hash    string
	secret  bool
	problem string
}

// stale is a file that may have changed. old is zero for a new one.
type stale struct {
	path     string
	place    vault.Place
	stamp    int64
	modified time.Time
	old      record
}

// reading is what a stale file turned out to hold.
type reading struct {
	record
	old record
	// changed is false if the file's notes and links stay as they are.
	changed bool
	// from is the offset before which a log has not changed.
	from      int
	aliases   []string
	links     []links.Link
	documents []document
}

// Two stamps, which are even, stand for no size and time.
const (
	unsettled = 0 // the note must be read again
	nameOnly  = 2 // the file is no note, and is never read
)

// stampOf sums up what the file system says of a note, unless it was written
// so lately that the next write could fall within the same tick of the clock.
func stampOf(info fs.FileInfo, now time.Time) int64 {
	modified, changed := info.ModTime(), changeTime(info)
	tick := 20 * time.Millisecond
	if changed.Nanosecond() == 0 {
		tick = 2 * time.Second // FAT's
	}
	if now.Sub(changed).Abs() < tick {
		return unsettled
	}
	sum := fnv.New64a()
	fmt.Fprint(sum, info.Size(), modified.UnixNano(), changed.UnixNano())
	return int64(sum.Sum64() | 1)
}

// readFile never fails: a file that cannot be read is recorded as such.
func readFile(v *vault.Vault, file stale, stemmer *terms.Stemmer) reading {
	r := reading{record: record{path: file.path, place: file.place, stamp: file.stamp}, old: file.old, changed: true}
	if file.stamp == nameOnly {
		return r
	}
	samePlace := file.old.path != "" && file.old.place == file.place
	content, err := v.Read(file.path)
	if err == nil {
		content, err = plain.Decode(content)
	}
	switch {
	case errors.Is(err, durable.ErrTooLarge):
		r.problem = fmt.Sprintf("larger than %d MiB; split it", vault.MaxNoteSize>>20)
		return r
	case err != nil:
		// It may only be held by another program, so what is known of it stays.
		if samePlace {
			r.record, r.changed = file.old, false
		}
		r.stamp, r.problem = unsettled, "cannot be read: "+cause(err).Error()
		return r
	}
	r.size, r.hash = len(content), vault.Hash(content)
	if samePlace && r.hash == file.old.hash {
		r.secret, r.changed = file.old.secret, false
		return r
	}
	base := Note{Path: file.path, Kind: file.place.Kind, Folder: file.place.Folder, Project: file.place.Project, Modified: file.modified}
	switch file.place.Kind {
	case vault.Private:
	case vault.ProjectLog:
		r.parseLog(base, content, samePlace)
	default:
		doc := parseNote(base, content)
		doc.words = doc.row(stemmer)
		r.documents, r.secret = []document{doc}, doc.secret
	}
	r.parseNames(content)
	return r
}

// parseLog reads a log's entries: only the last ones, if it merely grew.
func (r *reading) parseLog(base Note, content []byte, samePlace bool) {
	entries := vault.Entries(content)
	if samePlace && r.old.size < len(content) && vault.Hash(content[:r.old.size]) == r.old.hash {
		// The entry that was last may have grown too, even in its heading.
		for i, entry := range slices.Backward(entries) {
			if entry.Body < r.old.size {
				entries, r.from, r.secret = entries[i:], entry.Start, r.old.secret
				break
			}
		}
	}
	for _, entry := range entries {
		if doc := parseEntry(base, content, entry); doc.Body != "" || doc.DropID != "" {
			r.documents = append(r.documents, doc)
			r.secret = r.secret || doc.secret
		}
	}
}

// parseNames reads a note's aliases and the targets of its links.
func (r *reading) parseNames(content []byte) {
	front, _ := markdown.Split(content)
	for _, alias := range oneLineEach(markdown.Properties(front).Aliases()) {
		r.aliases = append(r.aliases, drop.Redact(alias))
	}
	for _, link := range links.Parse(content[r.from:]) {
		if link.Target != "" {
			link.Start += r.from
			link.Target = drop.Redact(link.Target)
			r.links = append(r.links, link)
		}
	}
}

// cause leaves out the absolute path that a file error repeats.
func cause(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}
