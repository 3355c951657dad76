package csv

import (
	"fmt"
	"strings"

	"penstock/internal/infer"
	"penstock/internal/quote"
)

// duckLineSize is the longest row that read_csv takes unless it is told otherwise.
const duckLineSize = 2_000_000

// parsing is all that read_csv is told of a file, but for its columns.
type parsing struct {
	delimiter, quote     byte
	newline, compression string
	skip, longestRow     int
	serial               bool
	quotedNulls          bool // "" is NULL rather than empty text
}

func (l *layout) parsing(stored form, found *findings) parsing {
	p := parsing{
		delimiter: l.delimiter, quote: l.quote, newline: `\n`, compression: stored.compression,
		skip: l.skippedRows, longestRow: found.longestRow, serial: found.quotedBreaks || found.hasGaps(l),
		quotedNulls: l.quotedNulls(found),
	}
	if found.crlf {
		p.newline = `\r\n`
	}
	return p
}

// quotedNulls reports a file that quotes everything, so that "" is its only way to write NULL.
func (l *layout) quotedNulls(found *findings) bool {
	return l.quotesAll && !found.bareEmpty
}

// selectRows writes the SQL before and after the file's path.
func selectRows(p parsing, columns []infer.Column, kept []int, found *findings) (before, after string) {
	fields := make([]string, len(columns))
	values := make([]string, len(columns))
	for i, c := range columns {
		field, fieldType := fmt.Sprintf("c%d", i+1), c.Type
		values[i] = field
		emptyText := found.quotedEmpty[i] && !p.quotedNulls && !c.IsText()
		if emptyText {
			values[i] = "nullif(" + field + ", '')"
		}
		if found.rows == 0 {
			values[i] = "CAST(NULL AS " + c.Type + ")"
		} else if emptyText || !c.Plain() {
			values[i], fieldType = c.Convert(values[i]), "VARCHAR"
		}
		fields[i] = field + ": " + quote.Text(fieldType)
	}
	outputs := make([]string, len(kept))
	for i, column := range kept {
		outputs[i] = values[column] + " AS " + quote.Name(columns[column].Name)
	}
	before = "SELECT " + strings.Join(outputs, ", ")
	if found.rows == 0 {
		// read_csv refuses some files with no rows, so the path is only mentioned.
		return before + " WHERE ", " IS NULL"
	}
	return before + " FROM read_csv(", ", columns = {" + strings.Join(fields, ", ") + "}, " + p.options() + ")"
}

// options state the whole dialect. Detection stays on only for its estimate of the number of rows,
// without which DuckDB orders joins badly.
func (p parsing) options() string {
	quoteMark := quote.Text(strings.Trim(string(p.quote), "\x00"))
	options := fmt.Sprintf("delim = %s, quote = %s, escape = %[2]s, comment = '', new_line = '%s', skip = %d, "+
		"header = false, allow_quoted_nulls = %t, compression = '%s', hive_partitioning = false, sample_size = 1",
		quote.Text(string(p.delimiter)), quoteMark, p.newline, p.skip, p.quotedNulls, p.compression)
	size := p.longestRow + 1<<10
	if size > duckLineSize {
		options += fmt.Sprintf(", max_line_size = %d, buffer_size = %d", size, 2*size)
	}
	// The threads of read_csv lose their place if they start in a quoted field, at an empty line or
	// in a buffer that is not many rows long.
	if p.serial || size > duckLineSize {
		options += ", parallel = false"
	}
	return options
}
