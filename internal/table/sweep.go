package table

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"time"

	"penstock/internal/filelock"
	"penstock/internal/sqlite"
)

const (
	// Lifetime is how long versions and idempotency keys are kept at most.
	Lifetime = 7 * 24 * time.Hour
	// The newest versions are all kept, and so are those just before the last changes that someone may want to undo.
	newestVersions = 50
	undoable       = 20
	// Older versions may hold so many rows that the table no longer has, or else three times its size.
	spareRows = 5_000_000
)

// thinned lists the versions to drop. Beyond the newest, one stays for each minute of the last hour, and then for each hour.
func thinned(versions []Version, now time.Time) (dropped []int64) {
	if len(versions) == 0 {
		return nil
	}
	spare, undo, moments := max(spareRows, 3*versions[0].Rows), undoable, map[time.Time]bool{}
	held := map[int64]bool{}
	for id := range versions[0].strands {
		held[id] = true
	}
	for i := 1; i < len(versions); i++ {
		v, next, step := versions[i], versions[i-1], time.Minute
		if now.Sub(v.At) > time.Hour {
			step = time.Hour
		}
		beforeChange := next.Number == v.Number+1 && next.Cause != Events && next.Cause != Updated && undo > 0
		var rows int64
		for id, count := range v.strands {
			if !held[id] {
				rows += count
			}
		}
		// Both sides of a change stay, or the next thinning could not tell what it was.
		isChange := v.Cause != Events && v.Cause != Updated && undo > 0
		wanted := i < newestVersions || beforeChange || isChange || !moments[v.At.Truncate(step)]
		// A version ages from when it was replaced, and the last one is kept whatever its size.
		if !wanted || now.Sub(next.At) > Lifetime || (rows > spare && i > 1) {
			dropped = append(dropped, v.Number)
			continue
		}
		if spare, moments[v.At.Truncate(step)] = max(spare-rows, 0), true; beforeChange {
			undo--
		}
		for id := range v.strands {
			held[id] = true
		}
	}
	return dropped
}

func (s *Store) thin(ctx context.Context, table string) error {
	versions, err := s.Versions(ctx, table)
	dropped := thinned(versions, time.Now())
	if err != nil || len(dropped) == 0 {
		return err
	}
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, "DELETE FROM versions WHERE tab = ? AND number IN (SELECT value FROM json_each(?))", table, encode(dropped)); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `DELETE FROM strands WHERE tab = ?1 AND NOT live
			AND id NOT IN (SELECT CAST(key AS INTEGER) FROM versions, json_each(strands) WHERE tab = ?1)`, table)
		return err
	})
}

// Expire forgets old idempotency keys. It reads them all, so it is for calling now and then. Posts wait only for one small batch.
func (s *Store) Expire(ctx context.Context) error {
	const batch = 2000
	var old [][]any
	forget := func() error {
		defer func() { old = nil }()
		return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
			return sqlite.ExecEach(ctx, tx, "DELETE FROM receipts WHERE tab = ? AND key = ? AND at = ?", old)
		})
	}
	err := sqlite.QueryEach(ctx, s.readers, func(rows *sql.Rows) error {
		receipt := make([]any, 3)
		err := rows.Scan(&receipt[0], &receipt[1], &receipt[2])
		if old = append(old, receipt); err != nil || len(old) < batch {
			return err
		}
		return forget()
	}, "SELECT tab, key, at FROM receipts WHERE at < ?", time.Now().Add(-Lifetime).UnixMicro())
	if err != nil || len(old) == 0 {
		return err
	}
	return forget()
}

// Sweep removes the files that no version needs and no process holds, such as those left by a crash.
func (s *Store) Sweep(ctx context.Context) error {
	entries, err := os.ReadDir(s.segments())
	if err != nil {
		return err
	}
	needed, err := s.needed(ctx)
	if err != nil {
		return err
	}
	locked := map[string]*os.File{}
	for _, entry := range entries {
		const maxAtOnce = 500
		if name := entry.Name(); !needed[name] && len(locked) < maxAtOnce {
			if file, err := filelock.OpenLinked(filepath.Join(s.segments(), name), filelock.Exclusive|filelock.NoWait); err == nil {
				locked[name] = file
			}
		}
	}
	// A file's maker commits before it lets go, so what is needed now is final.
	if len(locked) > 0 {
		needed, err = s.needed(ctx)
	}
	for name, file := range locked {
		if err == nil && !needed[name] {
			err = os.RemoveAll(file.Name())
		}
		err = errors.Join(err, file.Close())
	}
	return err
}

func (s *Store) needed(ctx context.Context) (map[string]bool, error) {
	files := map[string]bool{}
	return files, sqlite.QueryEach(ctx, s.readers, func(rows *sql.Rows) error {
		var name string
		err := rows.Scan(&name)
		files[name] = true
		return err
	}, "SELECT file FROM parts UNION SELECT value FROM writers, json_each(files) WHERE value IS NOT NULL")
}
