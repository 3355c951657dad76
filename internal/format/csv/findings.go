package csv

import (
	"penstock/internal/grid"
	"penstock/internal/infer"
)

// findings are what a pass has learnt from some or all of the rows.
type findings struct {
	oddities
	rows        int64
	evidence    []*infer.Evidence
	irregular   grid.Irregular
	undecodable grid.Tally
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
		f.irregular[kind].Merge(t)
	}
	f.rows += other.rows
	f.undecodable.Merge(other.undecodable)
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
		harmless := grid.Irregularity(kind) == grid.TotalsRow || grid.Irregularity(kind) == grid.EmptyLine && len(l.Names) > 1
		if t.Count > 0 && !harmless {
			return true
		}
	}
	return f.lf && f.crlf || f.looseQuotes || f.strayBreaks
}

// hasGaps reports empty lines, other than line feeds after the last row.
func (f *findings) hasGaps(l *layout) bool {
	empty := f.irregular[grid.EmptyLine]
	return empty.Count > 0 && (f.crlf || empty.Line < l.line+f.rows)
}
