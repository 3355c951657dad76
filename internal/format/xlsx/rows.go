package xlsx

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"penstock/internal/grid"
	"penstock/internal/tabular"
)

// row holds the cells that are present, from left to right.
type row struct {
	line   int64
	hidden bool
	cells  []cell
	space  []byte
}

// rowScanner goes through the rows of a sheet.
type rowScanner struct {
	*scanner
	book   *workbook
	within area
	line   int64
	value  []byte
	merged []area
	// A shared string can be used any number of times, so the text has a limit of its own.
	textSize uint64
}

func (b *workbook) scanRows(ctx context.Context, s sheet, within area, use func(*rowScanner) error) error {
	return b.scan(ctx, s.part, maxSheetSize, func(s *scanner) error { return use(&rowScanner{scanner: s, book: b, within: within}) })
}

// nextRow reads the next row that is not blank into the space of an earlier one.
func (s *rowScanner) nextRow(r *row) bool {
	const keptMerges = 1 << 16
	for s.next() {
		if s.opens("mergeCell") && len(s.merged) < keptMerges {
			if name := s.attribute("ref"); strings.Contains(name, ":") {
				merged, _ := parseArea(name)
				s.merged = append(s.merged, merged)
			}
		} else if s.opens("row") && s.readRow(r) && s.err == nil {
			return true
		}
	}
	return false
}

func (s *rowScanner) readRow(r *row) (filled bool) {
	*r = row{line: s.line + 1, cells: r.cells[:0], space: r.space[:0]}
	for name, value, rest := cutAttribute(s.attributes); len(name) > 0; name, value, rest = cutAttribute(rest) {
		switch string(name) {
		case "r":
			r.line, _ = strconv.ParseInt(string(value), 10, 32)
		case "hidden":
			r.hidden = isTrue(value)
		}
	}
	if r.line <= s.line {
		s.err = damaged(s.line, "the next row is out of order")
	}
	if s.line = r.line; r.line < s.within.top || r.line > s.within.bottom {
		return false
	}
	size, column := 0, -1
	for depth := s.inside(); s.nextWithin(depth); {
		if !s.opens("c") {
			continue
		}
		c := s.readCell(r, column+1)
		switch size += len(c.text); {
		case c.column <= column:
			s.err = damaged(r.line, "the cells are out of order")
		case c.column >= maxColumns:
			s.err = &tabular.Error{Line: r.line, Message: fmt.Sprintf("the row has more than %d columns, which is the limit", maxColumns), Hint: "save the table as CSV"}
		case size > maxRowSize:
			s.err = overLimit(r.line, "the row", maxRowSize)
		case c.kind != absent && s.within.left <= c.column && c.column < s.within.right:
			r.cells, filled = append(r.cells, c), filled || !c.blank()
		}
		column = c.column
	}
	s.textSize += uint64(size)
	if limit := s.book.maxCopySize(); s.textSize > limit {
		s.err = overLimit(r.line, "the text of the sheet", limit)
	}
	return filled
}

// shown gives some columns of a row as a CSV file would have them.
func (r *row) shown(left, right int) grid.Row {
	cells := make([]string, right-left)
	for _, c := range r.cells {
		switch {
		case c.column < left || c.column >= right:
		case c.kind >= failure:
			cells[c.column-left] = "#N/A"
		default:
			cells[c.column-left] = string(c.text)
		}
	}
	return grid.NewRow(cells, r.line)
}
