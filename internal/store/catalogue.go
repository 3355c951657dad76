package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"penstock/internal/sqlite"
)

//go:embed migrations/*.sql
var migrations embed.FS

func openHistory(ctx context.Context, s *Store) (*History, error) {
	path := filepath.Join(s.dir, "catalogue.db")
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if err := ignoreInGit(s.dir); err != nil {
			return nil, err
		}
	}
	db, err := sqlite.Open(path, sqlite.Lazy)
	if err != nil {
		return nil, err
	}
	if err := sqlite.Migrate(ctx, db, migrations); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &History{db: db, store: s}, nil
}

// ignoreInGit keeps a new state folder out of git, unless the folder has other uses.
func ignoreInGit(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil || len(entries) > 1 {
		return err
	}
	return os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*\n"), 0o666)
}

// LastGood returns, by node, the state that a run last saved in the environment.
func (h *History) LastGood(ctx context.Context, environment string) (map[string]string, error) {
	states := map[string]string{}
	return states, sqlite.QueryEach(ctx, h.db, func(rows *sql.Rows) error {
		var node, state string
		err := rows.Scan(&node, &state)
		states[node] = state
		return err
	}, "SELECT node, state FROM last_good WHERE environment = ?", environment)
}

// SaveLastGood replaces the states of these nodes.
func (h *History) SaveLastGood(ctx context.Context, environment string, states map[string]string) error {
	var rows [][]any
	for node, state := range states {
		rows = append(rows, []any{environment, node, state})
	}
	return sqlite.Transact(ctx, h.db, func(tx *sql.Tx) error {
		return sqlite.ExecEach(ctx, tx, `INSERT INTO last_good VALUES (?, ?, ?)
			ON CONFLICT DO UPDATE SET state = excluded.state WHERE state <> excluded.state`, rows)
	})
}
