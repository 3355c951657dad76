package csv

import (
	"slices"

	"penstock/internal/grid"
)

func (f *file) parsing() grid.Parsing {
	l, found := f.layout, f.found
	p := grid.Parsing{
		Delimiter: l.delimiter, Quote: l.quote, Newline: `\n`, Compression: f.form.Compression,
		Skip: l.skippedRows, LongestRow: found.longestRow, Serial: found.quotedBreaks || found.hasGaps(l),
		QuotedNulls: l.quotedNulls(found),
	}
	if found.crlf {
		p.Newline = `\r\n`
	}
	return p
}

// quotedNulls reports a file that quotes everything, so that "" is its only way to write NULL.
func (l *layout) quotedNulls(found *findings) bool {
	return l.quotesAll && !found.bareEmpty
}

// quotedEmpties names the columns that hold "" in any file, so that all files can agree in their SQL.
func quotedEmpties(files []*file, settled []grid.Settled) map[string]bool {
	names := map[string]bool{}
	for i, f := range files {
		for k, position := range settled[i].Positions {
			if f.found.rows > 0 && f.found.quotedEmpty[position] {
				names[settled[i].Columns[k].Name] = true
			}
		}
	}
	return names
}

// selectRows leaves to read_csv the columns that it reads exactly, and converts the others from text.
func (f *file) selectRows(s *grid.Settled, p grid.Parsing, quotedEmpty map[string]bool) {
	fieldTypes := slices.Repeat([]string{"VARCHAR"}, len(f.layout.Names))
	values := make([]string, len(s.Kept))
	for i, c := range s.Kept {
		values[i] = grid.Field(s.Positions[i])
		switch {
		case quotedEmpty[c.Name] && !p.QuotedNulls && !c.IsText():
			values[i] = c.Convert("nullif(" + values[i] + ", '')")
		case !c.Plain():
			values[i] = c.Convert(values[i])
		default:
			fieldTypes[s.Positions[i]] = c.Type
		}
	}
	p.Select(&s.Reading, fieldTypes, values)
}
