package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"path/filepath"

	"penstock/internal/sqlite"
)

//go:embed migrations/*.sql
var migrations embed.FS

func openHistory(ctx context.Context, s *Store) (*History, error) {
	db, err := sqlite.Open(filepath.Join(s.dir, "catalogue.db"), sqlite.Lazy)
	if err != nil {
		return nil, err
	}
	if err := sqlite.Migrate(ctx, db, migrations); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &History{db: db, store: s}, nil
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
