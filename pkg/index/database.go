package index

import (
	"context"
	"database/sql"
	_ "embed" // for the schema
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"

	"github.com/vaultd/vaultd/pkg/cachedb"
)

//go:embed schema.sql
var schema string

// formatVersion changes with the schema and with how text becomes terms. An
// index of another version is rebuilt.
const formatVersion = 4

// damageMark, appended to the database's name, is a file by which a reader
// tells the writer that it met damage.
const damageMark = "-damaged"

var (
	errGone    = errors.New("the index was deleted, replaced or found damaged")
	errVersion = errors.New("the index has another format")
)

func isDamage(err error) bool {
	return errors.Is(err, errGone) || errors.Is(err, errVersion) || cachedb.IsDamage(err)
}

// database is one open index file.
type database struct {
	*sql.DB
	path       string
	identity   os.FileInfo
	closed     atomic.Bool
	statements sync.Map // query text to *sql.Stmt
}

func createDatabase(path string) (*database, error) {
	if err := os.RemoveAll(path + damageMark); err != nil {
		return nil, err
	}
	if err := cachedb.Create(path, fmt.Sprintf("%s PRAGMA user_version = %d;", schema, formatVersion)); err != nil {
		return nil, err
	}
	return openDatabase(path, true)
}

func openDatabase(path string, writable bool) (*database, error) {
	identity, err := cachedb.Identify(path)
	if err != nil {
		return nil, err
	}
	db := &database{DB: cachedb.Open(path, writable), path: path, identity: identity}
	if err := db.validate(writable); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func (db *database) validate(writable bool) error {
	if err := db.check(); err != nil {
		return err
	}
	var version int
	if err := db.QueryRow(`PRAGMA user_version`).Scan(&version); err != nil {
		return err
	}
	switch version {
	case 0: // the writer is creating it
		return errGone
	case formatVersion:
	default:
		return errVersion
	}
	var built bool
	if err := db.QueryRow(`SELECT built FROM state`).Scan(&built); err != nil {
		return err
	}
	if !built && !writable {
		return errGone
	}
	return nil
}

// check fails unless the open file is still the index. SQLite itself would
// carry on with a deleted one.
func (db *database) check() error {
	if current, err := os.Stat(db.path); err != nil || db.closed.Load() || !os.SameFile(current, db.identity) {
		return errGone
	}
	if _, err := os.Stat(db.path + damageMark); err == nil {
		return errGone
	}
	return nil
}

func (db *database) Close() error {
	db.closed.Store(true)
	return db.DB.Close()
}

// prepared compiles each query once, which costs more than most take to run.
func (db *database) prepared(query string) (*sql.Stmt, error) {
	if statement, ok := db.statements.Load(query); ok {
		return statement.(*sql.Stmt), nil
	}
	statement, err := db.Prepare(query)
	if err == nil {
		db.statements.Store(query, statement)
	}
	return statement, err
}

// scanner turns the current row into a value.
type scanner[T any] func(*sql.Rows) (T, error)

func scanValue[T any](rows *sql.Rows) (value T, err error) {
	err = rows.Scan(&value)
	return value, err
}

// selectAll returns every row of a query.
func selectAll[T any](ctx context.Context, db *database, scan scanner[T], query string, args ...any) ([]T, error) {
	statement, err := db.prepared(query)
	if err != nil {
		return nil, err
	}
	rows, err := statement.QueryContext(ctx, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		value, err := scan(rows)
		if err != nil {
			return nil, err
		}
		all = append(all, value)
	}
	return all, rows.Err()
}

// collect is selectAll for callers that hold no lock.
func collect[T any](ctx context.Context, ix *Index, scan scanner[T], query string, args ...any) (all []T, err error) {
	err = ix.read(ctx, func(db *database) error {
		all, err = selectAll(ctx, db, scan, query, args...)
		return err
	})
	return all, err
}

// first returns a query's first row, or the zero value if it has none.
func first[T any](ctx context.Context, ix *Index, scan scanner[T], query string, args ...any) (value T, err error) {
	all, err := collect(ctx, ix, scan, query, args...)
	if len(all) > 0 {
		value = all[0]
	}
	return value, err
}

// batch is a write transaction. Its first error sticks, and commit reports it.
type batch struct {
	db         *database
	tx         *sql.Tx
	statements map[string]*sql.Stmt
	err        error
}

// exec runs a statement, and returns the id of the row that it inserted.
func (b *batch) exec(query string, args ...any) (id int64) {
	if b.tx == nil && b.err == nil {
		b.tx, b.err = b.db.Begin()
		b.statements = map[string]*sql.Stmt{}
	}
	if b.err == nil && b.statements[query] == nil {
		var statement *sql.Stmt
		if statement, b.err = b.db.prepared(query); b.err == nil {
			b.statements[query] = b.tx.Stmt(statement)
		}
	}
	if b.err != nil {
		return 0
	}
	var result sql.Result
	if result, b.err = b.statements[query].Exec(args...); b.err == nil {
		id, b.err = result.LastInsertId()
	}
	return id
}

// commit ends the transaction, if any began. The next exec begins another.
func (b *batch) commit() error {
	switch {
	case b.tx == nil:
	case b.err != nil:
		_ = b.tx.Rollback() // SQLite may have done so already
	default:
		b.err = b.tx.Commit()
	}
	b.tx = nil
	return b.err
}
