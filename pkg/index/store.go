package index

import (
	"context"

	"github.com/vaultd/vaultd/pkg/terms"
	"github.com/vaultd/vaultd/pkg/vault"
)

// writer puts files into the index and takes them out.
type writer struct {
	batch
	stemmer *terms.Stemmer
	// Since the last flush: files changed, and notes added or removed.
	files, notes int
}

func (w *writer) put(ctx context.Context, r reading) {
	if !r.changed {
		if r.record != r.old {
			w.exec(`UPDATE file SET stamp = ?, problem = ? WHERE path = ?`, r.stamp, r.problem, r.path)
		}
		return
	}
	w.files++
	w.exec(`INSERT OR REPLACE INTO file VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		r.path, nameOf(r.path), r.place.Kind, r.place.Folder, r.place.Project,
		r.stamp, r.size, r.hash, lines(r.aliases).String(), r.secret, r.problem)
	documents := r.documents
	if r.old.path != "" {
		w.exec(`DELETE FROM link WHERE source = ? AND start >= ?`, r.path, r.from)
		documents = w.dropOutdated(ctx, r)
	}
	for _, link := range r.links {
		w.exec(`INSERT OR IGNORE INTO link VALUES (?, ?, ?, ?)`, r.path, link.Start, link.Target, link.Property)
	}
	for _, doc := range documents {
		w.insert(doc)
	}
}

// dropOutdated deletes the file's old notes, but for the log entries that are
// still in it, and returns the documents that need a row.
func (w *writer) dropOutdated(ctx context.Context, r reading) (fresh []document) {
	type identity struct {
		hash, dropID string
		date         int64
	}
	old := map[identity][]Note{}
	for _, note := range w.notesOf(ctx, r.path, r.from) {
		key := identity{note.Hash, note.DropID, note.Date.Unix()}
		old[key] = append(old[key], note)
	}
	reusable := r.place.Kind == vault.ProjectLog && r.place == r.old.place
	for _, doc := range r.documents {
		key := identity{doc.Hash, doc.DropID, doc.Date.Unix()}
		same := old[key]
		if !reusable || len(same) == 0 {
			fresh = append(fresh, doc)
			continue
		}
		if same[0].Start != doc.Start {
			w.exec(`UPDATE note SET start = ? WHERE id = ?`, doc.Start, same[0].ID)
		}
		old[key] = same[1:]
	}
	for _, notes := range old {
		w.delete(notes)
	}
	return fresh
}

// remove forgets a file, and returns the notes that it held.
func (w *writer) remove(ctx context.Context, path string) []Note {
	w.files++
	notes := w.notesOf(ctx, path, 0)
	w.delete(notes)
	w.exec(`DELETE FROM link WHERE source = ?`, path)
	w.exec(`DELETE FROM file WHERE path = ?`, path)
	return notes
}

// notesOf reads what was last committed, which is enough since a batch
// touches each file once.
func (w *writer) notesOf(ctx context.Context, path string, from int) (notes []Note) {
	if w.err == nil {
		notes, w.err = selectAll(ctx, w.db, scanNote, `SELECT `+noteColumns+` FROM note WHERE path = ? AND start >= ? ORDER BY start`, path, from)
	}
	return notes
}

func (w *writer) insert(d document) {
	if d.words == nil {
		d.words = d.row(w.stemmer)
	}
	w.notes++
	id := w.exec(`INSERT INTO note VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		d.Path, d.Start, d.Kind, d.Folder, d.Project, d.Title, lines(d.Tags).String(), lines(d.Aliases).String(),
		d.Date.UnixMilli(), d.Modified.UnixMilli(), d.DropID, d.Hash, lines(d.Supersedes).String(), lines(d.SupersededBy).String())
	w.exec(`INSERT INTO body VALUES (?, ?)`, id, d.Body)
	w.exec(`INSERT INTO words (rowid, title, labels, body, marks) VALUES (?, ?, ?, ?, ?)`,
		id, d.words.title, d.words.labels, d.words.body, d.words.marks)
}

func (w *writer) delete(notes []Note) {
	for _, note := range notes {
		w.notes++
		w.exec(`DELETE FROM note WHERE id = ?`, note.ID)
		w.exec(`DELETE FROM body WHERE id = ?`, note.ID)
		w.exec(`DELETE FROM words WHERE rowid = ?`, note.ID)
	}
}

// flush commits what has been put and removed so far.
func (w *writer) flush() error {
	if w.files > 0 {
		w.exec(`UPDATE state SET generation = generation + ?, drift = drift + ?`, w.files, w.notes)
	}
	w.files, w.notes = 0, 0
	return w.commit()
}

// finish commits, after counting terms anew if a tenth of the notes have
// changed. The count's cost per change is thus the same at any size.
func (w *writer) finish(ctx context.Context) error {
	if err := w.flush(); err != nil {
		return err
	}
	due, err := selectAll(ctx, w.db, scanValue[bool], `SELECT 1 FROM state WHERE drift * 10 > notes OR NOT built`)
	if err != nil || len(due) == 0 {
		return err
	}
	w.exec(`DELETE FROM frequency`)
	w.exec(`INSERT INTO frequency SELECT term, doc FROM vocabulary WHERE doc > 1 AND term NOT LIKE '` + markPrefix + `%'`)
	w.exec(`UPDATE state SET built = 1, drift = 0, notes = (SELECT count(*) FROM note), length = (
		SELECT coalesce(avg(1 + length(body) - length(replace(body, ' ', ''))), 1) FROM words
		WHERE rowid IN (SELECT id FROM note ORDER BY hash LIMIT 1000))`)
	return w.commit()
}
