package sqlast

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/quote"
	"penstock/internal/tabular"
)

// bench has tables in which every column holds a value that no other does, so rows tell where they
// came from. The columns k and y also share one, so that joins find rows.
type bench struct {
	engine *duck.Engine
	inputs []Input
	values map[Origin][]string
}

func newBench(t testing.TB) *bench {
	b := &bench{engine: open(t), values: map[Origin][]string{}}
	for i, table := range [][2]string{
		{"a", `FROM (VALUES ('ax1', 'ak', 'ay'), ('ax2', 'k', 'y')) t(x, k, y)`},
		{"b", `FROM (VALUES ('bz1', 'bk', 'by'), ('bz2', 'k', 'y')) t(z, k, y)`},
		{"c", `FROM (VALUES ('cw1', 'ck'), ('cw2', 'k')) t(w, k)`},
		{"n", `SELECT 7 AS i, {x: 'sx', y: 'sy'} AS s, ['l1', 'l2'] AS l`},
		{"m", `SELECT 8::BIGINT AS big`},
	} {
		if _, err := b.engine.Exec(t.Context(), duck.Statement{SQL: "CREATE VIEW " + table[0] + " AS " + table[1]}); err != nil {
			t.Fatal(err)
		}
		columns, values, err := b.read(t.Context(), "FROM "+table[0])
		if err != nil {
			t.Fatal(err)
		}
		b.inputs = append(b.inputs, Input{quote.Name(table[0]), columns})
		for j := range columns {
			b.values[Origin{i, j}] = values[j]
		}
	}
	return b
}

// read gives the columns of a query, and the values in each that are not NULL.
func (b *bench) read(ctx context.Context, sql string) ([]tabular.Column, [][]string, error) {
	columns, err := b.engine.Columns(ctx, duck.Statement{SQL: "DESCRIBE (" + sql + "\n)"})
	if err != nil {
		return nil, nil, err
	}
	values := make([][]string, len(columns))
	return columns, values, b.engine.Query(ctx, duck.Statement{SQL: "FROM (" + sql + "\n) LIMIT 500"}, func(row []any) error {
		for i, value := range row {
			if value != nil {
				values[i] = append(values[i], fmt.Sprint(value))
			}
		}
		return nil
	})
}

func (b *bench) nameOf(origin Origin) string {
	input := b.inputs[origin.Input]
	return strings.Trim(input.Name, `"`) + "." + input.Columns[origin.Column].Name
}

// check fails the test if a column has a value that none of its origins has. The error is the SQL's own.
func (b *bench) check(t testing.TB, sql string) ([][]Origin, error) {
	t.Helper()
	query, err := Parse(t.Context(), b.engine, diag.Argument("t", sql))
	if err != nil {
		return nil, err
	}
	columns, values, err := b.read(t.Context(), query.SQL.Value)
	if err != nil {
		return nil, err
	}
	origins := query.Origins(b.inputs, columns)
	for i, found := range origins {
		for _, value := range values[i] {
			if len(found) > 0 && !slices.ContainsFunc(found, func(o Origin) bool { return slices.Contains(b.values[o], value) }) {
				t.Errorf("%s\ncolumn %d holds %s, which is not in %s or its other origins", sql, i+1, value, b.nameOf(found[0]))
				break
			}
		}
	}
	return origins, nil
}
