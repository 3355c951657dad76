package csv

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"penstock/internal/infer"
	"penstock/internal/tabular"
)

// notebook collects what the user is told.
type notebook struct{ notes []tabular.Note }

func (n *notebook) note(line int64, format string, arguments ...any) {
	n.notes = append(n.notes, tabular.Note{Line: line, Message: fmt.Sprintf(format, arguments...)})
}

func (n *notebook) warn(line int64, format string, arguments ...any) {
	n.note(line, format, arguments...)
	n.notes[len(n.notes)-1].Warning = true
}

// layout is where a file's table is, and how it is written.
type layout struct {
	dialect
	notebook
	names        []string
	header       []string // its cells as written; nil if the file has none
	namesAreText bool     // so a row that equals the header is not data
	topLine      int64
	quotesAll    bool // even the names are quoted, so quotes say nothing of a value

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
		return nil, badQuote(top.line, "quotes cannot be ordinary text with this delimiter")
	}
	l.topLine, l.quotesAll, l.offset = top.line, top.allQuoted, top.start
	l.noteTitles(t)
	l.nameColumns(t, r.Options)
	l.padded = top.indented && !slices.ContainsFunc(t.rows, func(r sampleRow) bool { return !r.spaced && len(r.cells) > 1 })
	l.noteDialect()
	l.measureSkipped(h)
	return l, nil
}

// layOutEmpty gives a file with no text the declared columns, or one, so that SQL can still read it.
func (r *reader) layOutEmpty(h head, l *layout) error {
	switch {
	case r.Options.HeaderRow > 1:
		return &tabular.Error{Message: fmt.Sprintf("the file has no row at line %d", r.Options.HeaderRow), Hint: "correct `header_row`"}
	case !h.whole && len(bytes.Trim(h.data, "\r\n\t ,;|")) > 0 && len(h.data) >= maxRowSize:
		return rowTooLong(1)
	case !h.whole || len(bytes.Trim(separatorLine.ReplaceAll(h.data, nil), "\r\n\t ,;|\"\u00a0"+string(l.delimiter))) > 0:
		return &tabular.Error{Message: "the start of the file holds no table", Hint: "set `header_row` to the line of the header"}
	}
	for _, column := range r.Options.Types {
		l.names = append(l.names, column.Name)
	}
	if l.names == nil {
		l.names, _ = infer.Names([]string{""}, 0)
	}
	l.offset = len(h.data)
	l.warn(0, "the file is empty")
	return nil
}

func (l *layout) noteTitles(t *table) {
	if len(t.above) == 0 {
		return
	}
	first := t.above[0].line
	message := "skipped " + infer.Count(l.topLine-first, "line") + " above the table"
	if titles := withoutBlanks(t.above); len(titles) > 0 {
		message += fmt.Sprintf(", from %.60q on", titles[0].cells[0])
	}
	if t.doubtful {
		l.warn(first, "%s; set `header_row` to settle where it starts", message)
	} else {
		l.note(first, "%s", message)
	}
}

func (l *layout) nameColumns(t *table, options tabular.Options) {
	top := &t.rows[0]
	hasHeader := options.Header == nil || *options.Header
	if options.Header == nil && options.HeaderRow == 0 {
		var doubt string
		if hasHeader, doubt = t.guessHeader(); doubt != "" {
			l.warn(top.line, "%s; set `header` or `header_row` to settle it", doubt)
		}
	}
	cells := make([]string, len(top.cells))
	if hasHeader {
		l.header, l.offset = top.cells, top.end
		cells, l.namesAreText = top.cells, t.vote(t.rows).against > 0
		if width := usualWidth(t.rows[1:]); top.reach() <= width && width < len(cells) {
			cells = cells[:width]
			l.note(top.line, "ignored the delimiter at the end of the header")
		}
	}
	names, notes := infer.Names(cells, top.line)
	l.names, l.notes = names, append(l.notes, notes...)
}

func (l *layout) noteDialect() {
	if l.padded {
		l.note(l.topLine, "removed the spaces around fields, since one follows every delimiter")
	}
	if l.quote == '\'' {
		l.note(l.topLine, "read single quotes as the quotes around fields")
	}
	switch l.quoting {
	case backslashQuotes:
		l.note(0, `read \" as a quote and \\ as a backslash inside quoted fields`)
	case noQuotes:
		l.warn(0, "read quotes as ordinary characters, since they do not enclose whole fields")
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
	hiddenQuote := h.form.marked && l.isQuoted(h.data) && (s.quotedBreaks || l.offset == 0)
	l.needsCopy = err != nil || strayReturns || hiddenQuote || l.padded || l.newline == '\r' || l.quoting == backslashQuotes
}

// keptColumns leaves out the columns with neither a name nor a value, as a trailing delimiter makes.
func (l *layout) keptColumns(found *findings, declared []string) ([]int, []tabular.Note) {
	var kept []int
	var n notebook
	for i, name := range l.names {
		unnamed := l.header != nil && isBlank(l.header[i])
		trailing := l.header == nil && i > 0 && i == len(l.names)-1
		if (unnamed || trailing) && declared[i] == "" && found.evidence[i].Empty() {
			n.note(l.topLine, "left out column %d, which has no name and no values", i+1)
			continue
		}
		if kept = append(kept, i); unnamed {
			n.note(l.topLine, "column %d has no name, and is called %q", i+1, name)
		}
	}
	return kept, n.notes
}

// isLimit tells a row that is too wide from one that is badly quoted.
func isLimit(fault error) bool {
	return fault != nil && !errors.As(fault, new(quoteError))
}
