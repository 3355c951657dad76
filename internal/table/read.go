package table

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"penstock/internal/duck"
	"penstock/internal/quote"
	"penstock/internal/tabular"
)

// MaxRowBytes bounds one row of NDJSON.
const MaxRowBytes = 16 << 20

// ReadNDJSON is the SELECT for a file of rows that are known to fit the columns.
func ReadNDJSON(path string, columns []tabular.Column) string {
	types := make([]string, len(columns))
	for i, column := range columns {
		types[i] = quote.Text(column.Name) + ": " + quote.Text(column.Type)
	}
	return fmt.Sprintf("SELECT * FROM read_json(%s, format = 'newline_delimited', records = true, compression = 'uncompressed', hive_partitioning = false, columns = {%s})",
		quote.Text(quote.Unglob(path)), strings.Join(types, ", "))
}

// Reader writes the SQL for a snapshot's rows, and brings what that needs into one engine.
type Reader struct {
	*Snapshot
	// Shown are the table's columns.
	Shown  []tabular.Column
	engine *duck.Engine
	// script brings the parts that have been read into another engine.
	script []func() string
}

// Reader fails with a diagnostic if the stored columns do not agree with the declared ones.
func (snap *Snapshot) Reader(engine *duck.Engine) (*Reader, error) {
	columns, err := snap.ColumnsWith(snap.Written())
	return &Reader{Snapshot: snap, Shown: columns, engine: engine}, err
}

// Select gives the rows that were added since a position. Since the zero Position, that is all.
func (r *Reader) Select(ctx context.Context, since Position) (string, error) {
	var selects []string
	for _, st := range r.strands {
		if from := since.Strands[st.id]; from < st.rows {
			sql, err := r.latest(ctx, st, r.Shown, from)
			if err != nil {
				return "", err
			}
			selects = append(selects, sql)
		}
	}
	sql := unionOf(selects, r.Shown)
	if r.Retention.Keep > 0 {
		sql = fmt.Sprintf("SELECT * FROM (%s) WHERE (%s) IS NOT TRUE", sql, r.Retention.expired(r.cutoff))
	}
	return sql, nil
}

func unionOf(selects []string, columns []tabular.Column) string {
	if len(selects) == 0 {
		return "SELECT " + projection(nil, columns) + " WHERE false"
	}
	return strings.Join(selects, "\nUNION ALL ")
}

// projection turns held columns, which go by their numbers, into the wanted ones.
func projection(held, wanted []tabular.Column) string {
	items := make([]string, len(wanted))
	for i, column := range wanted {
		switch at := tabular.Index(held, column.Name); {
		case at < 0:
			items[i] = "CAST(NULL AS " + column.Type + ")"
		case held[at].Type != column.Type:
			items[i] = fmt.Sprintf("CAST(part.c%d AS %s)", at, column.Type)
		default:
			items[i] = fmt.Sprintf("part.c%d", at)
		}
		items[i] += " AS " + quote.Name(column.Name)
	}
	return strings.Join(items, ", ")
}

// place is the name of the extra column that tells a row's position in its strand.
const place = `"position in strand"`

// rows selects the parts' rows in order, and with their places if numbered.
func (r *Reader) rows(ctx context.Context, parts []part, columns []tabular.Column, numbered bool) (string, error) {
	var selects []string
	for _, p := range joinPayloads(parts) {
		table, err := r.bring(ctx, p)
		if err != nil {
			return "", err
		}
		// Numbering the columns uncovers rowid, should one of them have that name.
		numbers := make([]string, len(p.columns))
		for i := range numbers {
			numbers[i] = fmt.Sprint("c", i)
		}
		sql := "SELECT " + projection(p.columns, columns)
		if numbered {
			sql += fmt.Sprintf(", part.rowid + %d AS %s", p.start-p.skip, place)
		}
		if sql += " FROM " + table + " AS part(" + strings.Join(numbers, ", ") + ")"; p.rows < p.size {
			sql += fmt.Sprintf(" WHERE part.rowid >= %d AND part.rowid < %d", p.skip, p.skip+p.rows)
		}
		selects = append(selects, sql)
	}
	return unionOf(selects, columns), nil
}

// joinPayloads makes one part of each run of payloads that have the same columns.
func joinPayloads(parts []part) (joined []part) {
	for _, p := range parts {
		if p.file != "" {
			joined = append(joined, p)
			continue
		}
		if last := len(joined) - 1; last < 0 || joined[last].file != "" || !slices.Equal(joined[last].columns, p.columns) {
			joined = append(joined, part{start: p.start, columns: p.columns})
		}
		run, line := &joined[len(joined)-1], int64(0)
		for text := range bytes.Lines(p.payload) {
			if line++; line > p.skip && line <= p.skip+p.rows {
				run.payload = append(run.payload, text...)
			}
		}
		run.rows, run.size = run.rows+p.rows, run.size+p.rows
	}
	return joined
}

// bring names a table in the engine that holds the part's file or payload.
func (r *Reader) bring(ctx context.Context, p part) (string, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if p.file != "" {
		r.script = append(r.script, func() string { return attached(p.file).Reading(filepath.Join(r.store.segments(), p.file)).SQL })
		return r.store.Attach(ctx, r.engine, p.file)
	}
	table := duck.Object{Name: quote.Name("tail " + rand.Text())}
	r.loaded, r.script = append(r.loaded, table), append(r.script, func() string { return "CREATE TEMP TABLE " + table.Name + " AS " + p.inline() })
	return table.Name, r.store.Draft(func(folder string) error {
		path := filepath.Join(folder, "rows")
		if err := os.WriteFile(path, p.payload, 0o666); err != nil {
			return err
		}
		_, err := r.engine.Exec(ctx, duck.Statement{SQL: "CREATE TABLE " + table.Name + " AS " + ReadNDJSON(path, p.columns)})
		return err
	})
}

// Script lets a DuckDB shell run what Select has given, until the table is next compacted.
func (r *Reader) Script() string {
	var script strings.Builder
	for _, statement := range r.script {
		script.WriteString(statement() + ";\n")
	}
	return script.String()
}

// inline is a SELECT with the payload written into it.
func (p part) inline() string {
	types := map[string]string{}
	items := make([]string, len(p.columns))
	for i, column := range p.columns {
		types[column.Name], items[i] = column.Type, "row."+quote.Name(column.Name)
	}
	lines := strings.Split(strings.TrimSpace(string(p.payload)), "\n")
	return fmt.Sprintf("SELECT %s FROM (SELECT from_json(unnest([%s]), %s) AS row)", strings.Join(items, ", "), quote.List(lines, quote.Text), quote.Text(encode(types)))
}

// count runs SELECT count(*) over a FROM clause.
func (r *Reader) count(ctx context.Context, from string) (rows int64, err error) {
	err = r.engine.Query(ctx, duck.Statement{SQL: "SELECT count(*) FROM " + from}, func(row []any) error { rows = row[0].(int64); return nil })
	return rows, err
}

// Count counts the rows that the table shows.
func (r *Reader) Count(ctx context.Context) (int64, error) {
	if rows, shown := r.Stored(); shown {
		return rows, nil
	}
	sql, err := r.Select(ctx, Position{})
	if err != nil {
		return 0, err
	}
	return r.count(ctx, "("+sql+")")
}
