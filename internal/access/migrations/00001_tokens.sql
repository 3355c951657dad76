-- +goose Up
CREATE TABLE tokens (
  hash BLOB PRIMARY KEY, -- SHA-256 of the secret
  hint TEXT NOT NULL,
  name TEXT NOT NULL COLLATE NOCASE,
  scope TEXT NOT NULL, -- JSON
  rate TEXT NOT NULL,
  created INTEGER NOT NULL, -- Unix seconds, like the next two
  expires INTEGER,
  revoked INTEGER
) STRICT;
