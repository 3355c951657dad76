package cli

import (
	"bufio"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
)

// measuredRows is how many rows set the widths of the columns. Later rows are printed as they come.
const measuredRows = 1000

// table prints aligned columns.
type table struct {
	out    *bufio.Writer
	right  []bool
	widths []int
	// headings is the number of rows above the rule.
	headings int
	waiting  [][]string
	flushed  bool
}

func newTable(out io.Writer, right []bool, headings ...[]string) *table {
	t := &table{out: bufio.NewWriter(out), right: right, widths: make([]int, len(right)), headings: len(headings)}
	for _, heading := range headings {
		t.measure(heading)
	}
	return t
}

func (t *table) measure(cells []string) {
	for i, cell := range cells {
		cells[i] = harmless(cell, "")
		t.widths[i] = max(t.widths[i], width(cells[i]))
	}
	t.waiting = append(t.waiting, cells)
}

// width skips the search for graphemes in plain text, where it takes most of the time.
func width(text string) int {
	if utf8.RuneCountInString(text) == len(text) {
		return len(text)
	}
	return runewidth.StringWidth(text)
}

func (t *table) add(cells ...string) error {
	if t.measure(cells); t.flushed || len(t.waiting) > measuredRows {
		return t.printWaiting()
	}
	return nil
}

func (t *table) printWaiting() error {
	for i, cells := range t.waiting {
		if err := t.print(cells); err != nil {
			return err
		}
		if i == t.headings-1 && !t.flushed {
			rule := make([]string, len(t.widths))
			for i, width := range t.widths {
				rule[i] = strings.Repeat("─", width)
			}
			if err := t.print(rule); err != nil {
				return err
			}
		}
	}
	t.waiting, t.flushed = t.waiting[:0], true
	return nil
}

func (t *table) print(cells []string) error {
	padded := make([]string, len(cells))
	for i, cell := range cells {
		padding := strings.Repeat(" ", max(t.widths[i]-width(cell), 0))
		if padded[i] = cell + padding; t.right[i] {
			padded[i] = padding + cell
		}
	}
	_, err := t.out.WriteString(strings.TrimRight(strings.Join(padded, "  "), " ") + "\n")
	return err
}

func (t *table) close() error {
	if err := t.printWaiting(); err != nil {
		return err
	}
	return t.out.Flush()
}

// printTable prints rows that are all at hand.
func printTable(out io.Writer, right []bool, heading []string, rows [][]string) error {
	t := newTable(out, right, heading)
	for _, row := range rows {
		t.measure(row)
	}
	return t.close()
}

// shownCell tells NULL from the text NULL.
func shownCell(cell *string) string {
	switch {
	case cell == nil:
		return "NULL"
	case *cell == "NULL":
		return `"NULL"`
	}
	return *cell
}
