package chart

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"penstock/internal/duck"
	"penstock/internal/sample"
)

// tester is a test, a benchmark or one try of a property.
type tester interface {
	Helper()
	Context() context.Context
	Fatalf(format string, args ...any)
}

func check(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func open(t testing.TB) *duck.Engine {
	engine, err := duck.Open(t.Context(), duck.Config{Timezone: "America/New_York", Connections: 1})
	check(t, err)
	t.Cleanup(func() { _ = engine.Close() })
	return engine
}

// create makes a table of a query's rows, in place of the one before.
func create(t tester, engine *duck.Engine, rows string) sample.Table {
	t.Helper()
	count, err := engine.Exec(t.Context(), duck.Statement{SQL: "CREATE OR REPLACE TABLE result AS " + rows})
	check(t, err)
	table := sample.Table{Name: "result", Edition: rows, Rows: count, Query: engine.Query}
	table.Columns, err = engine.Columns(t.Context(), duck.Statement{SQL: "DESCRIBE result"})
	check(t, err)
	return table
}

// fused gives the same rows as a CTE, and fails a statement that would compute it twice.
func fused(table sample.Table) sample.Table {
	query := table.Query
	table.Name, table.Edition, table.Rows = "the_step", "", 0
	table.Query = func(ctx context.Context, statement duck.Statement, each func([]any) error) error {
		if strings.Count(statement.SQL, "the_step") != 1 {
			return fmt.Errorf("the step is not named once in %s", statement.SQL)
		}
		statement.SQL = "WITH the_step AS (FROM result) " + statement.SQL
		return query(ctx, statement, each)
	}
	return table
}

func read(t tester, table sample.Table, sql string) (rows [][]any) {
	t.Helper()
	check(t, table.Query(t.Context(), duck.Statement{SQL: sql}, func(row []any) error { rows = append(rows, row); return nil }))
	return rows
}

func draw(t tester, table sample.Table, c Chart) Figure {
	t.Helper()
	f, err := Draw(t.Context(), table, c)
	if err != nil {
		t.Fatalf("%+v: %v", c, err)
	}
	return f
}

func of(function, column string) Measure { return Measure{function, column} }

func orNull(text *string) string {
	if text == nil {
		return "∅"
	}
	return *text
}

func spelled(l Label) string {
	if l.Other {
		return "(other)"
	}
	return orNull(l.Text)
}

// sketch puts a figure on one line: its points, then whatever else it has.
func sketch(f Figure) string {
	var points []string
	for _, p := range f.Points {
		var text string
		if len(f.Categories) > 0 {
			text = spelled(f.Categories[p.Category])
		}
		if len(f.Series) > 0 {
			text += "/" + spelled(f.Series[p.Series])
		}
		if text += "=" + orNull(p.Value); p.Second != nil {
			text += "," + *p.Second
		}
		points = append(points, text)
	}
	parts := []string{strings.Join(points, " ")}
	if f.Total != nil {
		parts = append(parts, "total "+*f.Total)
	}
	if c := f.Change; c != nil {
		parts = append(parts, fmt.Sprintf("change %d→%d %s", c.From, c.To, c.Difference))
		if c.Share != nil {
			parts[len(parts)-1] += fmt.Sprintf(" %.4g", *c.Share)
		}
	}
	if parts = append(parts, f.LeftOut...); f.Empty != "" {
		parts = append(parts, "empty: "+f.Empty)
	}
	return strings.TrimPrefix(strings.Join(parts, " | "), " | ")
}
