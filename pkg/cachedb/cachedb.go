// Package cachedb opens SQLite files as caches: written by one process, read
// by many, and given up rather than repaired.
package cachedb

import (
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/vaultd/vaultd/pkg/durable"
)

// Create replaces whatever is at path with a private database that has schema.
func Create(path, schema string) error {
	if err := durable.MkdirAll(durable.OS, filepath.Dir(path), durable.PrivateDir); err != nil {
		return err
	}
	for _, suffix := range []string{"", "-wal", "-shm"} {
		if err := durable.Discard(durable.OS, path+suffix); err != nil {
			return err
		}
	}
	// SQLite gives its side files the permissions of this one.
	if err := durable.WriteCache(durable.OS, path, nil); err != nil {
		return err
	}
	db := Open(path, true)
	_, err := db.Exec("PRAGMA journal_mode = WAL; BEGIN;" + schema + "COMMIT;")
	return errors.Join(err, db.Close())
}

// Open returns a handle on an existing database. Errors come with its first use.
func Open(path string, writable bool) *sql.DB {
	options := url.Values{
		"mode":    {"rw"}, // even to read: the last process to leave tidies the log
		"_txlock": {"immediate"},
		"_pragma": {"busy_timeout(10000)", "synchronous(normal)", "secure_delete(fast)", "journal_size_limit(8000000)"},
	}
	if !writable {
		options.Add("_pragma", "query_only(true)")
	}
	name := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options.Encode()}
	db, _ := sql.Open("sqlite", name.String()) // fails only for an unknown driver
	return db
}

// Identify describes the file at path for os.SameFile. Unlike os.Stat on
// Windows, it fixes the identity now rather than at the first comparison.
func Identify(path string) (os.FileInfo, error) {
	info, err := os.Stat(path)
	if err == nil {
		os.SameFile(info, info)
	}
	return info, err
}

// IsDamage reports whether err says that a database's content is unsound.
func IsDamage(err error) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return false
	}
	const primaryCode = 0xFF
	switch failure.Code() & primaryCode {
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CANTOPEN:
		return true
	case sqlite3.SQLITE_ERROR:
		return strings.Contains(failure.Error(), "no such table") || strings.Contains(failure.Error(), "fts5 file format")
	}
	return failure.Code() == sqlite3.SQLITE_IOERR_SHORT_READ
}
