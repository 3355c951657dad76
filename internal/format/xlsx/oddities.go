package xlsx

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"penstock/internal/grid"
	"penstock/internal/infer"
)

// cellTally counts cells and keeps the first.
type cellTally struct {
	count, line int64
	name, text  string
}

func (t *cellTally) add(c *cell, line int64) {
	if t.count++; t.count == 1 {
		t.line, t.name, t.text = line, cellName(c.column, line), fmt.Sprintf("%.60s", c.text)
	}
}

// oddities are what a table has that only a workbook can have.
type oddities struct {
	failures, formulas, placeholders, codes cellTally

	hidden      grid.Tally
	merged      []area
	lastWritten int64
}

func (o *oddities) notice(c *cell, line int64) {
	switch {
	case c.kind == failure:
		o.failures.add(c, line)
	case c.kind == uncalculated:
		o.formulas.add(c, line)
	case c.kind == code:
		o.codes.add(c, line)
	case c.placeholder:
		o.placeholders.add(c, line)
	}
}

func (o *oddities) tell(n *grid.Notebook, table area) {
	const recalculate = "open the workbook in a spreadsheet program and save it"
	if t := o.failures; t.count > 0 {
		n.Warn(t.line, "read %s as NULL, from %s in %s on", infer.Count(t.count, "error cell"), t.text, t.name)
	}
	if t := o.formulas; t.count > 0 {
		n.Warn(t.line, "read %s with no stored result as NULL, from %s on; %s", infer.Count(t.count, "formula"), t.name, recalculate)
	}
	if t := o.placeholders; t.count > 0 {
		n.Warn(t.line, "the stored result of %s is 0, from %s on, and may never have been calculated; %s", infer.Count(t.count, "formula"), t.name, recalculate)
	}
	if t := o.codes; t.count > 0 {
		n.Note(t.line, "read %s with a zero-padded format as shown, such as %q in %s", infer.Count(t.count, "number"), t.text, t.name)
	}
	if t := o.hidden; t.Count > 0 {
		n.Note(t.Line, "kept %s", infer.Count(t.Count, "hidden row"))
	}
	if merged := slices.DeleteFunc(o.merged, func(a area) bool { return !a.overlaps(table) }); len(merged) > 0 {
		n.Warn(merged[0].top, "the table has %s of merged cells, such as %s; a value counts for the first cell only", infer.Count(int64(len(merged)), "block"), merged[0])
	}
}

var dateName = regexp.MustCompile(`(?i:(^|[^a-z])(date|day|datum|fecha|timestamp)|_at|_on)$|[a-z]Date$|(?i:^date[^a-z])`)

// warnOfSerials looks for dates that have lost their format, in columns that are named like dates.
func (c *copier) warnOfSerials(sample []grid.Row) {
	const year1970, year2100 = 25_569, 73_051
	declared := infer.TypesOf(c.Names, c.Options.Types)
	for column, name := range c.Names {
		if declared[column] != "" || !dateName.MatchString(name) {
			continue
		}
		filled := slices.DeleteFunc(slices.Clone(sample), func(r grid.Row) bool { return r.Cells[column] == "" })
		if len(filled) > 0 && !slices.ContainsFunc(filled, func(r grid.Row) bool {
			days, _ := strconv.ParseFloat(r.Cells[column], 64)
			return days < year1970 || days > year2100
		}) {
			c.Layout.Warn(filled[0].Line, "column %q: read as numbers, though %s may be a date that has lost its format; "+
				"give the cells a date format, or set the type under `columns`", name, filled[0].Cells[column])
		}
	}
}

func (c *copier) finish() *file {
	table := c.cells
	table.bottom = max(table.top, c.lastWritten)
	c.tell(&c.Layout.Notebook, table)
	c.Facts, c.Pinned = c.facts(table), c.Pin(c.Options)
	c.Pinned.Sheet = c.sheet.name
	// A copy lets go of the workbook and its strings.
	return new(c.file)
}
