package csv

import (
	"bytes"
	"context"
	"fmt"

	"penstock/internal/diag"
	"penstock/internal/grid"
	"penstock/internal/tabular"
)

// Walk checks a file as ReadAll does, and then hands its rows over one by one. With everyRow, which
// suits what a program wrote, no line is taken for a comment or a note, and a short row has a fault.
func Walk(ctx context.Context, in tabular.Input, everyRow bool, w grid.Walker) ([]tabular.Note, error) {
	f, err := examine(ctx, in, usualChunking)
	if err != nil {
		return nil, err
	}
	survey := f.summary()
	return survey.Walk(w, func(positions []int) error {
		chunks, err := f.openRows(f.layout)
		if err != nil {
			return err
		}
		defer chunks.Close()
		rows := newRowFilter(f.layout)
		rows.everyRow = everyRow
		err = rows.walk(ctx, chunks, positions, f.layout.quotedNulls(f.found), w)
		if survey.Irregular = rows.irregular; everyRow {
			survey.Irregular[grid.ShortRow] = grid.Tally{}
		}
		return err
	})
}

func (f *rowFilter) walk(ctx context.Context, chunks *chunker, positions []int, quotedNulls bool, w grid.Walker) error {
	var r row
	record := &grid.Record{Cells: make([]grid.Cell, len(positions)), Text: func() []byte {
		return f.data[f.fields[r.first].Start:f.fields[r.first+r.width-1].End]
	}}
	return f.each(ctx, chunks, func() error {
		for _, r = range f.rows {
			for i, column := range positions {
				record.Cells[i].Text = f.value(f.field(r, column), quotedNulls)
			}
			if record.Line, record.Fault = r.line, nil; f.everyRow && r.width <= positions[len(positions)-1] {
				record.Fault = fmt.Errorf("the row has %s, but the header has %d", diag.Count(r.width, "field"), len(f.layout.Names))
			}
			if err := w.Row(record); err != nil {
				return err
			}
		}
		return nil
	})
}

// value is nil for NULL.
func (d *dialect) value(field []byte, quotedNulls bool) []byte {
	switch inside := d.inside(field); {
	case len(field) == 0, len(inside) == 0 && quotedNulls:
		return nil
	case d.isQuoted(field) && (d.quoting == backslashQuotes && len(inside) > 0 || bytes.IndexByte(inside, d.quote) >= 0):
		return []byte(d.text(field))
	default:
		return inside
	}
}
