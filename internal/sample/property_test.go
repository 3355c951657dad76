package sample

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"penstock/internal/duck"
	"penstock/internal/quote"
)

// record is a row of two integers and a text, any of which may be nil.
type record struct {
	id    int64
	draw  uint64
	cells []any
}

func (r record) number(at int) (int64, bool) { n, ok := r.cells[at].(int64); return n, ok }

func (r record) text() []*string {
	cells := make([]*string, len(r.cells))
	for i, cell := range r.cells {
		if cell != nil {
			cells[i] = new(fmt.Sprint(cell))
		}
	}
	return cells
}

// filters are each written in SQL, over the names of the columns, and in Go.
var filters = []struct {
	sql  string
	keep func(r record) bool
}{
	{"", func(record) bool { return true }},
	{"{0} > $search OR false -- a comment", func(r record) bool { n, ok := r.number(0); return ok && n > 2 }},
	{`"my node".{1} IN (11, 9, 7, 5, 3, 1, 13, 15, 17)`, func(r record) bool { n, _ := r.number(1); return n%2 == 1 }},
	{`len(json_keys(to_json("my node"))) = 3 AND {2} IS NULL`, func(r record) bool { return r.cells[2] == nil }},
	{"false", func(record) bool { return false }},
}

// reference is the meaning of a choice.
func reference(rows []record, names []string, c Choice, keep func(record) bool) []record {
	rows = slices.DeleteFunc(slices.Clone(rows), func(r record) bool { return !keep(r) })
	size := min(cmp.Or(c.Limit, 100), len(rows))
	if c.Rows == Random {
		slices.SortFunc(rows, func(a, b record) int { return cmp.Compare(a.draw, b.draw) })
		rows = rows[:size]
	}
	slices.SortFunc(rows, func(a, b record) int {
		for _, order := range c.Sort {
			at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, order.Column) })
			if by := compare(a.cells[at], b.cells[at], order.Descending); by != 0 {
				return by
			}
		}
		return cmp.Compare(a.id, b.id)
	})
	if c.Rows == First {
		rows = rows[:size]
	}
	return slices.DeleteFunc(rows, func(r record) bool {
		return c.Search != "" && !slices.ContainsFunc(r.text(), func(cell *string) bool {
			return cell != nil && strings.Contains(strings.ToLower(*cell), strings.ToLower(c.Search))
		})
	})
}

func compare(a, b any, descending bool) int {
	switch {
	case a == b:
		return 0
	case a == nil:
		return 1
	case b == nil:
		return -1
	case descending:
		a, b = b, a
	}
	if text, ok := a.(string); ok {
		return strings.Compare(text, b.(string))
	}
	return cmp.Compare(a.(int64), b.(int64))
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func TestPagesCountsAndSelectsAgreeWithAPlainReference(t *testing.T) {
	engine := open(t)
	var orders Orders
	for seed := range uint64(16) {
		random := rand.New(rand.NewPCG(seed, 0))
		names := []string{"rowid", "c0", "c1", "id", "t", `a "b"`, "search", "row_index"}
		random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
		quoted := []string{quote.Name(names[0]), quote.Name(names[1]), quote.Name(names[2])}
		table := create(t, engine, fmt.Sprintf(`SELECT nullif((hash(i + %d) %% 9)::BIGINT - 3, 0) AS %s, nullif((hash(i + 77) %% 13)::BIGINT, 4) AS %s,
			['Éa', 'b%%', '', 'éB-1', 'it''s'][(hash(i + 999) %% 6)::BIGINT] AS %s FROM range(%d) r(i)`, seed, quoted[0], quoted[1], quoted[2], pick(random, 0, 1, 40, 300, 2500)))
		drawSeed := pick[int64](random, 0, 7, math.MinInt64)
		var rows []record
		for i, row := range read(t, table, duck.Statement{SQL: "SELECT *, hash(hash(rowid, $seed)) FROM result t(a, b, c)", Values: map[string]any{"seed": drawSeed}}) {
			rows = append(rows, record{int64(i), row[3].(uint64), row[:3]})
		}
		for range 6 {
			filter := pick(random, filters...)
			c := Choice{
				Sample: Sample{Rows: pick(random, "", All, First, Random), Limit: pick(random, 0, 1, 30, MaxRows), Seed: drawSeed},
				Search: pick(random, "", "", "", "É", "-1", "%", "'", "1"),
				Where:  strings.NewReplacer("{0}", quoted[0], "{1}", quoted[1], "{2}", quoted[2]).Replace(filter.sql),
			}
			if c.Filter = strings.ReplaceAll(c.Where, "$search", "2"); c.Filter != c.Where {
				c.Values = map[string]any{"search": 2}
			}
			for range random.IntN(3) {
				c.Sort = append(c.Sort, Order{strings.ToUpper(pick(random, names[:3]...)), random.IntN(2) == 0})
			}
			want := reference(rows, names, c, filter.keep)
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				t.Logf("%+v", c)
				checkWhole(t, table, c, want)
				for range 3 {
					w := Window{Offset: pick(random, 0, random.Int64N(int64(len(want)+3)), math.MaxInt64), Limit: pick(random, 0, 1, 17, 100, len(want))}
					checkPage(t, table, c, w, &orders, want)
				}
			})
		}
	}
}

func checkPage(t *testing.T, table Table, c Choice, w Window, orders *Orders, want []record) {
	got, total := page(t, table, c, w, orders), int64(len(want))
	rest := want[min(w.Offset, total):]
	expected := Page{Cells: [][]*string{}, IDs: []int64{}, More: len(rest) > w.Limit}
	for _, r := range rest[:min(w.Limit, len(rest))] {
		expected.Cells, expected.IDs = append(expected.Cells, r.text()), append(expected.IDs, r.id)
	}
	if got.Total != nil {
		expected.Total = &total
	}
	if !reflect.DeepEqual(got, expected) {
		t.Errorf("%+v gives %v, want %v", w, got, expected)
	}
}

func checkWhole(t *testing.T, table Table, c Choice, want []record) {
	same := func(row []any, r record) bool { return slices.Equal(row, r.cells) }
	if count, err := table.Count(t.Context(), c); err != nil || count != int64(len(want)) {
		t.Errorf("the count is %d (%v), want %d", count, err, len(want))
	}
	statement, err := table.Select(c)
	check(t, err)
	if !slices.EqualFunc(read(t, table, statement), want, same) || c.Where != "" && !strings.Contains(statement.SQL, c.Where+"\n") {
		t.Errorf("wrong rows from %s", statement.SQL)
	}
	statement.SQL = "DESCRIBE " + statement.SQL
	for i, row := range read(t, table, statement) {
		if row[0] != table.Columns[i].Name || row[1] != table.Columns[i].Type {
			t.Errorf("column %d is selected as %v", i, row)
		}
	}
	if c.Search != "" {
		return
	}
	// Without rowids ties are free, so only a random sample has a certain order.
	copied := read(t, table, duck.Statement{SQL: c.SQL(`(FROM result) AS "my node"`, table.Columns)})
	if len(copied) != len(want) || c.Rows == Random && !slices.EqualFunc(copied, want, same) {
		t.Error("wrong rows from the SQL to copy")
	}
	if c.Rows != Random {
		if p := page(t, fused(table), c, Window{Limit: 50}, nil); len(p.Cells) != min(50, len(want)) || p.More != (len(want) > 50) {
			t.Errorf("a fused query gives %d of %d rows", len(p.Cells), len(want))
		}
	}
}
