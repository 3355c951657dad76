package table

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"penstock/internal/tabular"
)

// Writer is how a pipe's rows in a table stand.
type Writer struct {
	Pipe string `json:"pipe"`
	// At and Note tell of its last update, and Failure of a try since then.
	At      time.Time `json:"at,omitzero"`
	Note    string    `json:"note,omitempty"`
	Failure string    `json:"failure,omitempty"`
	// Record is what it last committed about its input, and is empty if its rows must be rebuilt.
	Record string `json:"-"`
	// Totals names the segments that it committed with that.
	Totals map[string]string `json:"-"`
}

// Writer looks a pipe up. One that has never written has only its name.
func (s *Store) Writer(ctx context.Context, table, pipe string) (Writer, error) {
	w := Writer{Pipe: pipe}
	var at int64
	err := s.readers.QueryRowContext(ctx, "SELECT at, note, failure, record, files FROM writers WHERE tab = ? AND writer = ?", table, pipe).
		Scan(&at, &w.Note, &w.Failure, &w.Record, decoded{&w.Totals})
	if at > 0 {
		w.At = time.UnixMicro(at).UTC()
	}
	if errors.Is(err, sql.ErrNoRows) {
		err = nil
	}
	return w, err
}

// Update is a change of one pipe's rows.
type Update struct {
	Spec Spec
	// Writer has no At or Failure. Its Totals must not have been released yet.
	Writer
	Cause Cause
	// Rows is nil if there are none to add. They take the place of the earlier ones if Replace is set.
	Rows    *Segment
	Columns []tabular.Column
	Replace bool
	// Retired are pipes that no longer write to the table. Their rows go in the same step, as after a rename.
	Retired []string
}

// Commit makes an update visible all at once. The caller must have the table's Turn.
func (s *Store) Commit(ctx context.Context, u Update) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		for _, pipe := range u.Retired {
			if err := errors.Join(retire(ctx, tx, u.Spec.Name, pipe), forget(ctx, tx, u.Spec.Name, pipe)); err != nil {
				return err
			}
		}
		if u.Replace || (u.Rows != nil && u.Rows.Rows > 0) || len(u.Retired) > 0 {
			if err := errors.Join(u.store(ctx, tx), addVersion(ctx, tx, u.Spec.Name, u.Cause, u.Pipe+": "+u.Note)); err != nil {
				return err
			}
		}
		_, err := tx.ExecContext(ctx, "REPLACE INTO writers VALUES (?, ?, ?, ?, '', ?, ?)", u.Spec.Name, u.Pipe, time.Now().UnixMicro(), u.Note, u.Record, encode(u.Totals))
		return err
	})
}

func (u Update) store(ctx context.Context, tx *sql.Tx) error {
	all, err := liveStrands(ctx, tx, u.Spec.Name)
	st := strandOf(all, u.Pipe)
	if err == nil && (u.Replace || st == nil) {
		st, err = begin(ctx, tx, u.Spec.Name, u.Pipe, u.Columns)
	}
	if err != nil || u.Rows == nil {
		return err
	}
	return st.grow(ctx, tx, u.Rows.part(u.Columns))
}

// Fail records why a pipe's rows could not be brought up to date or, with no text, that they are.
func (s *Store) Fail(ctx context.Context, table, pipe, failure string) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, "INSERT INTO writers (tab, writer, failure) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET failure = excluded.failure", table, pipe, failure)
		return err
	})
}

// forget makes the pipe's next update a rebuild.
func forget(ctx context.Context, tx *sql.Tx, table, pipe string) error {
	_, err := tx.ExecContext(ctx, "UPDATE writers SET record = '', files = '{}' WHERE tab = ? AND writer = ?", table, pipe)
	return err
}
