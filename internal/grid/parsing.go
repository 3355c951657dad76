package grid

import (
	"bytes"
	"fmt"
	"strings"

	"penstock/internal/quote"
	"penstock/internal/tabular"
)

// duckLineSize is the longest row that read_csv takes unless it is told otherwise.
const duckLineSize = 2_000_000

// Parsing is all that read_csv is told of a file, but for its columns.
type Parsing struct {
	Delimiter, Quote     byte
	Newline, Compression string
	Skip, LongestRow     int
	Serial               bool
	QuotedNulls          bool // "" is NULL rather than empty text
}

// CopyParsing suits a copy that starts with CopyHeader and has its rows as RFC 4180 does.
func CopyParsing() Parsing {
	return Parsing{Delimiter: ',', Quote: '"', Newline: `\n`, Compression: "none", Skip: 1}
}

// CopyHeader is a line to skip, which keeps DuckDB from taking the start of a value for a byte order mark.
func CopyHeader(fields int) []byte {
	return append(bytes.Repeat([]byte("_,"), fields-1), "_\n"...)
}

// Field names a field of the file in SQL.
func Field(position int) string {
	return fmt.Sprintf("c%d", position+1)
}

// Select completes a reading. The file's fields have the given types, and the values are SQL over
// them, one for each of the reading's columns.
func (p Parsing) Select(r *tabular.Reading, fieldTypes, values []string) {
	fields, outputs := make([]string, len(fieldTypes)), make([]string, len(values))
	for i, fieldType := range fieldTypes {
		fields[i] = Field(i) + ": " + quote.Text(fieldType)
	}
	for i, value := range values {
		outputs[i] = value + " AS " + quote.Name(r.Columns[i].Name)
	}
	r.Projection, r.Function = strings.Join(outputs, ", "), "read_csv"
	r.Arguments = ", columns = {" + strings.Join(fields, ", ") + "}, " + p.options()
}

// options state the whole dialect. Detection stays on only for its estimate of the number of rows,
// without which DuckDB orders joins badly.
func (p Parsing) options() string {
	quoteMark := quote.Text(strings.Trim(string(p.Quote), "\x00"))
	options := fmt.Sprintf("delim = %s, quote = %s, escape = %[2]s, comment = '', new_line = '%s', skip = %d, "+
		"header = false, allow_quoted_nulls = %t, compression = '%s', hive_partitioning = false, sample_size = 1",
		quote.Text(string(p.Delimiter)), quoteMark, p.Newline, p.Skip, p.QuotedNulls, p.Compression)
	size := p.LongestRow + 1<<10
	if size > duckLineSize {
		options += fmt.Sprintf(", max_line_size = %d, buffer_size = %d", size, 2*size)
	}
	// The threads of read_csv lose their place if they start in a quoted field, at an empty line or
	// in a buffer that is not many rows long.
	if p.Serial || size > duckLineSize {
		options += ", parallel = false"
	}
	return options
}
