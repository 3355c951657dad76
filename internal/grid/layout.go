package grid

import (
	"fmt"
	"slices"

	"penstock/internal/infer"
	"penstock/internal/tabular"
)

// Layout is where a table starts and what its columns are called. An empty file has no Names.
type Layout struct {
	Notebook
	Names   []string
	Header  []string // its cells as written; nil if the table has none
	TopLine int64

	rules        *infer.Rules
	namesAreText bool // so a row that equals the header is not data
}

// LayOut takes the top of a table that has rows.
func (l *Layout) LayOut(t *Table, options tabular.Options) {
	l.rules, l.TopLine = t.rules, t.Rows[0].Line
	l.noteTitles(t)
	l.nameColumns(t, options)
}

func (l *Layout) noteTitles(t *Table) {
	if len(t.Above) == 0 {
		return
	}
	first := t.Above[0].Line
	message := "skipped " + infer.Count(l.TopLine-first, "line") + " above the table"
	if titles := withoutBlanks(t.Above); len(titles) > 0 {
		message += fmt.Sprintf(", from %.60q on", titles[0].Cells[titles[0].start()])
	}
	if t.doubtful {
		l.Warn(first, "%s; set `header_row` to settle where it starts", message)
	} else {
		l.Note(first, "%s", message)
	}
}

func (l *Layout) nameColumns(t *Table, options tabular.Options) {
	top := &t.Rows[0]
	hasHeader := options.Header == nil || *options.Header
	if options.Header == nil && options.HeaderRow == 0 {
		var doubt string
		if hasHeader, doubt = t.guessHeader(); doubt != "" {
			l.Warn(top.Line, "%s; set `header` or `header_row` to settle it", doubt)
		}
	}
	cells := make([]string, len(top.Cells))
	if hasHeader {
		l.Header, cells, l.namesAreText = top.Cells, top.Cells, t.NamesOverValues()
		if width := usualWidth(t.Rows[1:]); top.Reach() <= width && width < len(cells) {
			cells = cells[:width]
			l.Note(top.Line, "ignored the delimiter at the end of the header")
		}
	}
	names, notes := infer.Names(cells, top.Line)
	l.Names, l.Notes = names, append(l.Notes, notes...)
}

// RepeatsHeader reports a row that is the header once more.
func (l *Layout) RepeatsHeader(width int, cell func(column int) []byte) bool {
	if width != len(l.Header) || width == 1 || !l.namesAreText {
		return false
	}
	for i, name := range l.Header {
		if string(cell(i)) != name {
			return false
		}
	}
	return true
}

// Pin adds the place of the table to the options.
func (l *Layout) Pin(options tabular.Options) tabular.Options {
	if l.Names != nil {
		options.Header, options.HeaderRow = new(l.Header != nil), int(l.TopLine)
	}
	return options
}

// Agrees reports that both layouts take the same rows under the same names.
func (l *Layout) Agrees(other *Layout) bool {
	return l.TopLine == other.TopLine && l.namesAreText == other.namesAreText &&
		slices.Equal(l.Names, other.Names) && slices.Equal(l.Header, other.Header)
}
