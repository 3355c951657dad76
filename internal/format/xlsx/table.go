package xlsx

import (
	"context"
	"fmt"
	"slices"

	"penstock/internal/grid"
	"penstock/internal/infer"
	"penstock/internal/tabular"
)

// reader holds what every step of reading one sheet needs.
type reader struct {
	tabular.Input
	grid.Notebook
	rules  *infer.Rules
	book   *workbook
	sheet  sheet
	within area
}

// sample gives the first rows that are not blank.
func (b *workbook) sample(ctx context.Context, from sheet, within area, count int) (rows []row, err error) {
	err = b.scanRows(ctx, from, within, func(s *rowScanner) error {
		for r := (row{}); len(rows) < count && s.nextRow(&r); r = (row{}) {
			rows = append(rows, r)
		}
		return nil
	})
	return rows, err
}

// widen makes room in an area for the values of a row.
func (a *area) widen(r *row) {
	for i := range r.cells {
		if c := &r.cells[i]; !c.blank() {
			a.left, a.right = min(a.left, c.column), max(a.right, c.column+1)
		}
	}
}

// extent gives the columns in which the rows have values.
func extent(rows []row) area {
	a := area{left: maxColumns}
	for i := range rows {
		a.widen(&rows[i])
	}
	return a
}

// shownWithGaps gives rows with a blank one for each run that is missing, from the given line on.
func shownWithGaps(rows []row, columns area, line int64) []grid.Row {
	var shown []grid.Row
	for _, r := range rows {
		if r.line > line {
			shown = append(shown, (&row{line: line}).shown(columns.left, columns.right))
		}
		shown, line = append(shown, r.shown(columns.left, columns.right)), r.line+1
	}
	return shown
}

func (r *reader) readTable(ctx context.Context) (*file, error) {
	sample, err := r.book.sample(ctx, r.sheet, r.within, grid.SampleRows)
	switch {
	case err != nil:
		return nil, err
	case len(sample) == 0 && r.within != everything:
		return nil, &tabular.Error{Message: fmt.Sprintf("the sheet %q has no values where the table should be", r.sheet.name), Hint: "correct `sheet`, `range` or `header_row`"}
	case len(sample) == 0:
		return &file{Survey: grid.Survey{Layout: &grid.Layout{}, Pinned: r.Options}}, nil
	}
	table := grid.Find(r.rules, shownWithGaps(sample, extent(sample), max(1, r.within.top)), r.within.top > 0)
	sample = sample[len(sample)-len(table.Rows):]
	cells := extent(sample)
	cells.top = sample[0].line
	for {
		// Titles may reach past the table, and later rows past the sample.
		for i := range sample {
			table.Rows[i] = sample[i].shown(cells.left, cells.right)
		}
		c := r.newCopier(table, cells)
		if err := c.run(ctx); err != nil {
			return nil, err
		}
		if c.needed == cells {
			c.warnOfSerials(table.Rows[1:])
			f := c.finish()
			f.again = r.newCopier(table, cells)
			return f, nil
		}
		cells = c.needed
	}
}

func (r *reader) facts(cells area) []tabular.Fact {
	dates := "counted from 1900"
	if r.book.from1904 {
		dates = "counted from 1904"
	}
	facts := []tabular.Fact{{Label: "sheet", Value: r.sheet.name}}
	if others := slices.DeleteFunc(slices.Clone(r.book.sheets), func(s sheet) bool { return s == r.sheet }); len(others) > 0 {
		facts = append(facts, tabular.Fact{Label: "other sheets", Value: sheetNames(others)})
	}
	return append(facts, tabular.Fact{Label: "cells", Value: cells.String()}, tabular.Fact{Label: "dates", Value: dates})
}
