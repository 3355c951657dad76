// Package output writes rows as a file, through DuckDB's COPY.
package output

import (
	"fmt"
	"slices"
	"strings"

	"penstock/internal/quote"
	"penstock/internal/tabular"
)

// Version is part of an export's fingerprint. Raise it when the same rows would give other bytes.
const Version = 1

// Format is a way of writing rows.
type Format struct {
	Name      string
	Binary    bool
	extension string
	options   string
	// exact rewrites a column that the format would otherwise change silently.
	exact func(column tabular.Column) (expression, note string)
	// Finish, when set, mends the file that COPY wrote.
	Finish Filter
}

var formats = []Format{
	{Name: "csv", extension: ".csv", options: "FORMAT csv, HEADER, COMPRESSION none"},
	{extension: ".csv.gz", options: "FORMAT csv, HEADER, COMPRESSION gzip"},
	{extension: ".tsv", options: "FORMAT csv, HEADER, DELIMITER '\t', COMPRESSION none"},
	{Name: "json", options: "FORMAT json, ARRAY true, COMPRESSION uncompressed", Finish: quoteNonFinite},
	{Name: "ndjson", options: "FORMAT json, COMPRESSION uncompressed", Finish: quoteNonFinite},
	{Name: "parquet", Binary: true, extension: ".parquet", options: "FORMAT parquet", exact: exactInParquet},
}

func find(match func(Format) bool) (Format, bool) {
	if i := slices.IndexFunc(formats, match); i >= 0 {
		return formats[i], true
	}
	return Format{}, false
}

func list(field func(Format) string) []string {
	var values []string
	for _, format := range formats {
		if field(format) != "" {
			values = append(values, field(format))
		}
	}
	return values
}

// Named finds a format by the name that --format takes.
func Named(name string) (Format, bool) {
	return find(func(f Format) bool { return name != "" && f.Name == name })
}

// Names lists the names that Named knows.
func Names() []string { return list(func(f Format) string { return f.Name }) }

// ForFile finds the format that an export's extension asks for.
func ForFile(path string) (Format, bool) {
	return find(func(f Format) bool { return f.extension != "" && strings.HasSuffix(strings.ToLower(path), f.extension) })
}

// Extensions lists the extensions that ForFile knows.
func Extensions() []string { return list(func(f Format) string { return f.extension }) }

// Select reads a table in the types that the format holds exactly. The notes tell of any change.
func (f Format) Select(table string, columns []tabular.Column) (sql string, notes []string) {
	var replaced []string
	for _, column := range columns {
		if f.exact == nil {
			break
		}
		expression, note := f.exact(column)
		if expression != "" {
			replaced = append(replaced, expression+" AS "+quote.Name(column.Name))
		}
		if note != "" {
			notes = append(notes, note)
		}
	}
	selection := "*"
	if len(replaced) > 0 {
		selection = "* REPLACE (" + strings.Join(replaced, ", ") + ")"
	}
	return "SELECT " + selection + " FROM " + table, notes
}

// Copy gives what goes before and after a query to write its rows to path.
func (f Format) Copy(path string) (before, after string) {
	return "COPY (", fmt.Sprintf(") TO %s (%s, USE_TMP_FILE false)", quote.Text(path), f.options)
}
