// Package output writes rows as a file. DuckDB's COPY streams them, and for some formats a second
// pass in Go makes the final file from that.
package output

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"penstock/internal/format/xlsxout"
	"penstock/internal/quote"
	"penstock/internal/tabular"
)

// Version is part of an export's fingerprint. Raise it when the same rows would give other bytes.
const Version = 1

// DefaultSheet names the sheet of a workbook that has one.
const DefaultSheet = "Sheet1"

// Format is a way of writing rows.
type Format struct {
	Name   string
	Binary bool

	extensions []string
	options    string
	// selection reads the table in a form that the format holds exactly, and tells of any change.
	selection func(table string, columns []tabular.Column) (sql string, notes []string)
	// finish is nil when COPY writes the final file.
	finish func(ctx context.Context, to io.Writer, parts []Part) (notes []string, err error)
}

// Part is what one COPY wrote. Only a workbook has several, one for each sheet.
type Part = xlsxout.Sheet

var formats = []Format{
	{Name: "csv", extensions: []string{".csv", ".tsv", ".csv.gz", ".tsv.gz", ".csv.zst", ".tsv.zst"},
		options: "FORMAT csv, HEADER, COMPRESSION none", selection: CSVOptions{}.selection},
	{Name: "json", extensions: []string{".json"}, options: "FORMAT json, ARRAY true, COMPRESSION uncompressed", finish: finishJSON},
	{Name: "ndjson", extensions: []string{".ndjson", ".jsonl"}, options: "FORMAT json, COMPRESSION uncompressed", finish: finishJSON},
	{Name: "parquet", Binary: true, extensions: []string{".parquet"}, options: "FORMAT parquet", selection: rewriting(exactInParquet)},
	{Name: "xlsx", Binary: true, extensions: []string{".xlsx"}, options: xlsxout.CopyOptions, finish: xlsxout.Write,
		selection: func(table string, columns []tabular.Column) (string, []string) {
			return xlsxout.Select(table, columns), nil
		}},
}

// Named finds a format by the name that --format takes.
func Named(name string) (Format, bool) {
	if i := slices.IndexFunc(formats, func(f Format) bool { return f.Name == name }); i >= 0 {
		return formats[i], true
	}
	return Format{}, false
}

// Names lists the names that Named knows.
func Names() (names []string) {
	for _, format := range formats {
		names = append(names, format.Name)
	}
	return names
}

// ForFile finds the format that an export's extension asks for, and applies the options to it.
func ForFile(path string, options CSVOptions) (Format, error) {
	var known []string
	for _, format := range formats {
		for _, extension := range format.extensions {
			switch known = append(known, extension); {
			case !strings.HasSuffix(strings.ToLower(path), extension):
			case format.Name == "csv":
				return options.apply(format, extension)
			case options != CSVOptions{}:
				return Format{}, errors.New("delimiter, decimal, date_format and bom are for CSV files")
			default:
				return format, nil
			}
		}
	}
	return Format{}, fmt.Errorf("the format of %q is not known: an export ends in %s", path, strings.Join(known, ", "))
}

// CheckSheets reports a list of sheets that the format cannot hold.
func (f Format) CheckSheets(names []string) error {
	if f.Name != "xlsx" {
		return errors.New("only a workbook has sheets, so the file must end in .xlsx")
	}
	return xlsxout.CheckNames(names)
}

// Select is the query whose rows are to be copied, with each state as its value. The notes tell of columns whose type changes.
func (f Format) Select(table string, columns []tabular.Column) (sql string, notes []string) {
	if slices.ContainsFunc(columns, tabular.Column.IsState) {
		values, _ := rewriting(stateValue)(table, columns)
		table, columns = "("+values+")", tabular.Shown(columns)
	}
	if f.selection == nil {
		return "SELECT * FROM " + table, nil
	}
	return f.selection(table, columns)
}

func stateValue(column tabular.Column) (expression, note string) {
	if !column.IsState() {
		return "", ""
	}
	return column.ShownSQL(quote.Name(column.Name)), ""
}

// rewriting makes a selection from a rule that gives an expression for each column that needs one.
func rewriting(rule func(tabular.Column) (expression, note string)) func(string, []tabular.Column) (string, []string) {
	return func(table string, columns []tabular.Column) (sql string, notes []string) {
		var replaced []string
		for _, column := range columns {
			expression, note := rule(column)
			if expression != "" {
				replaced = append(replaced, expression+" AS "+quote.Name(column.Name))
			}
			if note != "" {
				notes = append(notes, note)
			}
		}
		if len(replaced) == 0 {
			return "SELECT * FROM " + table, nil
		}
		return "SELECT * REPLACE (" + strings.Join(replaced, ", ") + ") FROM " + table, notes
	}
}

// Copy gives what goes before and after a query to write its rows to path.
func (f Format) Copy(path string) (before, after string) {
	return "COPY (", fmt.Sprintf(") TO %s (%s, USE_TMP_FILE false)", quote.Text(path), f.options)
}

// Final reports whether COPY writes the final file, so that Finish would only copy it.
func (f Format) Final() bool { return f.finish == nil }

// Finish writes the final file from what COPY wrote. The notes tell of values that changed form.
func (f Format) Finish(ctx context.Context, to io.Writer, parts []Part) (notes []string, err error) {
	if f.Final() {
		return nil, reading(parts[0].Path, func(from io.Reader) error {
			_, err := io.Copy(to, from)
			return err
		})
	}
	parts = slices.Clone(parts)
	for i := range parts {
		parts[i].Columns = tabular.Shown(parts[i].Columns)
	}
	return f.finish(ctx, to, parts)
}

func reading(path string, use func(io.Reader) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(use(file), file.Close())
}
