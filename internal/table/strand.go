package table

import (
	"context"
	"database/sql"
	"math/rand/v2"
	"strings"

	"penstock/internal/sqlite"
	"penstock/internal/tabular"
)

// strand is one writer's rows, in the order in which they came.
type strand struct {
	id      int64
	writer  string
	rows    int64
	columns []tabular.Column
	// The first distinctRows have no distinctKey twice.
	distinctKey  string
	distinctRows int64
	parts        []part
}

// part is a run of a strand's rows: those after the first skip of a file or a payload, which has size in all.
type part struct {
	start, rows, skip, size int64
	columns                 []tabular.Column
	file                    string
	payload                 []byte
}

func (p part) end() int64 { return p.start + p.rows }

// between cuts the parts to the rows from one position up to another.
func between(parts []part, from, to int64) (cut []part) {
	for _, p := range parts {
		if start, end := max(p.start, from), min(p.end(), to); start < end {
			p.start, p.rows, p.skip = start, end-start, p.skip+start-p.start
			cut = append(cut, p)
		}
	}
	return cut
}

// strandsWhere lists strands without their parts, the events first.
func strandsWhere(ctx context.Context, tx *sql.Tx, condition string, args ...any) (all []*strand, err error) {
	err = sqlite.QueryEach(ctx, tx, func(rows *sql.Rows) error {
		st := &strand{}
		all = append(all, st)
		return rows.Scan(&st.id, &st.writer, &st.rows, decoded{&st.columns}, &st.distinctKey, &st.distinctRows)
	}, "SELECT id, writer, rows, columns, distinct_key, distinct_rows FROM strands WHERE "+condition+" ORDER BY writer", args...)
	return all, err
}

func liveStrands(ctx context.Context, tx *sql.Tx, table string) ([]*strand, error) {
	return strandsWhere(ctx, tx, "tab = ? AND live", table)
}

// strandOf is nil if the writer has none.
func strandOf(all []*strand, writer string) *strand {
	for _, st := range all {
		if strings.EqualFold(st.writer, writer) {
			return st
		}
	}
	return nil
}

func (st *strand) loadParts(ctx context.Context, tx *sql.Tx) error {
	var spelt string
	var columns []tabular.Column
	st.parts = nil
	return sqlite.QueryEach(ctx, tx, func(rows *sql.Rows) error {
		var p part
		var text string
		err := rows.Scan(&p.start, &p.rows, &p.skip, &p.size, &text, &p.file, &p.payload)
		if err == nil && text != spelt { // neighbours nearly always agree
			spelt, columns = text, nil
			err = decoded{&columns}.Scan(text)
		}
		p.columns = columns
		st.parts = append(st.parts, p)
		return err
	}, "SELECT start, rows, skip, size, columns, file, payload FROM parts WHERE strand = ? ORDER BY start", st.id)
}

// begin makes an empty strand the writer's live one.
func begin(ctx context.Context, tx *sql.Tx, table, writer string, columns []tabular.Column) (*strand, error) {
	st := &strand{id: rand.Int64(), writer: writer, columns: columns}
	if err := retire(ctx, tx, table, writer); err != nil {
		return nil, err
	}
	_, err := tx.ExecContext(ctx, "INSERT INTO strands (id, tab, writer, live, rows, columns) VALUES (?, ?, ?, 1, 0, ?)", st.id, table, writer, encode(columns))
	return st, err
}

// retire takes a writer's rows out of the table. Earlier versions keep them.
func retire(ctx context.Context, tx *sql.Tx, table, writer string) error {
	_, err := tx.ExecContext(ctx, "UPDATE strands SET live = 0 WHERE tab = ? AND writer = ? AND live", table, writer)
	return err
}

// grow adds parts at the end.
func (st *strand) grow(ctx context.Context, tx *sql.Tx, parts ...part) error {
	for _, p := range parts {
		if p.start = st.rows; p.rows > 0 {
			if err := st.insert(ctx, tx, p); err != nil {
				return err
			}
			st.rows += p.rows
		}
	}
	_, err := tx.ExecContext(ctx, "UPDATE strands SET rows = ?, columns = ?, distinct_key = ?, distinct_rows = ? WHERE id = ?",
		st.rows, encode(st.columns), st.distinctKey, st.distinctRows, st.id)
	return err
}

func (st *strand) insert(ctx context.Context, tx *sql.Tx, p part) error {
	_, err := tx.ExecContext(ctx, "INSERT INTO parts VALUES (?, ?, ?, ?, ?, ?, ?, ?)", st.id, p.start, p.rows, p.skip, p.size, encode(p.columns), p.file, p.payload)
	return err
}
