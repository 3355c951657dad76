-- +goose Up
-- A strand is one writer's rows in a table. It only grows; any other change makes a new one.
CREATE TABLE strands (
    id           INTEGER PRIMARY KEY, -- random, so that it names these rows in any cache
    tab          TEXT    NOT NULL COLLATE NOCASE,
    writer       TEXT    NOT NULL COLLATE NOCASE, -- a pipe, or '' for events and appends
    live         INTEGER NOT NULL,
    rows         INTEGER NOT NULL,
    columns      TEXT    NOT NULL, -- all that its parts hold
    -- The first distinct_rows have no distinct_key twice.
    distinct_key  TEXT    NOT NULL DEFAULT '',
    distinct_rows INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE UNIQUE INDEX live_strands ON strands (tab, writer) WHERE live;

-- A part is a run of a strand's rows, in a segment's file or as NDJSON.
CREATE TABLE parts (
    strand  INTEGER NOT NULL REFERENCES strands (id) ON DELETE CASCADE,
    start   INTEGER NOT NULL,
    rows    INTEGER NOT NULL,
    skip    INTEGER NOT NULL, -- the rows of the file or the payload before its own
    size    INTEGER NOT NULL, -- all the rows there
    columns TEXT    NOT NULL,
    file    TEXT    NOT NULL,
    payload BLOB,
    PRIMARY KEY (strand, start)
) STRICT;

CREATE TABLE versions (
    tab     TEXT    NOT NULL COLLATE NOCASE,
    number  INTEGER NOT NULL,
    at      INTEGER NOT NULL, -- microseconds since 1970
    cause   TEXT    NOT NULL,
    note    TEXT    NOT NULL,
    strands TEXT    NOT NULL, -- the rows of each, by id
    PRIMARY KEY (tab, number)
) STRICT, WITHOUT ROWID;

CREATE TABLE writers (
    tab     TEXT    NOT NULL COLLATE NOCASE,
    writer  TEXT    NOT NULL COLLATE NOCASE,
    at      INTEGER NOT NULL DEFAULT 0,
    note    TEXT    NOT NULL DEFAULT '',
    failure TEXT    NOT NULL DEFAULT '',
    record  TEXT    NOT NULL DEFAULT '',   -- what its rows were made from
    files   TEXT    NOT NULL DEFAULT '{}', -- the segments that hold its running totals, by name
    PRIMARY KEY (tab, writer)
) STRICT;

CREATE TABLE receipts (
    tab         TEXT    NOT NULL COLLATE NOCASE,
    key         TEXT    NOT NULL,
    digest      TEXT    NOT NULL,
    at          INTEGER NOT NULL,
    accepted    INTEGER NOT NULL,
    quarantined INTEGER NOT NULL,
    PRIMARY KEY (tab, key)
) STRICT, WITHOUT ROWID;
