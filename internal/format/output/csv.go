package output

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"penstock/internal/quote"
	"penstock/internal/tabular"
)

// CSVOptions suit a file to the program that will open it. Each zero field means the usual form.
type CSVOptions struct {
	Delimiter  string
	Decimal    string
	DateFormat string
	// BOM starts the file with a byte order mark, without which Excel does not take it for UTF-8.
	BOM bool
}

func (o CSVOptions) apply(f Format, extension string) (Format, error) {
	usual := ","
	switch {
	case strings.HasPrefix(extension, ".tsv"):
		usual = "\t"
	case o.Decimal == ",":
		usual = ";"
	}
	delimiter := cmp.Or(strings.Replace(o.Delimiter, "tab", "\t", 1), usual)
	if len(delimiter) != 1 || strings.ContainsAny(delimiter, "\"\r\n\x00") {
		return f, fmt.Errorf("the delimiter must be one ASCII character other than a quote, or tab, not %q", o.Delimiter)
	}
	compression := cmp.Or(map[string]string{".gz": "gzip", ".zst": "zstd"}[path.Ext(extension)], "none")
	f.options = fmt.Sprintf("FORMAT csv, HEADER, DELIMITER %s, COMPRESSION %s", quote.Text(delimiter), compression)
	f.selection = o.selection
	if o.BOM && compression != "none" {
		return f, errors.New("a compressed file takes no bom")
	}
	if plain := f; o.BOM {
		f.finish = func(ctx context.Context, to io.Writer, parts []Part) ([]string, error) {
			if _, err := io.WriteString(to, "\ufeff"); err != nil {
				return nil, err
			}
			return plain.Finish(ctx, to, parts)
		}
	}
	return f, nil
}

// SpreadsheetCSV is for a download, which people open in a spreadsheet. Text that one would take for a formula gets an
// apostrophe before it.
func SpreadsheetCSV() Format {
	const formulaStarts = "=+-@\t\r"
	f, _ := CSVOptions{BOM: true}.apply(formats[0], ".csv") // these options are valid
	f.selection = func(table string, columns []tabular.Column) (string, []string) {
		guarded := make([]string, len(columns))
		for i, column := range columns {
			cell, name := "cells."+quote.Name(column.Name), column.Name
			if !column.IsNumber() && !column.Is("DATE") && !column.Is("TIME") && column.Type != "BOOLEAN" {
				cell = fmt.Sprintf("if(%[1]s <> '' AND contains(%[2]s, left(%[1]s, 1)), %[3]s || %[1]s, %[1]s)", cell+"::VARCHAR", quote.Text(formulaStarts), quote.Text("'"))
			}
			if strings.IndexAny(name, formulaStarts) == 0 {
				name = "'" + name
			}
			guarded[i] = cell + " AS " + quote.Name(name)
		}
		plain, notes := CSVOptions{}.selection(table, columns)
		return "SELECT " + strings.Join(guarded, ", ") + " FROM (" + plain + ") AS cells", notes
	}
	return f
}

func (o CSVOptions) selection(table string, columns []tabular.Column) (string, []string) {
	sql, notes := rewriting(o.spell)(table, columns)
	// A lone NULL would be a blank line, which most readers skip. Outside text, "" means the same.
	if name := quote.Name(columns[0].Name); len(columns) == 1 && columns[0].Type != "VARCHAR" {
		sql = fmt.Sprintf("SELECT coalesce(%s::VARCHAR, '') AS %[1]s FROM (%s)", name, sql)
	}
	return sql, notes
}

func (o CSVOptions) spell(column tabular.Column) (expression, _ string) {
	name := quote.Name(column.Name)
	fraction := column.Type == "DOUBLE" || column.Type == "FLOAT" || (strings.HasPrefix(column.Type, "DECIMAL") && strings.HasSuffix(column.Type, ")"))
	moment := column.Type == "DATE" || (strings.HasPrefix(column.Type, "TIMESTAMP") && !strings.HasSuffix(column.Type, "]"))
	switch {
	case fraction && o.Decimal == ",":
		return "replace(CAST(" + name + " AS VARCHAR), '.', ',')", ""
	case moment && o.DateFormat != "":
		// The time of day follows in full. A date that the format would lose, as %y loses 1950, is refused.
		refusal := quote.Text(fmt.Sprintf("date_format %s cannot hold a date of column %q: ", o.DateFormat, column.Name))
		return fmt.Sprintf(`CASE WHEN try_strptime(strftime(%[1]s::DATE, %[2]s), %[2]s) IS NOT DISTINCT FROM %[1]s::DATE
			THEN strftime(%[1]s::DATE, %[2]s) || regexp_extract(%[1]s::VARCHAR, ' \d\d:.*') ELSE error(%[3]s || %[1]s::VARCHAR) END`,
			name, quote.Text(o.DateFormat), refusal), ""
	}
	return "", ""
}
