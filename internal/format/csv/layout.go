package csv

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"penstock/internal/grid"
	"penstock/internal/tabular"
)

// layout is where a file's table is, and how it is written.
type layout struct {
	dialect
	grid.Layout
	quotesAll bool // even the names are quoted, so quotes say nothing of a value

	// The rows start after offset bytes, on this line.
	offset int
	line   int64
	// What comes before them, for DuckDB to skip.
	skippedRows int
	skipped     oddities
	needsCopy   bool
}

func (r *reader) findLayout(h head, style quoting) (*layout, error) {
	l := &layout{line: 1}
	t, err := r.findTable(h, style, l)
	if err != nil {
		return nil, err
	}
	l.dialect = t.dialect
	if len(t.rows) == 0 {
		return l, r.layOutEmpty(h, l)
	}
	top := &t.rows[0]
	if err := checkText(h.data[:top.end], 1, l.newline); err != nil {
		return nil, err
	}
	if top.fault != nil {
		return nil, top.fault
	}
	if style == noQuotes && l.delimiter != '\t' && l.delimiter != '|' {
		return nil, badQuote(top.Line, "quotes cannot be ordinary text with this delimiter")
	}
	l.quotesAll, l.offset = top.allQuoted, top.start
	if l.LayOut(t.Table, r.Options); l.Header != nil {
		l.offset = top.end
	}
	l.padded = top.Indented && !slices.ContainsFunc(t.rows, func(r sampleRow) bool { return !r.spaced && len(r.Cells) > 1 })
	l.noteDialect()
	l.measureSkipped(h)
	return l, nil
}

// layOutEmpty checks that a file in which no table was found is empty.
func (r *reader) layOutEmpty(h head, l *layout) error {
	switch {
	case r.Options.HeaderRow > 1 && len(h.data) > 0:
		return &tabular.Error{Message: fmt.Sprintf("the file has no row at line %d", r.Options.HeaderRow), Hint: "correct `header_row`"}
	case !h.whole && len(bytes.Trim(h.data, "\r\n\t ,;|")) > 0 && len(h.data) >= maxRowSize:
		return rowTooLong(1)
	case !h.whole || len(bytes.Trim(separatorLine.ReplaceAll(h.data, nil), "\r\n\t ,;|\"\u00a0"+string(l.delimiter))) > 0:
		return &tabular.Error{Message: "the start of the file holds no table", Hint: "set `header_row` to the line of the header"}
	}
	l.offset = len(h.data)
	return nil
}

func (l *layout) noteDialect() {
	if l.padded {
		l.Note(l.TopLine, "removed the spaces around fields, since one follows every delimiter")
	}
	if l.quote == '\'' {
		l.Note(l.TopLine, "read single quotes as the quotes around fields")
	}
	switch l.quoting {
	case backslashQuotes:
		l.Note(0, `read \" as a quote and \\ as a backslash inside quoted fields`)
	case noQuotes:
		l.Warn(0, "read quotes as ordinary characters, since they do not enclose whole fields")
	case doubledQuotes:
	}
}

// measureSkipped looks at the text before the rows as DuckDB will when it skips it.
func (l *layout) measureSkipped(h head) {
	skipped := h.data[:l.offset]
	l.line += int64(bytes.Count(skipped, []byte{l.newline}))
	s := splitter{dialect: l.dialect}
	var err error
	for s.reset(skipped, 1); s.at < len(skipped) && err == nil; l.skippedRows++ {
		_, err = s.next()
	}
	l.skipped = s.oddities
	strayReturns := bytes.Count(skipped, []byte("\r")) != bytes.Count(skipped, []byte("\r\n"))
	// DuckDB misses a quote that follows a byte order mark, which matters if it hides a line break.
	hiddenQuote := h.form.Marked && l.isQuoted(h.data) && (s.quotedBreaks || l.offset == 0)
	l.needsCopy = err != nil || strayReturns || hiddenQuote || l.padded || l.newline == '\r' || l.quoting == backslashQuotes
}

// isLimit tells a row that is too wide from one that is badly quoted.
func isLimit(fault error) bool {
	return fault != nil && !errors.As(fault, new(quoteError))
}
