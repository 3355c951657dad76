// Package table keeps users' own rows. A table is some strands, one for each writer, and a strand is
// a sequence of rows that only grows. So a position in it says what is new, and a version is a length
// for each strand. Any number of processes may use one store at the same time.
package table

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"penstock/internal/digest"
	"penstock/internal/disk"
	"penstock/internal/filelock"
	"penstock/internal/sqlite"
)

//go:embed migrations/*.sql
var migrations embed.FS

// Store is one environment's tables.
type Store struct {
	dir string
	// Readers have connections of their own, so that none waits for a commit to reach the disk.
	db, readers *sql.DB
	stamps      stamps

	mu        sync.Mutex
	committed chan struct{}
}

// Folder is where all environments' tables lie. An engine that reads or writes them must be allowed there.
func Folder(state string) string { return filepath.Join(state, "tables") }

// Open creates the store if need be.
func Open(ctx context.Context, state, environment string) (opened *Store, err error) {
	s := &Store{dir: filepath.Join(Folder(state), disk.FolderName(environment))}
	defer func() {
		if err != nil {
			opened, err = nil, errors.Join(fmt.Errorf("opening the tables in %s: %w", s.dir, err), s.Close())
		}
	}()
	if err := errors.Join(os.MkdirAll(s.segments(), 0o777), os.MkdirAll(filepath.Join(s.dir, "turns"), 0o777)); err != nil {
		return nil, err
	}
	folder, err := filelock.Open(s.dir, filelock.Exclusive)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, folder.Close()) }()
	path := filepath.Join(s.dir, "tables.db")
	if _, missing := os.Stat(path); missing != nil {
		// The folders above must outlast a power cut too.
		if err := disk.Sync(Folder(state), state, filepath.Dir(state)); err != nil {
			return nil, err
		}
	}
	for _, db := range []**sql.DB{&s.db, &s.readers, &s.stamps.db} {
		if *db, err = sqlite.Open(path, sqlite.Durable); err != nil {
			return nil, err
		}
	}
	const readers = 4
	s.readers.SetMaxOpenConns(readers)
	s.readers.SetMaxIdleConns(readers)
	return s, sqlite.Migrate(ctx, s.db, migrations)
}

// Close ends the use of the store.
func (s *Store) Close() (err error) {
	for _, db := range []*sql.DB{s.stamps.db, s.readers, s.db} {
		if db != nil {
			err = errors.Join(err, db.Close())
		}
	}
	return err
}

func (s *Store) segments() string { return filepath.Join(s.dir, "segments") }

// read gives work one consistent view.
func (s *Store) read(ctx context.Context, work func(*sql.Tx) error) error {
	tx, err := s.readers.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it wrote nothing
	return work(tx)
}

// write is not cancelled, since a caller that gave up could not tell whether it had happened.
func (s *Store) write(ctx context.Context, work func(context.Context, *sql.Tx) error) error {
	ctx = context.WithoutCancel(ctx)
	err := sqlite.Transact(ctx, s.db, func(tx *sql.Tx) error { return work(ctx, tx) })
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.committed != nil {
		close(s.committed)
		s.committed = nil
	}
	return err
}

// Committed is closed at the next commit through this very Store.
func (s *Store) Committed() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.committed == nil {
		s.committed = make(chan struct{})
	}
	return s.committed
}

// Turn waits until no other call, in any process, is replacing rows of the table. Appends never wait for it.
func (s *Store) Turn(ctx context.Context, table string) (end func(), err error) {
	for {
		if end, err = s.tryTurn(table); !errors.Is(err, filelock.ErrBusy) {
			return end, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(10 * time.Millisecond):
		}
	}
}

func (s *Store) tryTurn(name string) (end func(), err error) {
	file, err := os.OpenFile(filepath.Join(s.dir, "turns", digest.Of(strings.ToLower(name))), os.O_RDONLY|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	if err := filelock.Take(file, filelock.Exclusive|filelock.NoWait); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return func() { _ = file.Close() }, nil // it was opened only to be locked
}
