package csv

import (
	"bytes"
	"fmt"
	"regexp"
	"unicode"

	"penstock/internal/infer"
	"penstock/internal/tabular"
)

// irregularity is a way in which a row differs from the rest of its table.
type irregularity int

const (
	emptyLine irregularity = iota
	blankRow
	commentRow
	repeatedHeader
	footerRow
	shortRow
	trailingDelimiter
	totalsRow
	irregularities
)

var totalsLabel = regexp.MustCompile(`(?i)^\W*((grand|sub|overall) ?-?)?(totals?|totale|totaal|total général|sum|summe|gesamt(summe)?|insgesamt|suma|итого|合計|合计|总计)($|[\s:(*])`)

// tally counts rows and keeps the line of the first.
type tally struct{ count, line int64 }

func (t *tally) merge(other tally) {
	if other.count > 0 && (t.count == 0 || other.line < t.line) {
		t.line = other.line
	}
	t.count += other.count
}

// rowFilter turns chunks into rows of data that are as wide as the table.
type rowFilter struct {
	splitter
	layout    *layout
	rows      []row
	irregular [irregularities]tally
}

func newRowFilter(l *layout) *rowFilter {
	return &rowFilter{splitter: splitter{dialect: l.dialect}, layout: l}
}

func (f *rowFilter) count(kind irregularity, r row) {
	f.irregular[kind].merge(tally{count: 1, line: r.line})
}

// load replaces f.rows with those of a chunk, and f.fields with a full row of fields for each.
func (f *rowFilter) load(c chunk) error {
	f.reset(c.data, c.line)
	f.rows = f.rows[:0]
	width := len(f.layout.names)
	for f.at < len(f.data) {
		r, err := f.next()
		if err != nil {
			return err
		}
		if kind, skip := f.skippable(r); skip {
			f.count(kind, r)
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
			f.count(trailingDelimiter, r)
			r.width, f.fields = width, f.fields[:r.first+width]
		}
		for range width - r.width {
			f.fields = append(f.fields, span(0, 0))
		}
		f.rows = append(f.rows, r)
	}
	if c.last {
		f.cutFooter()
		f.findTotals()
	}
	for _, r := range f.rows {
		if r.width < width {
			f.count(shortRow, r)
		}
	}
	return nil
}

func (f *rowFilter) skippable(r row) (irregularity, bool) {
	first, width := f.field(r, 0), len(f.layout.names)
	if r.width == width && len(first) > 0 && '0' <= first[0] && first[0] <= '9' {
		return 0, false
	}
	switch {
	case r.width == 1 && len(first) == 0:
		return emptyLine, true
	case f.blankFrom(r, 0):
		// In a table of one column, "" is how a program writes a row that must not be lost.
		return blankRow, width > 1 || !f.isQuoted(first)
	case r.width < width && bytes.HasPrefix(first, []byte("#")):
		return commentRow, true
	default:
		return repeatedHeader, f.repeatsHeader(r)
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

func (f *rowFilter) repeatsHeader(r row) bool {
	if r.width != len(f.layout.header) || r.width == 1 || !f.layout.namesAreText {
		return false
	}
	for i, cell := range f.layout.header {
		if string(f.inside(f.field(r, i))) != cell {
			return false
		}
	}
	return true
}

// cutFooter drops the notes below a table: last rows of one cell of words, which have no delimiter
// or follow a blank row.
func (f *rowFilter) cutFooter() {
	if len(f.layout.names) == 1 {
		return
	}
	end, bare := len(f.rows), true
	for i := end - 1; i > 0; i-- {
		r := f.rows[i]
		if !f.blankFrom(r, 1) || !isWords(f.field(r, 0)) {
			break
		}
		bare = bare && r.width == 1
		if bare || r.line > f.lastLine(f.rows[i-1])+1 {
			end = i
		}
	}
	for _, r := range f.rows[end:] {
		f.count(footerRow, r)
	}
	f.rows, f.fields = f.rows[:end], f.fields[:end*len(f.layout.names)]
}

func isWords(text []byte) bool {
	return bytes.ContainsFunc(text, unicode.IsLetter) || !bytes.ContainsFunc(text, unicode.IsDigit)
}

func (f *rowFilter) lastLine(r row) int64 {
	text := f.data[f.fields[r.first].Start:f.fields[r.first+r.width-1].End]
	return r.line + int64(bytes.Count(text, []byte{f.newline}))
}

// findTotals looks for a last row whose first words label it as a sum of the others.
func (f *rowFilter) findTotals() {
	if len(f.rows) < 2 {
		return
	}
	labelled := func(r row) bool {
		for column := range r.width {
			if text := infer.Trim(f.inside(f.field(r, column))); len(text) > 0 {
				return totalsLabel.Match(text[:min(len(text), 40)])
			}
		}
		return false
	}
	if last := f.rows[len(f.rows)-1]; labelled(last) && !labelled(f.rows[len(f.rows)-2]) {
		f.count(totalsRow, last)
	}
}
