package chart

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/sample"
	"penstock/internal/tabular"
)

// The limits of the rows that a hand-written spec is given.
const (
	MaxSpecRows = 5000
	maxSpecText = 16 << 20
)

// readWhole gives all the rows or none, since a chart of only some would mislead.
func readWhole(ctx context.Context, table sample.Table) (Figure, error) {
	tooMany := misfit(diag.Usagef("a hand-written spec can draw at most %s, and this result has more", diag.Count(MaxSpecRows, "row")).
		Hintf("aggregate the rows in a node, and draw that node"))
	if table.Rows > MaxSpecRows {
		return Figure{}, tooMany
	}
	texts := make([]string, len(table.Columns))
	for i := range texts {
		texts[i] = columnAt(table, i).forSpec()
	}
	sql := fmt.Sprintf("SELECT %s FROM (FROM %s LIMIT %d)", strings.Join(texts, ", "), table.Positional(), MaxSpecRows+1)
	whole, bytes := Table{Columns: tabular.Shown(table.Columns), Rows: [][]*string{}}, 0
	err := table.Query(ctx, duck.Statement{SQL: sql}, func(row []any) error {
		if len(whole.Rows) == MaxSpecRows {
			return tooMany
		}
		cells := make([]*string, len(row))
		for i, value := range row {
			if text, ok := value.(string); ok {
				cells[i], bytes = &text, bytes+len(text)
			}
		}
		if bytes > maxSpecText {
			return misfit(diag.Usagef("a hand-written spec can draw at most %d MB of text, and this result has more", maxSpecText>>20).
				Hintf("in a node, keep only the columns that the spec uses"))
		}
		whole.Rows = append(whole.Rows, cells)
		return nil
	})
	if err != nil {
		return Figure{}, err
	}
	f := newFigure(int64(len(whole.Rows)))
	f.Table = &whole
	return f, nil
}

func (c column) forSpec() string {
	if c.IsList() || slices.ContainsFunc([]string{"STRUCT", "MAP", "UNION", "TUPLE"}, c.Is) {
		return "to_json(" + c.cell + ")::VARCHAR"
	}
	return c.text(c.cell)
}
