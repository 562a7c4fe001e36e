package learn

import (
	"cmp"
	"context"
	"hash/fnv"
	"slices"

	"github.com/vaultd/vaultd/pkg/classify"
	"github.com/vaultd/vaultd/pkg/index"
	"github.com/vaultd/vaultd/pkg/vault"
)

const (
	// The most lessons and project entries that are trained on. Beyond these,
	// time and memory grow and filing hardly improves.
	maxLessons, maxEntries = 12_000, 1_000
	// bodiesAtOnce bounds the text that is in memory while training.
	bodiesAtOnce = 256
)

// labelled is a note without its body, and who chose its place.
type labelled struct {
	*index.Note
	origin classify.Origin
}

// placement is where a note was last seen, and whether a person had moved it.
type placement struct {
	Folder uint64
	Moved  bool
}

// tally is enough of a census to tell whether training again is worthwhile.
type tally struct {
	// Digests of the folders with their glosses, of where a person's
	// corrections are, and of the text of every note that a person placed.
	Folders, Corrections, Written uint64
	// Filed counts a machine's filings, and Notes all notes.
	Filed, Notes int
}

// census is the vault as training sees it.
type census struct {
	tally
	folders          []classify.Folder
	lessons, entries []labelled
	placements       map[uint64]placement
	// embedder identifies the embedding model to learn from, if any, and
	// fewMissing is set if training can make the embeddings that are missing.
	embedder   string
	fewMissing bool
}

// takeCensus lists what there is to learn from. A note found in another folder
// than in before has been moved by a person, whoever put it there first.
func (o Options) takeCensus(ctx context.Context, before map[uint64]placement) (*census, error) {
	destinations, err := o.Vault.Destinations()
	if err != nil {
		return nil, err
	}
	notes, err := o.Index.List(ctx)
	if err != nil {
		return nil, err
	}
	reviewed, err := o.Reviewed()
	if err != nil {
		return nil, err
	}
	c := &census{placements: make(map[uint64]placement, len(notes))}
	c.Folders = digestFolders(destinations)
	exists := map[uint64]bool{}
	for _, d := range destinations {
		c.folders = append(c.folders, classify.Folder{Path: d.Path, Name: d.Name, Gloss: d.Gloss})
		exists[digest(d.Path)] = true
	}
	copies := map[string]int{}
	for _, note := range notes {
		copies[note.Hash]++
	}
	for i := range notes {
		note := labelled{&notes[i], classify.Person}
		if reviewed[note.DropID] {
			note.origin = classify.Reviewed
		} else if note.DropID != "" {
			note.origin = classify.Machine
		}
		switch folder := digest(note.Folder); {
		case note.Kind == vault.ProjectLog:
			c.entries = append(c.entries, note)
		case note.Kind == vault.Lesson && exists[folder]:
			// Notes leave a folder that was renamed or merged without being corrected.
			key := digest(note.Hash)
			was := before[key]
			moved := was.Moved || exists[was.Folder] && was.Folder != folder && copies[note.Hash] == 1
			if moved {
				note.origin = classify.Reviewed
			}
			c.placements[key] = placement{folder, moved}
			c.lessons = append(c.lessons, note)
		default:
			continue
		}
		c.count(note)
	}
	c.lessons, c.entries = sample(c.lessons, maxLessons), sample(c.entries, maxEntries)
	return c, nil
}

// count sums digests, so that the order of the notes does not matter.
func (t *tally) count(note labelled) {
	t.Notes++
	switch note.origin {
	case classify.Machine:
		t.Filed++
	case classify.Reviewed:
		t.Corrections += digest(note.Path)
		t.Written += digest(note.Folder, note.Hash)
	case classify.Person:
		t.Written += digest(note.Folder, note.Hash)
	}
}

func digestFolders(destinations []vault.Destination) (sum uint64) {
	for _, d := range destinations {
		sum += digest(d.Path, d.Gloss)
	}
	return sum
}

func digest(parts ...string) uint64 {
	h := fnv.New64a()
	for _, part := range parts {
		h.Write([]byte(part))
		h.Write([]byte{0})
	}
	return h.Sum64()
}

// sample keeps at most limit notes, the folders taking turns. Each offers its
// corrections first, then a person's notes, then a machine's, newest first.
// Copies of one text count once: tested against its twin, a note is no test.
func sample(notes []labelled, limit int) []labelled {
	priority := [...]int{classify.Reviewed: 0, classify.Person: 1, classify.Machine: 2}
	slices.SortFunc(notes, func(a, b labelled) int {
		return cmp.Or(priority[a.origin]-priority[b.origin], b.Date.Compare(a.Date), cmp.Compare(a.Hash, b.Hash), cmp.Compare(a.Path, b.Path))
	})
	var turns [][]labelled
	taken, seen := map[string]int{}, map[string]bool{}
	for _, note := range notes {
		if seen[note.Hash] {
			continue
		}
		turn := taken[note.Folder]
		if turn == len(turns) {
			turns = append(turns, nil)
		}
		turns[turn] = append(turns[turn], note)
		taken[note.Folder], seen[note.Hash] = turn+1, true
	}
	kept := slices.Concat(turns...)
	kept = kept[:min(len(kept), limit)]
	slices.SortFunc(kept, func(a, b labelled) int { return cmp.Compare(a.Hash, b.Hash) })
	// Copying lets go of the listing of the whole vault.
	for i, note := range kept {
		kept[i].Note = new(*note.Note)
	}
	return slices.Clone(kept)
}

// read visits the sampled notes with their bodies. One that has changed since
// the census is passed over.
func (o Options) read(ctx context.Context, c *census, visit func(classify.Example)) error {
	for batch := range slices.Chunk(slices.Concat(c.lessons, c.entries), bodiesAtOnce) {
		ids, byHash := make([]int64, len(batch)), map[string]labelled{}
		for i, note := range batch {
			ids[i], byHash[note.Hash] = note.ID, note
		}
		notes, err := o.Index.WithIDs(ctx, ids)
		if err != nil {
			return err
		}
		for _, full := range notes {
			note, same := byHash[full.Hash]
			if !same {
				continue
			}
			e := classify.Example{Subject: full.Title, Body: full.Body, Origin: note.origin, Project: full.Project}
			if full.Kind == vault.Lesson {
				e.Folder, e.Project = full.Folder, ""
				if o.Embeddings != nil {
					e.Embedding = o.Embeddings.Vector(full.Hash)
				}
			}
			visit(e)
		}
	}
	return nil
}

// Examples returns the folders and the notes that training would use now.
func (o Options) Examples(ctx context.Context) ([]classify.Folder, []classify.Example, error) {
	c, err := o.takeCensus(ctx, load(o.Config).Placements)
	if err != nil {
		return nil, nil, err
	}
	var examples []classify.Example
	err = o.read(ctx, c, func(e classify.Example) { examples = append(examples, e) })
	return c.folders, examples, err
}
