package csv

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"penstock/internal/grid"
	"penstock/internal/infer"
	"penstock/internal/tabular"
)

// rowFilter turns chunks into rows of data that are as wide as the table.
type rowFilter struct {
	splitter
	layout    *layout
	rows      []row
	irregular grid.Irregular
	// everyRow takes no row for a comment or a note.
	everyRow bool
}

func newRowFilter(l *layout) *rowFilter {
	return &rowFilter{splitter: splitter{dialect: l.dialect}, layout: l}
}

// each calls use for every batch of rows in the chunks that it gets.
func (f *rowFilter) each(ctx context.Context, chunks *chunker, use func() error) error {
	for {
		c, err := chunks.next(ctx, f.data)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		textErr := checkText(c.data, c.line, f.newline)
		for f.reset(c.data, c.line); f.at < len(f.data); {
			if err := firstFault(ctx.Err(), textErr, f.load(c.last)); err != nil {
				return err
			}
			if err := use(); err != nil {
				return err
			}
		}
	}
}

// load replaces f.rows with the next batch, and f.fields with a full row of fields for each.
func (f *rowFilter) load(lastChunk bool) error {
	// Filling up short rows could otherwise take far more memory than the chunk does.
	const batchFields = 1 << 20
	f.rows, f.fields = f.rows[:0], f.fields[:0]
	width := len(f.layout.Names)
	for f.at < len(f.data) && len(f.fields) < batchFields {
		r, err := f.next()
		if err != nil {
			return err
		}
		if f.longestRow > maxRowSize {
			return rowTooLong(r.line)
		}
		if kind, skip := f.skippable(r); skip {
			f.irregular.Count(kind, r.line)
			f.fields = f.fields[:r.first]
			continue
		}
		if r.width > width {
			if !f.blankFrom(r, width) {
				return &tabular.Error{
					Line:    r.line,
					Message: fmt.Sprintf("the row has %d fields, but the table has %s", r.width, infer.Count(int64(width), "column")),
					Hint:    "put quotes around a field that holds the delimiter, or set `delimiter` or `header_row`",
				}
			}
			f.irregular.Count(grid.TrailingDelimiter, r.line)
			r.width, f.fields = width, f.fields[:r.first+width]
		}
		for range width - r.width {
			f.fields = append(f.fields, span(0, 0))
		}
		f.rows = append(f.rows, r)
	}
	if lastChunk && !f.everyRow && f.at == len(f.data) {
		f.cutFooter()
	}
	for _, r := range f.rows {
		if r.width < width {
			f.irregular.Count(grid.ShortRow, r.line)
		}
	}
	return nil
}

func (f *rowFilter) skippable(r row) (grid.Irregularity, bool) {
	first, width := f.field(r, 0), len(f.layout.Names)
	if r.width == width && len(first) > 0 && '0' <= first[0] && first[0] <= '9' {
		return 0, false
	}
	switch {
	case r.width == 1 && len(first) == 0:
		return grid.EmptyLine, true
	case f.blankFrom(r, 0):
		// In a table of one column, "" is how a program writes a row that must not be lost.
		return grid.BlankRow, width > 1 || !f.isQuoted(first)
	case r.width < width && !f.everyRow && bytes.HasPrefix(first, []byte("#")):
		return grid.CommentRow, true
	default:
		return grid.RepeatedHeader, f.layout.RepeatsHeader(r.width, func(column int) []byte { return f.inside(f.field(r, column)) })
	}
}

func (f *rowFilter) blankFrom(r row, column int) bool {
	for ; column < r.width; column++ {
		text := f.inside(f.field(r, column))
		if len(text) > 0 && (text[0] > ' ' && text[0] <= '~' || len(infer.Trim(text)) > 0) {
			return false
		}
	}
	return true
}

// cutFooter drops the notes below the table.
func (f *rowFilter) cutFooter() {
	end := f.layout.FindEnd(len(f.rows), f.gridRow, &f.irregular)
	f.rows, f.fields = f.rows[:end], f.fields[:end*len(f.layout.Names)]
}

func (f *rowFilter) gridRow(i int) grid.Row {
	r := f.rows[i]
	cells := make([]string, r.width)
	for column := range cells {
		cells[column] = f.text(f.field(r, column))
	}
	row := grid.NewRow(cells, r.line)
	text := f.data[f.fields[r.first].Start:f.fields[r.first+r.width-1].End]
	row.LastLine += int64(bytes.Count(text, []byte{f.newline}))
	return row
}
