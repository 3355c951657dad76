// Package sqlite opens and migrates the databases of the state folder, which several processes share.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"

	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // registers the driver
)

// Sync says whether a commit waits for the disk.
type Sync string

// Either way a crash leaves the database whole, but a power cut can undo the last Lazy commits.
const (
	Lazy    Sync = "NORMAL"
	Durable Sync = "FULL"
)

// Open opens one connection to a database whose writers queue up instead of failing.
func Open(path string, sync Sync) (*sql.DB, error) {
	location := url.URL{Scheme: "file", Path: path, RawQuery: url.Values{
		"_pragma": {"busy_timeout(600000)", "journal_mode(WAL)", "synchronous(" + string(sync) + ")", "foreign_keys(ON)"},
		"_txlock": {"immediate"},
	}.Encode()}
	db, err := sql.Open("sqlite", location.String())
	if err == nil {
		db.SetMaxOpenConns(1)
	}
	return db, err
}

// Migrate applies the scripts in the folder "migrations". No other process may be doing the same.
func Migrate(ctx context.Context, db *sql.DB, files fs.FS) error {
	scripts, err := fs.Sub(files, "migrations")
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

// Transact commits work, or else undoes it.
func Transact(ctx context.Context, db *sql.DB, work func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		return errors.Join(err, tx.Rollback())
	}
	return tx.Commit()
}

// ExecEach runs one statement once for each set of arguments.
func ExecEach(ctx context.Context, tx *sql.Tx, query string, rows [][]any) (err error) {
	if len(rows) == 0 {
		return nil
	}
	statement, err := tx.PrepareContext(ctx, query)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, statement.Close()) }()
	for _, args := range rows {
		if _, err := statement.ExecContext(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}

// Querier is a database or a transaction.
type Querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// QueryEach calls scan for each row.
func QueryEach(ctx context.Context, db Querier, scan func(*sql.Rows) error, query string, args ...any) (err error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}
