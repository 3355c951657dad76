package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pressly/goose/v3"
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
	db, err := openSQLite(path)
	if err != nil {
		return nil, err
	}
	if err := migrate(ctx, db); err != nil {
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

func migrate(ctx context.Context, db *sql.DB) error {
	scripts, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, db, scripts)
	if err != nil {
		return err
	}
	current, latest, err := provider.GetVersions(ctx)
	switch {
	case err != nil || current == latest:
		return err
	case current > latest:
		return fmt.Errorf("a newer Penstock wrote it (format %d; this one reads up to %d), so upgrade Penstock", current, latest)
	}
	_, err = provider.Up(ctx)
	return err
}

// LastGood returns, by node, the state that a run last saved in the environment.
func (h *History) LastGood(ctx context.Context, environment string) (map[string]string, error) {
	states := map[string]string{}
	return states, queryEach(ctx, h.db, func(rows *sql.Rows) error {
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
	return transact(ctx, h.db, func(tx *sql.Tx) error {
		return execEach(ctx, tx, `INSERT INTO last_good VALUES (?, ?, ?)
			ON CONFLICT DO UPDATE SET state = excluded.state WHERE state <> excluded.state`, rows)
	})
}
