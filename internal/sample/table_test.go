package sample

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/quote"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T) *duck.Engine {
	engine, err := duck.Open(t.Context(), duck.Config{Timezone: "America/St_Johns", Connections: 2})
	check(t, err)
	t.Cleanup(func() { _ = engine.Close() })
	return engine
}

// create makes a table of a query's rows, in place of the one before.
func create(t *testing.T, engine *duck.Engine, rows string) Table {
	t.Helper()
	_, err := engine.Exec(t.Context(), duck.Statement{SQL: "CREATE OR REPLACE TABLE result AS " + rows})
	check(t, err)
	table := Table{Name: "result", Alias: "my node", Edition: rows, Query: engine.Query}
	table.Columns, err = engine.Columns(t.Context(), duck.Statement{SQL: "DESCRIBE result"})
	check(t, err)
	table.Rows = read(t, table, duck.Statement{SQL: "SELECT count(*) FROM result"})[0][0].(int64)
	return table
}

// fused gives the same rows as a CTE.
func fused(table Table) Table {
	query := table.Query
	table.Name, table.Edition, table.Rows = "step", "", 0
	table.Query = func(ctx context.Context, statement duck.Statement, each func([]any) error) error {
		statement.SQL = "WITH step AS (FROM result) " + statement.SQL
		return query(ctx, statement, each)
	}
	return table
}

func read(t *testing.T, table Table, statement duck.Statement) (rows [][]any) {
	t.Helper()
	check(t, table.Query(t.Context(), statement, func(row []any) error { rows = append(rows, row); return nil }))
	return rows
}

func page(t *testing.T, table Table, c Choice, w Window, orders *Orders) Page {
	t.Helper()
	p, err := table.Page(t.Context(), c, w, orders)
	check(t, err)
	return p
}

func sorted(column string, descending bool) Choice {
	return Choice{Sample: Sample{Sort: []Order{{column, descending}}}}
}

func TestEveryTypePagesSortsAndIsFound(t *testing.T) {
	engine := open(t)
	create(t, engine, `SELECT *, int::VARIANT AS variant, 'nan'::DOUBLE AS nan, '-inf'::FLOAT AS inf, -1e-9 AS small,
		'-infinity'::DATE AS never, 'infinity'::TIMESTAMPTZ AS ever FROM test_all_types()`)
	_, err := engine.Exec(t.Context(), duck.Statement{SQL: "ALTER TABLE result RENAME TO types"})
	check(t, err)
	for _, column := range create(t, engine, "FROM types").Columns {
		table := create(t, engine, "SELECT "+quote.Name(column.Name)+" FROM types")
		all := page(t, table, Choice{}, Window{Limit: 9}, nil)
		ordered := page(t, table, sorted(column.Name, true), Window{Limit: 9}, nil)
		if len(ordered.IDs) != 3 || ordered.IDs[2] != 2 {
			t.Errorf("%s sorts as %v", column.Name, ordered.IDs)
		}
		for _, row := range all.Cells[:2] {
			if *row[0] == "" {
				continue
			}
			if found := page(t, table, Choice{Search: strings.ToUpper(*row[0])}, Window{Limit: 9}, nil); len(found.IDs) == 0 {
				t.Errorf("%s: %q is not found", column.Name, *row[0])
			}
		}
	}
}

func TestASearchThatNoColumnCanHoldFindsNothing(t *testing.T) {
	if p := page(t, create(t, open(t), "FROM range(9)"), Choice{Search: "x"}, Window{Limit: 9}, nil); len(p.Cells) > 0 || *p.Total != 0 {
		t.Errorf("got %+v", p)
	}
}

func TestTheFilterSeesOnlyTheTablesNames(t *testing.T) {
	table := create(t, open(t), "SELECT 1 AS a")
	for _, table := range []Table{table, fused(table)} {
		for _, name := range []string{"rowid", `"my node".ROWID`, "id", "c0", "t.c0", "t"} {
			if _, err := table.Page(t.Context(), Choice{Where: name + " IS NULL"}, Window{Limit: 1}, nil); err == nil {
				t.Errorf("the filter sees %s", name)
			}
		}
	}
}

func TestMistakesAreExplained(t *testing.T) {
	table := create(t, open(t), "SELECT repeat('x', 1 << 20) AS amount FROM range(65)")
	for want, c := range map[string]Choice{
		`these rows have no column "amont"` + "\n" + `  did you mean "amount"?`: sorted("amont", false),
		`rows cannot be "last"`: {Sample: Sample{Rows: "last"}},
		"limit cannot be 10001": {Sample: Sample{Rows: First, Limit: MaxRows + 1}},
		"entry with no column":  sorted("", false),
		"more than 64 MB":       {},
	} {
		if _, err := table.Page(t.Context(), c, Window{Limit: 100}, nil); !strings.Contains(diag.In(err).Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if p := page(t, table, Choice{}, Window{Limit: 100, Clip: 3}, nil); *p.Cells[64][0] != "xxx" {
		t.Error("cells are not clipped")
	}
	if _, err := fused(table).Page(t.Context(), Choice{}, Window{Offset: 1, Limit: 1}, nil); err == nil {
		t.Error("a fused query has a second page")
	}
	if _, err := fused(table).Select(Choice{Sample: Sample{Rows: Random}}); err == nil {
		t.Error("a fused query has a random sample")
	}
}

func TestAFirstPageOfAFusedQueryStopsEarly(t *testing.T) {
	engine := open(t)
	table := fused(create(t, engine, "SELECT 1 AS i"))
	table.Name, table.Query = "(FROM range(1000000000000000) r(i))", engine.Query
	for _, c := range []Choice{{}, {Where: "i > 5"}, {Search: "7"}, {Sample: Sample{Rows: First}}} {
		if p := page(t, table, c, Window{Limit: 3}, nil); len(p.Cells) != 3 || !p.More {
			t.Errorf("%+v gives %+v", c, p)
		}
	}
}

func TestRowsKeepTheirOrderAcrossRowGroups(t *testing.T) {
	engine := open(t)
	for _, name := range []string{"other", "rowid"} {
		table := create(t, engine, "SELECT i, i % 1000 AS "+name+", if(i % 10 = 0, 'hit', '') AS mark FROM range(400000) r(i)")
		var tens []string
		for i := 990; i >= 0; i -= 10 {
			tens = append(tens, fmt.Sprint(i))
		}
		for _, c := range []Choice{{Where: name + " IN (" + strings.Join(tens, ",") + ")"}, {Search: "HIT"}} {
			for _, offset := range []int64{0, 12_280, 39_990} {
				for i, id := range page(t, table, c, Window{Offset: offset, Limit: 10}, nil).IDs {
					if id != 10*(offset+int64(i)) {
						t.Fatalf("%+v: row %d is %d", c, offset+int64(i), id)
					}
				}
			}
			statement, err := table.Select(c)
			check(t, err)
			for i, row := range read(t, table, statement) {
				if row[0] != int64(10*i) {
					t.Fatalf("%+v: selected row %d is %v", c, i, row)
				}
			}
		}
	}
}

func TestScrollingDoesNotSortForEachPage(t *testing.T) {
	table := create(t, open(t), "SELECT i FROM range(50000) r(i)")
	var sorts atomic.Int64
	query := table.Query
	table.Query = func(ctx context.Context, statement duck.Statement, each func([]any) error) error {
		if strings.Contains(statement.SQL, "ORDER BY") {
			sorts.Add(1)
		}
		return query(ctx, statement, each)
	}
	var orders Orders
	var pages sync.WaitGroup
	for offset := int64(30_000); offset < 35_000; offset += 100 {
		pages.Go(func() {
			p, err := table.Page(t.Context(), sorted("I", true), Window{Offset: offset, Limit: 100}, &orders)
			if err != nil || p.IDs[0] != 49_999-offset {
				t.Errorf("at %d: %v, %v", offset, p.IDs, err)
			}
		})
	}
	pages.Wait()
	table.Edition = "another"
	page(t, table, sorted("I", true), Window{Offset: 30_000, Limit: 100}, &orders)
	if sorts.Load() != 2 {
		t.Errorf("%d sorts for two editions", sorts.Load())
	}
	for i := range 2 * keptBlocks {
		page(t, table, Choice{Where: "i = $i", Values: map[string]any{"i": i}}, Window{Limit: 1}, &orders)
	}
	if len(orders.kept) != keptBlocks || len(orders.busy) != 0 {
		t.Errorf("%d blocks are kept, and %d keys are busy", len(orders.kept), len(orders.busy))
	}
}

func TestSeedsGiveUnrelatedRows(t *testing.T) {
	table, drawn := create(t, open(t), "FROM range(1000)"), map[int64]bool{}
	for seed := range int64(30) {
		for _, id := range page(t, table, Choice{Sample: Sample{Rows: Random, Seed: seed}}, Window{Limit: 100}, nil).IDs {
			drawn[id] = true
		}
	}
	if len(drawn) < 900 {
		t.Errorf("only %d rows were ever drawn", len(drawn))
	}
}

func TestSQLIsTidy(t *testing.T) {
	c := Choice{Sample: Sample{Rows: First, Filter: " a > {{ var.least }} -- why\n", Sort: []Order{{"a b", true}}}, Search: "x", Where: "a > $v"}
	const want = "SELECT *\nFROM orders\nWHERE a > {{ var.least }} -- why\nORDER BY \"a b\" DESC\nLIMIT 100"
	if got := c.SQL("orders", nil); got != want {
		t.Errorf("got\n%s", got)
	}
}
