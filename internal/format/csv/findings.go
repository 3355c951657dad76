package csv

import (
	"penstock/internal/infer"
	"penstock/internal/tabular"
)

// findings are what a pass has learnt from some or all of the rows.
type findings struct {
	oddities
	rows        int64
	evidence    []*infer.Evidence
	irregular   [irregularities]tally
	undecodable tally
	strayBreaks bool
	quotedEmpty []bool // by column
	bareEmpty   bool
}

func (f *findings) merge(other *findings) {
	if f.evidence == nil {
		f.evidence, f.quotedEmpty = other.evidence, other.quotedEmpty
	} else {
		for i, e := range other.evidence {
			f.evidence[i].Merge(e)
			f.quotedEmpty[i] = f.quotedEmpty[i] || other.quotedEmpty[i]
		}
	}
	for kind, t := range other.irregular {
		f.irregular[kind].merge(t)
	}
	f.rows += other.rows
	f.undecodable.merge(other.undecodable)
	f.strayBreaks = f.strayBreaks || other.strayBreaks
	f.bareEmpty = f.bareEmpty || other.bareEmpty
	f.lf, f.crlf = f.lf || other.lf, f.crlf || other.crlf
	f.looseQuotes = f.looseQuotes || other.looseQuotes
	f.quotedBreaks = f.quotedBreaks || other.quotedBreaks
	f.longestRow = max(f.longestRow, other.longestRow)
}

// needsCopy reports that DuckDB would refuse the rows, or see other ones.
func (f *findings) needsCopy(l *layout) bool {
	for kind, t := range f.irregular {
		// DuckDB skips empty lines, except in a table of one column.
		harmless := irregularity(kind) == totalsRow || irregularity(kind) == emptyLine && len(l.names) > 1
		if t.count > 0 && !harmless {
			return true
		}
	}
	return f.lf && f.crlf || f.looseQuotes || f.strayBreaks
}

// hasGaps reports empty lines, other than line feeds after the last row.
func (f *findings) hasGaps(l *layout) bool {
	empty := f.irregular[emptyLine]
	return empty.count > 0 && (f.crlf || empty.line < l.line+f.rows)
}

func (f *findings) notes(l *layout) []tabular.Note {
	var n notebook
	blank := f.irregular[emptyLine]
	if blank.merge(f.irregular[blankRow]); blank.count > 0 {
		n.note(blank.line, "skipped %s", infer.Count(blank.count, "blank row"))
	}
	if t := f.irregular[commentRow]; t.count > 0 {
		n.warn(t.line, "skipped %s with # at the start and too few fields", infer.Count(t.count, "line"))
	}
	if t := f.irregular[repeatedHeader]; t.count > 0 {
		n.note(t.line, "skipped %s of the header", infer.Count(t.count, "repeat"))
	}
	if t := f.irregular[footerRow]; t.count > 0 {
		n.warn(t.line, "skipped %s of text below the table", infer.Count(t.count, "line"))
	}
	if t := f.irregular[shortRow]; t.count > 0 {
		n.warn(t.line, "filled up %s of fewer than %d fields with NULL", infer.Count(t.count, "row"), len(l.names))
	}
	if t := f.irregular[trailingDelimiter]; t.count >= f.rows && t.count > 0 {
		n.note(t.line, "ignored the delimiter at the end of each row")
	} else if t.count > 0 {
		n.warn(t.line, "ignored empty fields past the last column in %s; an unquoted delimiter may have shifted the values", infer.Count(t.count, "row"))
	}
	if t := f.irregular[totalsRow]; t.count > 0 {
		n.warn(t.line, "the last row, on line %d, looks like a total of the others; it was kept, so filter it out before summing", t.line)
	}
	if t := f.undecodable; t.count > 0 {
		n.warn(t.line, "the text holds U+FFFD, which stands for bytes that could not be decoded; check `encoding`")
	}
	return n.notes
}
