package csv

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"

	_ "github.com/duckdb/duckdb-go/v2"
	"golang.org/x/text/encoding/unicode"

	"penstock/internal/quote"
	"penstock/internal/tabular"
)

const null = "∅"

// tinyChunks puts a chunk boundary after nearly every row.
var tinyChunks = chunking{size: 7, tail: usualChunking.tail}

var engine = sync.OnceValues(func() (*sql.DB, error) {
	db, err := sql.Open("duckdb", "?autoinstall_known_extensions=false&autoload_known_extensions=false")
	if err == nil {
		_, err = db.ExecContext(context.Background(), "SET GLOBAL TimeZone = 'UTC'")
	}
	return db, err
})

// tester is the part of testing.T that rapid.T has too.
type tester interface {
	Helper()
	Fatalf(format string, arguments ...any)
	Context() context.Context
}

func must(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func write(t tester, dir, name, content string, options tabular.Options) tabular.Input {
	t.Helper()
	in := tabular.Input{Path: filepath.Join(dir, name), Options: options, CopyPath: filepath.Join(dir, filepath.Base(name)+".copy")}
	must(t, os.MkdirAll(filepath.Dir(in.Path), 0o750))
	must(t, os.WriteFile(in.Path, []byte(content), 0o600))
	return in
}

func read(ctx context.Context, in tabular.Input, sizes chunking) (tabular.Reading, error) {
	readings, err := readAll(ctx, []tabular.Input{in}, sizes)
	if err != nil {
		return tabular.Reading{}, err
	}
	return readings[0], nil
}

func readOne(ctx context.Context, in tabular.Input) (tabular.Reading, error) {
	return read(ctx, in, usualChunking)
}

func pathOf(in tabular.Input, reading tabular.Reading) string {
	if reading.Copied {
		return quote.Text(quote.Unglob(in.CopyPath))
	}
	return quote.Text(quote.Unglob(in.Path))
}

func selectOf(in tabular.Input, reading tabular.Reading) string {
	return fmt.Sprintf("SELECT %s FROM %s([%s]%s)", reading.Projection, reading.Function, pathOf(in, reading), reading.Arguments)
}

// checkPinned reads a file again with its pinned options.
func checkPinned(t tester, in tabular.Input, reading tabular.Reading) {
	t.Helper()
	want := rowsOf(t, in, reading)
	in.Options, in.CopyPath = reading.Pinned, in.CopyPath+".pinned"
	again, err := readOne(t.Context(), in)
	if err != nil {
		t.Fatalf("pinned as %+v: %v", in.Options, err)
	}
	if got := rowsOf(t, in, again); !strings.EqualFold(joinColumns(again.Columns), joinColumns(reading.Columns)) || !reflect.DeepEqual(got, want) {
		t.Fatalf("pinned as %+v:\n got %v %.300q\nwant %v %.300q", in.Options, again.Columns, joinRows(got), reading.Columns, joinRows(want))
	}
}

// query gives the rows of a SELECT as text.
func query(t tester, statement string) [][]string {
	t.Helper()
	db, err := engine()
	must(t, err)
	rows, err := db.QueryContext(t.Context(), statement)
	if err != nil {
		t.Fatalf("%v\n%.2000s", err, statement)
	}
	defer func() { must(t, rows.Close()) }()
	names, err := rows.Columns()
	must(t, err)
	var table [][]string
	for rows.Next() {
		cells, targets := make([]sql.NullString, len(names)), make([]any, len(names))
		for i := range cells {
			targets[i] = &cells[i]
		}
		must(t, rows.Scan(targets...))
		texts := make([]string, len(names))
		for i, cell := range cells {
			if texts[i] = cell.String; !cell.Valid {
				texts[i] = null
			}
		}
		table = append(table, texts)
	}
	must(t, rows.Err())
	return table
}

// rowsOf has DuckDB read a file, and checks that it finds as many rows as ReadAll did.
func rowsOf(t tester, in tabular.Input, reading tabular.Reading) [][]string {
	t.Helper()
	if reading.Rows == 0 {
		return nil
	}
	rows := query(t, "WITH source AS ("+selectOf(in, reading)+") SELECT COLUMNS(*)::VARCHAR FROM source")
	if int64(len(rows)) != reading.Rows {
		t.Fatalf("DuckDB read %d rows, and ReadAll %d\n%s", len(rows), reading.Rows, selectOf(in, reading))
	}
	return rows
}

func joinRows(rows [][]string) string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = strings.Join(row, "|")
	}
	return strings.Join(lines, " / ")
}

func joinColumns(columns []tabular.Column) string {
	parts := make([]string, len(columns))
	for i, c := range columns {
		parts[i] = c.Name + " " + c.Type
	}
	return strings.Join(parts, ", ")
}

// showNote writes a note as "note 3: …" or "warning 3: …".
func showNote(n tabular.Note) string {
	level := "note"
	if n.Warning {
		level = "warning"
	}
	return fmt.Sprintf("%s %d: %s", level, n.Line, n.Message)
}

func utf16(text string, order unicode.Endianness, mark unicode.BOMPolicy) string {
	encoded, err := unicode.UTF16(order, mark).NewEncoder().String(text)
	if err != nil {
		panic(err)
	}
	return encoded
}
