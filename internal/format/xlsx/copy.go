package xlsx

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"os"
	"slices"

	"penstock/internal/grid"
	"penstock/internal/infer"
)

// heldRows is how many rows wait before they are written, in case they are notes below the table.
const heldRows = 64

// copier is one pass over a sheet. It is void if it finds that the table needs more columns.
type copier struct {
	*reader
	file
	cells, needed area
	oddities
	// visit, when set, takes the rows instead of the copy.
	visit func(*row) error

	out      *bufio.Writer
	written  uint64
	record   []byte
	lastLine int64 // of the last row that is not blank
}

func (r *reader) newCopier(table *grid.Table, cells area) *copier {
	l := &grid.Layout{Notebook: grid.Notebook{Notes: slices.Clone(r.Notes)}}
	l.LayOut(table, r.Options)
	c := &copier{reader: r, cells: cells, needed: cells, lastLine: cells.top}
	c.Layout, c.parsing = l, grid.CopyParsing()
	for _, declared := range infer.TypesOf(l.Names, r.Options.Types) {
		c.Evidence = append(c.Evidence, r.rules.Evidence(declared))
	}
	return c
}

func (c *copier) run(ctx context.Context) error {
	target, err := os.Create(c.CopyPath)
	if err != nil {
		return err
	}
	c.out = bufio.NewWriterSize(target, bufferSize)
	if _, err = c.out.Write(grid.CopyHeader(2 * len(c.Names))); err == nil {
		within := c.within
		within.top = c.cells.top
		err = c.book.scanRows(ctx, c.sheet, within, c.copyRows)
	}
	if err != nil {
		_ = target.Close() // the first error is the one to report
		return err
	}
	return errors.Join(c.out.Flush(), target.Sync(), target.Close())
}

func (c *copier) copyRows(s *rowScanner) error {
	var ring [heldRows + 1]row
	first, end := 0, 0
	held := func(i int) *row { return &ring[i%len(ring)] }
	for reported := int64(0); s.nextRow(held(end)); {
		if c.Progress != nil && s.done > reported {
			reported = s.done
			c.Progress(min(1, float64(s.done)/float64(s.size)))
		}
		if c.needed.widen(held(end)); c.needed != c.cells || !c.isData(held(end)) {
			continue
		}
		if end++; end-first > heldRows {
			if err := c.write(held(first)); err != nil {
				return err
			}
			first++
		}
	}
	c.merged = s.merged
	count := c.findEnd(end-first, func(i int) grid.Row { return held(first+i).shown(c.cells.left, c.cells.right) })
	for i := range count {
		if err := c.write(held(first + i)); err != nil {
			return err
		}
	}
	return nil
}

// isData passes over the header and its repeats, and counts the blank rows before a row.
func (c *copier) isData(r *row) bool {
	c.Irregular[grid.BlankRow].Merge(grid.Tally{Count: max(0, r.line-c.lastLine-1), Line: c.lastLine + 1})
	if c.lastLine = r.line; r.line == c.TopLine {
		return c.Header == nil
	}
	repeats := c.RepeatsHeader(len(c.Names), func(column int) []byte {
		if i, found := slices.BinarySearchFunc(r.cells, c.cells.left+column, func(c cell, column int) int { return c.column - column }); found {
			return r.cells[i].text
		}
		return nil
	})
	if repeats {
		c.Irregular.Count(grid.RepeatedHeader, r.line)
	}
	return !repeats
}

// findEnd skips nothing if the range says where the table ends.
func (c *copier) findEnd(count int, row func(int) grid.Row) int {
	end := c.FindEnd(count, row, &c.Irregular)
	if c.within.bottom == lastRow {
		return end
	}
	c.Irregular[grid.FooterRow] = grid.Tally{}
	return count
}

func (c *copier) write(r *row) error {
	if c.visit != nil {
		return c.visit(r)
	}
	record, fields := c.record[:0], 0
	skipTo := func(field int) {
		for ; fields < field; fields++ {
			record = append(record, ',')
		}
	}
	for i := range r.cells {
		cell := &r.cells[i]
		column := cell.column - c.cells.left
		if column < 0 || column >= len(c.Names) || !c.take(cell, c.Evidence[column], r.line) {
			continue
		}
		if cell.kind >= stored {
			skipTo(2 * column)
			record = append(record, cell.text...)
		} else {
			skipTo(2*column + 1)
			record = c.appendQuoted(record, cell.text)
		}
	}
	skipTo(2*len(c.Names) - 1)
	record = append(record, '\n')
	c.record = record
	if r.hidden {
		c.hidden.Merge(grid.Tally{Count: 1, Line: r.line})
	}
	c.Rows, c.lastWritten, c.written = c.Rows+1, r.line, c.written+uint64(len(c.record))
	c.parsing.LongestRow = max(c.parsing.LongestRow, len(c.record))
	if limit := c.book.maxCopySize(); c.written > limit {
		return overLimit(r.line, "with its empty cells, the table", limit)
	}
	_, err := c.out.Write(c.record)
	return err
}

// take adds a cell to the evidence, and reports that it is not NULL.
func (c *copier) take(cell *cell, evidence *infer.Evidence, line int64) bool {
	c.notice(cell, line)
	switch {
	case cell.kind >= failure, cell.kind >= stored && slices.Contains(c.Options.Nulls, string(cell.text)):
		return false
	case cell.kind == stored:
		evidence.AddStored(cell.text, line)
	case cell.kind == duration:
		evidence.AddDuration(cell.text, line)
	case len(cell.text) > 0 && !evidence.Settled():
		evidence.AddText(cell.text, line)
	}
	return true
}

func (c *copier) appendQuoted(to, text []byte) []byte {
	to = append(to, '"')
	if bytes.ContainsAny(text, "\"\r\n") {
		c.parsing.Serial = c.parsing.Serial || bytes.ContainsAny(text, "\r\n")
		text = bytes.ReplaceAll(text, []byte(`"`), []byte(`""`))
	}
	return append(append(to, text...), '"')
}
