package sqlast

import (
	"slices"
	"strings"
	"testing"

	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/quote"
	"penstock/internal/tabular"
)

func TestOriginsOfTheBenchmarkQueries(t *testing.T) {
	for suite, generate := range map[string]string{"tpch": "dbgen", "tpcds": "dsdgen"} {
		b := &bench{engine: open(t)}
		if _, err := b.engine.Exec(t.Context(), duck.Statement{SQL: "CALL " + generate + "(sf = 0)"}); err != nil {
			t.Fatal(err)
		}
		for _, table := range b.texts(t, "SELECT table_name FROM duckdb_tables()") {
			b.inputs = append(b.inputs, Input{quote.Name(table), b.describe(t, "FROM "+table)})
		}
		for i, sql := range b.texts(t, "SELECT query FROM "+suite+"_queries() ORDER BY query_nr") {
			query, err := Parse(t.Context(), b.engine, diag.Argument("t", sql))
			if err != nil {
				t.Fatal(err)
			}
			columns := b.describe(t, query.SQL.Value)
			for j, origins := range query.Origins(b.inputs, columns) {
				// No two tables share a column's name, so one that is kept tells the origin.
				var names []string
				for _, origin := range origins {
					names = append(names, b.inputs[origin.Input].Columns[origin.Column].Name)
				}
				byCase := suite == "tpcds" && i+1 == 51 && columns[j].Name == "d_date"
				if b.hasColumn(columns[j].Name) && slices.Contains(names, strings.ToLower(columns[j].Name)) == byCase {
					t.Errorf("%s query %d: %s comes from %v", suite, i+1, columns[j].Name, names)
				}
			}
		}
	}
}

func (b *bench) hasColumn(name string) bool {
	return slices.ContainsFunc(b.inputs, func(input Input) bool { return tabular.Has(input.Columns, name) })
}

func (b *bench) describe(t *testing.T, sql string) []tabular.Column {
	columns, err := b.engine.Columns(t.Context(), duck.Statement{SQL: "DESCRIBE " + sql})
	if err != nil {
		t.Fatal(err)
	}
	return columns
}

func (b *bench) texts(t *testing.T, sql string) []string {
	_, values, err := b.read(t.Context(), sql)
	if err != nil {
		t.Fatal(err)
	}
	return values[0]
}
