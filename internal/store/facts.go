package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"penstock/internal/sqlite"
)

// Facts outlive results because they are tiny, and keep a node Valid that can be derived again.
const factLifetime = 30 * 24 * time.Hour

// Facts are small things that were costly to learn, such as a file's types or a test's verdict.
// Losing one only means learning it again.
type Facts struct {
	db  *sql.DB
	get *sql.Stmt

	mu      sync.Mutex
	pending map[string][]byte
	failure error
}

func openFacts(ctx context.Context, dir string) (*Facts, error) {
	// A cache is never migrated: a new layout takes a new file name.
	db, err := sqlite.Open(filepath.Join(dir, "facts-1.db"), sqlite.Lazy)
	if err != nil {
		return nil, err
	}
	f := &Facts{db: db, pending: map[string][]byte{}}
	_, err = db.ExecContext(ctx, `
		CREATE TABLE IF NOT EXISTS facts (key TEXT PRIMARY KEY, value BLOB NOT NULL, used INTEGER NOT NULL) STRICT;
		CREATE INDEX IF NOT EXISTS facts_by_use ON facts (used)`)
	if err == nil {
		f.get, err = db.PrepareContext(ctx, "SELECT value, used FROM facts WHERE key = ?")
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return f, nil
}

// Get decodes a fact into a pointer, and reports whether it is known. If the database fails, the
// fact counts as unknown and the next Flush returns the error.
func (f *Facts) Get(key string, into any) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	encoded, ok := f.pending[key]
	if !ok {
		var used int64
		if err := f.get.QueryRowContext(context.Background(), key).Scan(&encoded, &used); err != nil {
			if !errors.Is(err, sql.ErrNoRows) {
				f.failure = err
			}
			return false
		}
		if time.Since(time.Unix(used, 0)) > 24*time.Hour {
			f.pending[key] = encoded
		}
	}
	return json.Unmarshal(encoded, into) == nil
}

// Put records a fact. Other processes see it after Flush.
func (f *Facts) Put(key string, fact any) {
	encoded, err := json.Marshal(fact)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.pending[key], f.failure = encoded, errors.Join(f.failure, err)
}

// Forget drops the new facts, other than what was learnt of files.
func (f *Facts) Forget() {
	f.mu.Lock()
	defer f.mu.Unlock()
	maps.DeleteFunc(f.pending, func(key string, _ []byte) bool {
		return !strings.HasPrefix(key, "readings:") && !strings.HasPrefix(key, "download:")
	})
}

// Flush writes new facts in one transaction, and forgets old ones. It is not cancelled, since the
// facts describe work that has been done.
func (f *Facts) Flush() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	failure := f.failure
	if f.failure = nil; failure != nil || len(f.pending) == 0 {
		return failure
	}
	var rows [][]any
	for key, encoded := range f.pending {
		rows = append(rows, []any{key, encoded, time.Now().Unix()})
	}
	clear(f.pending)
	ctx := context.Background()
	return sqlite.Transact(ctx, f.db, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, "DELETE FROM facts WHERE used < ?", time.Now().Add(-factLifetime).Unix()); err != nil {
			return err
		}
		return sqlite.ExecEach(ctx, tx, "REPLACE INTO facts VALUES (?, ?, ?)", rows)
	})
}

func (f *Facts) close() error {
	return errors.Join(f.Flush(), f.get.Close(), f.db.Close())
}
