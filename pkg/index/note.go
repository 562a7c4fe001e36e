package index

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"strings"
	"time"

	"github.com/vaultd/vaultd/pkg/vault"
)

// ErrNotFound means that the index holds no such note: it does not exist, is
// private, or is a log.
var ErrNotFound = errors.New("not a lesson or a project note that could be indexed")

// Note is a lesson, a project note, or one entry of a project log.
type Note struct {
	// ID holds only until the note changes.
	ID   int64
	Path string
	// Start is the offset of an entry in its log.
	Start   int
	Kind    vault.Kind
	Folder  string
	Project string
	Title   string
	// Body is what a drop would have had: no frontmatter, title line or list of
	// related notes. Secrets are redacted and lines end in "\n".
	Body    string
	Tags    []string
	Aliases []string
	// Date is the day that the note states, or else that of Modified.
	Date     time.Time
	Modified time.Time
	// DropID is empty unless vaultd filed the note.
	DropID string
	// Hash is Hash(Title, Body).
	Hash string
	// Supersedes and SupersededBy are link targets, as written.
	Supersedes   []string
	SupersededBy []string
}

// Hash identifies a text, whether a drop's or a note's.
func Hash(subject, body string) string {
	return vault.Hash([]byte(strings.TrimSpace(subject) + "\n" + strings.TrimSpace(body)))
}

// Note returns the lesson or project note at path, or ErrNotFound.
func (ix *Index) Note(ctx context.Context, path string) (Note, error) {
	note, err := first(ctx, ix, scanNoteAndBody, selectNotes+`WHERE path = ? AND kind <> ?`, path, vault.ProjectLog)
	if err == nil && note.Path == "" {
		err = fmt.Errorf("%s: %w", path, ErrNotFound)
	}
	return note, err
}

// Notes yields every lesson.
func (ix *Index) Notes(ctx context.Context) iter.Seq2[Note, error] {
	return ix.pages(ctx, `kind = ?`)
}

// Entries yields every project note and every entry of a project log.
func (ix *Index) Entries(ctx context.Context) iter.Seq2[Note, error] {
	return ix.pages(ctx, `kind <> ?`)
}

// pages reads a few notes at a time, so that no lock is held while the caller works.
func (ix *Index) pages(ctx context.Context, kindIsLesson string) iter.Seq2[Note, error] {
	query := selectNotes + `WHERE id > ? AND ` + kindIsLesson + ` ORDER BY id LIMIT 200`
	return func(yield func(Note, error) bool) {
		for after := int64(0); ; {
			page, err := collect(ctx, ix, scanNoteAndBody, query, after, vault.Lesson)
			if err != nil {
				yield(Note{}, err)
			}
			if len(page) == 0 {
				return
			}
			for _, note := range page {
				if !yield(note, nil) {
					return
				}
				after = note.ID
			}
		}
	}
}

// List returns every lesson, project note and log entry, without its Body.
func (ix *Index) List(ctx context.Context) ([]Note, error) {
	return collect(ctx, ix, scanNote, `SELECT `+noteColumns+` FROM note ORDER BY id`)
}

// WithIDs returns those of the notes that still exist, in the order of ids.
func (ix *Index) WithIDs(ctx context.Context, ids []int64) ([]Note, error) {
	return collect(ctx, ix, scanNoteAndBody, selectNotes+`
		JOIN (SELECT key, value FROM json_each(?)) ON id = value ORDER BY key`, jsonList(ids))
}

// PathOfDrop returns the note or log that holds a drop now, or "".
func (ix *Index) PathOfDrop(ctx context.Context, id string) (string, error) {
	return first(ctx, ix, scanValue[string], `SELECT path FROM note WHERE drop_id = ? AND drop_id <> '' ORDER BY id LIMIT 1`, id)
}

const (
	noteColumns = `note.id, path, start, kind, folder, project, note.title, tags, aliases, date, modified, drop_id, hash, supersedes, superseded_by`
	selectNotes = `SELECT ` + noteColumns + `, body.text FROM note JOIN body USING (id) `
)

// columns returns where to scan noteColumns.
func (n *Note) columns() []any {
	return []any{
		&n.ID, &n.Path, &n.Start, &n.Kind, &n.Folder, &n.Project, &n.Title, (*lines)(&n.Tags), (*lines)(&n.Aliases),
		(*instant)(&n.Date), (*instant)(&n.Modified), &n.DropID, &n.Hash, (*lines)(&n.Supersedes), (*lines)(&n.SupersededBy),
	}
}

func scanNote(rows *sql.Rows) (note Note, err error) {
	err = rows.Scan(note.columns()...)
	return note, err
}

func scanNoteAndBody(rows *sql.Rows) (note Note, err error) {
	err = rows.Scan(append(note.columns(), &note.Body)...)
	return note, err
}

// lines is a list stored with one item on each line.
type lines []string

func (l lines) String() string { return strings.Join(l, "\n") }

func (l *lines) Scan(value any) error {
	if text, _ := value.(string); text != "" {
		*l = strings.Split(text, "\n")
	}
	return nil
}

// instant is a time stored as Unix milliseconds.
type instant time.Time

func (t *instant) Scan(value any) error {
	milliseconds, _ := value.(int64)
	*t = instant(time.UnixMilli(milliseconds).UTC())
	return nil
}

// jsonList passes a list of any length as one parameter, for json_each.
func jsonList[T string | int64](items []T) string {
	encoded, _ := json.Marshal(append([]T{}, items...)) // strings and integers always encode
	return string(encoded)
}
