package xlsx

import (
	"context"
	"slices"

	"penstock/internal/grid"
	"penstock/internal/tabular"
)

// Walk checks a workbook as ReadAll does, and then hands its table's rows over one by one.
func Walk(ctx context.Context, in tabular.Input, w grid.Walker) (notes []tabular.Note, err error) {
	_, err = read(ctx, in, func(f *file) (err error) {
		notes, err = f.Walk(w, func(positions []int) error { return f.again.walk(ctx, positions, w) })
		return err
	})
	return notes, err
}

func (c *copier) walk(ctx context.Context, positions []int, w grid.Walker) error {
	record := &grid.Record{Cells: make([]grid.Cell, len(positions))}
	record.Text = func() (text []byte) {
		for _, cell := range record.Cells {
			if len(cell.Text) > 0 && !cell.Stored {
				text = append(c.appendQuoted(text, cell.Text), ',')
			} else {
				text = append(append(text, cell.Text...), ',')
			}
		}
		return text[:len(text)-1]
	}
	c.visit = func(r *row) error {
		clear(record.Cells)
		for _, cell := range r.cells {
			if i, kept := slices.BinarySearch(positions, cell.column-c.cells.left); kept && cell.kind < failure {
				if record.Cells[i] = (grid.Cell{Text: cell.text, Stored: cell.kind >= stored}); cell.text == nil {
					record.Cells[i].Text = []byte{}
				}
			}
		}
		record.Line = r.line
		return w.Row(record)
	}
	return c.run(ctx)
}
