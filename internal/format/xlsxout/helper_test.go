package xlsxout

import (
	"bytes"
	"database/sql"
	"path/filepath"
	"testing"

	_ "github.com/duckdb/duckdb-go/v2"
	"github.com/xuri/excelize/v2"

	"penstock/internal/quote"
	"penstock/internal/tabular"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// load makes the table t of a new database from a query, and describes it as a sheet.
func load(t testing.TB, name, query string, arguments ...any) (*sql.DB, Sheet) {
	t.Helper()
	db, err := sql.Open("duckdb", "?autoinstall_known_extensions=false&autoload_known_extensions=false")
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	_, err = db.ExecContext(t.Context(), "SET GLOBAL TimeZone = 'Europe/Berlin'; CREATE TABLE t AS "+query, arguments...)
	must(t, err)
	sheet := Sheet{Name: name, Path: filepath.Join(t.TempDir(), "scratch")}
	must(t, db.QueryRowContext(t.Context(), "SELECT count(*) FROM t").Scan(&sheet.Rows))
	rows, err := db.QueryContext(t.Context(), "SELECT column_name, column_type FROM (DESCRIBE t)")
	must(t, err)
	defer func() { must(t, rows.Close()) }()
	for rows.Next() {
		var column tabular.Column
		must(t, rows.Scan(&column.Name, &column.Type))
		sheet.Columns = append(sheet.Columns, column)
	}
	must(t, rows.Err())
	return db, sheet
}

func copyRows(t testing.TB, db *sql.DB, sheet Sheet) {
	t.Helper()
	_, err := db.ExecContext(t.Context(), "COPY ("+Select("t", sheet.Columns)+") TO "+quote.Text(sheet.Path)+" ("+CopyOptions+")")
	must(t, err)
}

func sheetOf(t testing.TB, name, query string, arguments ...any) Sheet {
	t.Helper()
	db, sheet := load(t, name, query, arguments...)
	copyRows(t, db, sheet)
	return sheet
}

// readBack writes a workbook and opens it with another implementation.
func readBack(t testing.TB, sheets ...Sheet) (*excelize.File, []string) {
	t.Helper()
	var file bytes.Buffer
	notes, err := Write(t.Context(), &file, sheets)
	must(t, err)
	book, err := excelize.OpenReader(&file)
	must(t, err)
	t.Cleanup(func() { must(t, book.Close()) })
	return book, notes
}
