package table

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"penstock/internal/diag"
	"penstock/internal/sqlite"
)

// Cause is what made a version.
type Cause string

// The causes. A pipe is Rebuilt from all of its input, or Updated from the new rows.
const (
	Events     Cause = "events"
	Appended   Cause = "append"
	Rebuilt    Cause = "rebuild"
	Updated    Cause = "update"
	Deleted    Cause = "delete"
	RolledBack Cause = "rollback"
	Cleaned    Cause = "clean-up"
)

// Version is a state that a table has had, and can be rolled back to.
type Version struct {
	Number int64     `json:"version"`
	At     time.Time `json:"at"`
	Cause  Cause     `json:"cause"`
	Note   string    `json:"note"`
	// Rows counts those stored, of which a key or a retention may hide some.
	Rows int64 `json:"rows"`

	strands map[int64]int64
}

func addVersion(ctx context.Context, tx *sql.Tx, table string, cause Cause, note string) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO versions VALUES (?1, coalesce((SELECT max(number) FROM versions WHERE tab = ?1), 0) + 1, ?2, ?3, ?4,
		(SELECT json_group_object(CAST(id AS TEXT), rows) FROM strands WHERE tab = ?1 AND live))`, table, time.Now().UnixMicro(), string(cause), note)
	return err
}

// Versions lists those that are kept, newest first.
func (s *Store) Versions(ctx context.Context, table string) ([]Version, error) {
	return versionsOf(ctx, s.readers, table)
}

func versionsOf(ctx context.Context, db sqlite.Querier, table string) ([]Version, error) {
	all := []Version{}
	err := sqlite.QueryEach(ctx, db, func(rows *sql.Rows) error {
		var v Version
		var at int64
		err := rows.Scan(&v.Number, &at, &v.Cause, &v.Note, decoded{&v.strands})
		for _, count := range v.strands {
			v.Rows += count
		}
		v.At = time.UnixMicro(at).UTC()
		all = append(all, v)
		return err
	}, "SELECT number, at, cause, note, strands FROM versions WHERE tab = ? ORDER BY number DESC", table)
	return all, err
}

// Names lists the tables that have been written, whether or not they are still defined.
func (s *Store) Names(ctx context.Context) (names []string, err error) {
	err = sqlite.QueryEach(ctx, s.readers, func(rows *sql.Rows) error {
		names = append(names, "")
		return rows.Scan(&names[len(names)-1])
	}, "SELECT DISTINCT tab FROM strands ORDER BY tab")
	return names, err
}

// Rollback gives the table the rows of an earlier version, as a new one. The pipes whose rows that changes
// are then out of date, and are listed.
func (s *Store) Rollback(ctx context.Context, table string, number int64) (outdated []string, err error) {
	end, err := s.Turn(ctx, table)
	if err != nil {
		return nil, err
	}
	defer end()
	err = s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		var wanted map[int64]int64
		err := tx.QueryRowContext(ctx, "SELECT strands FROM versions WHERE tab = ? AND number = ?", table, number).Scan(decoded{&wanted})
		if errors.Is(err, sql.ErrNoRows) {
			return diag.Usagef("table %q has no version %d", table, number).Hintf("`penstock table versions %s` lists those that are kept", table)
		} else if err != nil {
			return err
		}
		if outdated, err = restore(ctx, tx, table, wanted); err != nil {
			return err
		}
		return addVersion(ctx, tx, table, RolledBack, "back to version "+encode(number))
	})
	return outdated, err
}

func restore(ctx context.Context, tx *sql.Tx, table string, wanted map[int64]int64) (changed []string, err error) {
	live, err := liveStrands(ctx, tx, table)
	if err != nil {
		return nil, err
	}
	for _, st := range live {
		if rows, kept := wanted[st.id]; kept && rows == st.rows {
			delete(wanted, st.id)
		} else if changed = append(changed, st.writer); err == nil {
			err = retire(ctx, tx, table, st.writer)
		}
	}
	if err != nil {
		return nil, err
	}
	earlier, err := strandsWhere(ctx, tx, "id IN (SELECT CAST(key AS INTEGER) FROM json_each(?))", encode(wanted))
	for _, old := range earlier {
		if changed = append(changed, old.writer); err == nil {
			err = old.revive(ctx, tx, table, wanted[old.id])
		}
	}
	slices.Sort(changed)
	changed = slices.DeleteFunc(slices.Compact(changed), func(writer string) bool { return writer == "" })
	for _, writer := range changed {
		err = errors.Join(err, forget(ctx, tx, table, writer))
	}
	return changed, err
}

// revive makes a live strand of the first rows.
func (st *strand) revive(ctx context.Context, tx *sql.Tx, table string, rows int64) error {
	if err := st.loadParts(ctx, tx); err != nil {
		return err
	}
	revived, err := begin(ctx, tx, table, st.writer, st.columns)
	if err != nil {
		return err
	}
	revived.distinctKey, revived.distinctRows = st.distinctKey, min(st.distinctRows, rows)
	return revived.grow(ctx, tx, between(st.parts, 0, rows)...)
}

// Drop removes a table with all of its versions, for good.
func (s *Store) Drop(ctx context.Context, table string) error {
	end, err := s.Turn(ctx, table)
	if err != nil {
		return err
	}
	defer end()
	err = s.write(ctx, func(ctx context.Context, tx *sql.Tx) (err error) {
		for _, records := range []string{"strands", "versions", "writers", "receipts"} {
			if _, err := tx.ExecContext(ctx, "DELETE FROM "+records+" WHERE tab = ?", table); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return s.Sweep(ctx)
}
