package xlsxout

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"penstock/internal/tabular"
)

// Column widths, in digits.
const (
	minWidth = 8
	maxWidth = 60
	margin   = 2
)

// layout is a sheet with all that must be known before its first row is written.
type layout struct {
	Sheet
	columns []column
}

type column struct {
	tabular.Column
	kind
	width  int
	millis bool // some time has a fraction of a second

	values, asText int64
	example        string // the first value that is written as text
}

func survey(ctx context.Context, sheet Sheet) (layout, error) {
	l := layout{Sheet: sheet, columns: make([]column, len(sheet.Columns))}
	for i, c := range sheet.Columns {
		if lengthInExcel([]byte(c.Name)) > maxTextLength {
			return l, fmt.Errorf("the name of column %d is longer than the %d characters that a cell holds", i+1, maxTextLength)
		}
		l.columns[i] = column{Column: c, kind: kindOf(c.Type), width: displayWidth([]byte(c.Name))}
	}
	space := make([]byte, 0, 64)
	err := sheet.eachRow(ctx, func(row int64, fields [][]byte) error {
		for i, text := range fields {
			if len(text) > maxTextLength && lengthInExcel(text) > maxTextLength {
				return fmt.Errorf("column %q has %d characters in row %d, and a cell holds %d; shorten it, or export CSV or Parquet",
					l.columns[i].Name, lengthInExcel(text), row, maxTextLength)
			}
			if text != nil {
				l.columns[i].add(text, space)
			}
		}
		return nil
	})
	return l, err
}

func (c *column) add(text, space []byte) {
	c.values++
	if len(text) > c.width && c.width < maxWidth {
		c.width = max(c.width, displayWidth(text))
	}
	if c.value != nil {
		if _, fits := c.value(space, text); fits {
			c.millis = c.millis || strings.HasSuffix(c.format, "ss") && bytes.IndexByte(text, '.') >= 0
			return
		}
	}
	if c.asText++; c.asText == 1 {
		c.example = fmt.Sprintf("%.60s", text)
	}
}

func (c *column) numberFormat() string {
	if c.millis {
		return c.format + ".000"
	}
	return c.format
}

// shownWidth leaves room for the whole format, or Excel would show ####.
func (c *column) shownWidth() int {
	return min(max(c.width, len(c.numberFormat()), minWidth)+margin, maxWidth)
}

func (l layout) notes() []string {
	var notes []string
	for _, c := range l.columns {
		var changes []string
		if isZoned(c.Type) && c.values > c.asText {
			changes = append(changes, "Excel has no time zones, so times are written as in the project's")
		}
		if c.limit != "" && c.asText == 1 {
			changes = append(changes, fmt.Sprintf("%s, so %q is written as text", c.limit, c.example))
		} else if c.limit != "" && c.asText > 1 {
			changes = append(changes, fmt.Sprintf("%s, so %d values such as %q are written as text", c.limit, c.asText, c.example))
		}
		if changes != nil {
			notes = append(notes, fmt.Sprintf("sheet %q, column %q: %s", l.Name, c.Name, strings.Join(changes, "; ")))
		}
	}
	return notes
}
