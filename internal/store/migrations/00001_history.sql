-- +goose Up
CREATE TABLE runs (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    environment TEXT    NOT NULL,
    status      TEXT    NOT NULL,
    started     INTEGER NOT NULL, -- microseconds since 1970
    finished    INTEGER,
    user        TEXT    NOT NULL,
    trigger     TEXT    NOT NULL,
    command     TEXT    NOT NULL,
    revision    TEXT    NOT NULL,
    process     TEXT    NOT NULL  -- the scratch folder that the run's process keeps locked
) STRICT;

CREATE TABLE run_pipes (
    environment TEXT    NOT NULL,
    pipe        TEXT    NOT NULL COLLATE NOCASE,
    run         INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    PRIMARY KEY (environment, pipe, run)
) STRICT, WITHOUT ROWID;
CREATE INDEX run_pipes_by_run ON run_pipes (run);

CREATE TABLE events (
    id    INTEGER PRIMARY KEY,
    run   INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    event TEXT    NOT NULL
) STRICT;
CREATE INDEX events_by_run ON events (run);

CREATE TABLE last_good (
    environment TEXT NOT NULL,
    node        TEXT NOT NULL,
    state       TEXT NOT NULL,
    PRIMARY KEY (environment, node)
) STRICT, WITHOUT ROWID;
