-- Every file of the vault. Of a private note, only names are kept: its path,
-- its aliases and the targets of its links.
CREATE TABLE file (
    path    TEXT PRIMARY KEY,
    name    TEXT NOT NULL,    -- as links compare it
    kind    INTEGER NOT NULL, -- with the next two, what the config made of the path
    folder  TEXT NOT NULL,
    project TEXT NOT NULL,
    stamp   INTEGER NOT NULL, -- of size and times
    size    INTEGER NOT NULL,
    hash    TEXT NOT NULL,
    aliases TEXT NOT NULL,
    secret  INTEGER NOT NULL,
    problem TEXT NOT NULL     -- why it could not be read
) WITHOUT ROWID;
CREATE INDEX file_name ON file (name);

CREATE TABLE link (
    source   TEXT NOT NULL,
    start    INTEGER NOT NULL,
    target   TEXT NOT NULL,
    property TEXT NOT NULL,
    PRIMARY KEY (source, start)
) WITHOUT ROWID;

-- What can be found: a whole note, or one entry of a log.
CREATE TABLE note (
    id            INTEGER PRIMARY KEY,
    path          TEXT NOT NULL,
    start         INTEGER NOT NULL, -- of an entry, in its log
    kind          INTEGER NOT NULL,
    folder        TEXT NOT NULL,
    project       TEXT NOT NULL,
    title         TEXT NOT NULL,
    tags          TEXT NOT NULL,
    aliases       TEXT NOT NULL,
    date          INTEGER NOT NULL,
    modified      INTEGER NOT NULL,
    drop_id       TEXT NOT NULL,
    hash          TEXT NOT NULL,
    supersedes    TEXT NOT NULL,
    superseded_by TEXT NOT NULL
);
CREATE INDEX note_path ON note (path, start);
CREATE INDEX note_hash ON note (hash);
CREATE INDEX note_drop ON note (drop_id) WHERE drop_id <> '';

-- Apart from note, so that filters read narrow rows.
CREATE TABLE body (id INTEGER PRIMARY KEY, text TEXT NOT NULL);

-- Terms arrive split and stemmed, so the tokenizer only cuts at spaces.
CREATE VIRTUAL TABLE words USING fts5 (
    title, labels, body, marks,
    tokenize = "ascii tokenchars '-._+#~'"
);
CREATE VIRTUAL TABLE vocabulary USING fts5vocab (words, row);

-- A snapshot of vocabulary, whose counts cost a scan each. Terms that were in
-- a single note are left out.
CREATE TABLE frequency (term TEXT PRIMARY KEY, notes INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE state (
    generation INTEGER NOT NULL,
    built      INTEGER NOT NULL, -- whether a first Sync has finished
    notes      INTEGER NOT NULL, -- at the snapshot
    length     REAL NOT NULL,    -- mean terms per note, at the snapshot
    drift      INTEGER NOT NULL  -- notes added or removed since
);
-- Starting from the clock keeps a rebuilt index from repeating a generation.
INSERT INTO state VALUES (CAST(unixepoch('subsec') * 1000000 AS INTEGER), 0, 0, 0, 0);
