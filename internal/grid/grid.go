// Package grid finds the table among rows of cells, by the same rules for CSV files and workbooks.
//
// A reader gives Find its first rows and gets a Layout. It then goes through the remaining rows to
// fill a Survey, and Settle turns the surveys of all files into readings.
package grid

import "strings"

// Row is a row of a file, as text.
type Row struct {
	Cells          []string
	Filled         int // how many cells are not blank
	Line, LastLine int64
	Indented       bool // some cell starts with a space, as after a comma in a sentence
}

// NewRow makes a row that takes up one line.
func NewRow(cells []string, line int64) Row {
	r := Row{Cells: cells, Line: line, LastLine: line}
	for _, cell := range cells {
		if !IsBlank(cell) {
			r.Filled++
		}
	}
	return r
}

// Reach is the width of the row without the blank cells at its end.
func (r *Row) Reach() int {
	reach := len(r.Cells)
	for reach > 0 && IsBlank(r.Cells[reach-1]) {
		reach--
	}
	return reach
}

// start is the position of the first cell that is not blank, or else the row's width.
func (r *Row) start() int {
	start := 0
	for start < len(r.Cells) && IsBlank(r.Cells[start]) {
		start++
	}
	return start
}

func (r *Row) cell(column int) string {
	if column < len(r.Cells) {
		return r.Cells[column]
	}
	return ""
}

func (r *Row) isComment() bool {
	return strings.HasPrefix(r.Cells[0], "#")
}

// Extent gives the first column in which the rows have a value, and the one past the last.
func Extent(rows []Row) (left, right int) {
	for _, r := range rows {
		if r.Filled > 0 {
			if start := r.start(); right == 0 || start < left {
				left = start
			}
			right = max(right, r.Reach())
		}
	}
	return left, right
}

// IsBlank reports a cell with nothing to see.
func IsBlank(cell string) bool {
	return strings.TrimSpace(cell) == ""
}
