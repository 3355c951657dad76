package fit

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
	_ "time/tzdata"

	"penstock/internal/duck"
	"penstock/internal/table"
	"penstock/internal/tabular"
)

const zoneName = "Europe/Oslo"

var engine = sync.OnceValues(func() (*duck.Engine, error) {
	return duck.Open(context.Background(), duck.Config{Timezone: zoneName, Connections: 1})
})

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// gathered is a Sink.
type gathered struct {
	rows     []byte
	count    int
	rejected []Rejection
}

func (g *gathered) Accept(row []byte) error {
	g.rows, g.count = append(g.rows, row...), g.count+1
	return nil
}

func (g *gathered) Reject(r Rejection) error {
	g.rejected = append(g.rejected, r)
	return nil
}

// columnsOf takes a name and a type, a name and a type, and so on.
func columnsOf(pairs ...string) (columns []tabular.Column) {
	for i := 0; i < len(pairs); i += 2 {
		columns = append(columns, tabular.Column{Name: pairs[i], Type: pairs[i+1]})
	}
	return columns
}

func newTable(t testing.TB, columns []tabular.Column, key ...string) *Table {
	t.Helper()
	zone, err := time.LoadLocation(zoneName)
	must(t, err)
	shape, err := New(columns, key, zone)
	must(t, err)
	return shape
}

func checked(shape *Table, from io.Reader) (*gathered, error) {
	g := &gathered{}
	return g, shape.JSON(from, tabular.Options{}, g)
}

func mustCheck(t testing.TB, shape *Table, text string) *gathered {
	t.Helper()
	g, err := checked(shape, strings.NewReader(text))
	must(t, err)
	return g
}

// query gives each row's cells as text.
func query(t testing.TB, sql string) (rows [][]string) {
	t.Helper()
	e, err := engine()
	must(t, err)
	must(t, e.Query(context.Background(), duck.Statement{SQL: "SELECT coalesce(COLUMNS(*)::VARCHAR, 'NULL') FROM (" + sql + ")"}, func(row []any) error {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = fmt.Sprint(cell)
		}
		rows = append(rows, cells)
		return nil
	}))
	return rows
}

// stored selects from the accepted rows, read just as a table reads them.
func (g *gathered) stored(t testing.TB, columns []tabular.Column, projection string) [][]string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "rows")
	must(t, os.WriteFile(path, g.rows, 0o666))
	rows := query(t, "SELECT "+projection+" FROM ("+table.ReadNDJSON(path, columns)+")")
	if len(rows) != g.count {
		t.Fatalf("DuckDB read %d rows of %d", len(rows), g.count)
	}
	return rows
}
