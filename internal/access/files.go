package access

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"penstock/internal/diag"
	"penstock/internal/disk"
	"penstock/internal/filelock"
	"penstock/internal/sqlite"
)

//go:embed migrations/*.sql
var migrations embed.FS

type hash = [sha256.Size]byte

// use gives work the database, while no other call in any process has it.
func (s *Store) use(ctx context.Context, work func(*sql.DB) error) (err error) {
	defer func() {
		if err != nil && diag.In(err) == nil {
			err = fmt.Errorf("the tokens in %s: %w", s.dir, err)
		}
	}()
	folder, err := filelock.Open(s.dir, filelock.Exclusive)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, folder.Close()) }()
	db, err := sqlite.Open(filepath.Join(s.dir, "tokens.db"), sqlite.Durable)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	if err := sqlite.Migrate(ctx, db, migrations); err != nil {
		return err
	}
	return work(db)
}

// change first lengthens the file `changes`, which sends every server to read again once the lock is free.
// The other way round, a crash between the two would leave a revoked token working.
func (s *Store) change(ctx context.Context, work func(*sql.Tx) error) error {
	if err := os.MkdirAll(s.dir, 0o777); err != nil {
		return err
	}
	return s.use(ctx, func(db *sql.DB) error {
		file, err := os.OpenFile(s.changes, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
		if err != nil {
			return err
		}
		_, err = file.WriteString("\n")
		// The folders above must outlast a power cut too.
		if err := errors.Join(err, file.Close(), disk.Sync(filepath.Dir(s.dir), filepath.Dir(filepath.Dir(s.dir)))); err != nil {
			return err
		}
		return sqlite.Transact(ctx, db, work)
	})
}

// edition tells one state of the tokens from another. It is zero before the first change.
type edition struct{ changes, modified int64 }

func (s *Store) edition() (edition, error) {
	info, err := os.Stat(s.changes)
	if errors.Is(err, fs.ErrNotExist) {
		return edition{}, nil
	} else if err != nil {
		return edition{}, err
	}
	return edition{info.Size(), info.ModTime().UnixNano()}, nil
}

// read calls each for every token, the oldest first.
func (s *Store) read(ctx context.Context, each func(hash, Token) error) (read edition, err error) {
	if _, err := os.Stat(s.dir); errors.Is(err, fs.ErrNotExist) {
		return edition{}, nil
	}
	err = s.use(ctx, func(db *sql.DB) (err error) {
		if read, err = s.edition(); err != nil {
			return err
		}
		return sqlite.QueryEach(ctx, db, func(rows *sql.Rows) error {
			var t Token
			var key, scope []byte
			var created, expires, revoked *int64
			if err := rows.Scan(&key, &t.Hint, &t.Name, &scope, &t.Rate, &created, &expires, &revoked); err != nil {
				return err
			}
			if err := json.Unmarshal(scope, &t.Scope); err != nil {
				return err
			}
			t.Created, t.Expires, t.Revoked = *timeOf(created), timeOf(expires), timeOf(revoked)
			return each(hash(key), t)
		}, "SELECT hash, hint, name, scope, rate, created, expires, revoked FROM tokens WHERE length(hash) = 32 ORDER BY rowid")
	})
	return read, err
}

func timeOf(seconds *int64) *time.Time {
	if seconds == nil {
		return nil
	}
	return new(time.Unix(*seconds, 0).UTC())
}

func insert(ctx context.Context, tx *sql.Tx, key hash, t Token) error {
	scope, err := json.Marshal(t.Scope)
	if err != nil {
		return err
	}
	var expires *int64
	if t.Expires != nil {
		expires = new(t.Expires.Unix())
	}
	_, err = tx.ExecContext(ctx, "INSERT INTO tokens (hash, hint, name, scope, rate, created, expires) VALUES (?, ?, ?, ?, ?, ?, ?)",
		key[:], t.Hint, t.Name, string(scope), t.Rate, t.Created.Unix(), expires)
	return err
}
