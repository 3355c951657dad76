// Package xlsxout writes tables as an Excel workbook, in memory that does not grow with their rows.
//
// The engine copies each table to a scratch file, using Select and CopyOptions. Write reads every
// file twice: first to size the columns and find what Excel would refuse, then to write the cells.
// It writes the XML itself, because the stream writer of excelize keeps the whole archive in memory.
package xlsxout

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"penstock/internal/quote"
	"penstock/internal/tabular"
)

// CopyOptions are the options of the COPY that writes a scratch file.
const CopyOptions = `FORMAT csv, HEADER false, DELIMITER ',', QUOTE '"', ESCAPE '"', NEW_LINE '\n', COMPRESSION none`

// The limits of Excel.
const (
	MaxRows       = 1<<20 - 1 // below the header
	maxColumns    = 1 << 14
	maxTextLength = 1<<15 - 1
	maxNameLength = 31
)

// Sheet is a table whose rows are in the scratch file at Path.
type Sheet struct {
	Name    string
	Columns []tabular.Column
	Rows    int64
	Path    string
}

// Select gives the query whose rows make a scratch file. The table's name is already quoted.
func Select(table string, columns []tabular.Column) string {
	values := make([]string, len(columns))
	for i, column := range columns {
		values[i] = quote.Name(column.Name)
		if isZoned(column.Type) {
			// When clocks go back, two instants share a local time. One of them keeps its offset.
			local := fmt.Sprintf("TRY_CAST(%s AS %s)", values[i], localTypes[column.Type])
			values[i] = fmt.Sprintf("CASE WHEN TRY_CAST(%[1]s AS %[2]s) = %[3]s THEN %[1]s::VARCHAR ELSE %[3]s::VARCHAR END",
				local, column.Type, values[i])
		}
	}
	return "SELECT " + strings.Join(values, ", ") + " FROM " + table
}

// CheckNames reports the first name that Excel would refuse for a sheet of one workbook.
func CheckNames(names []string) error {
	taken := map[string]string{}
	for _, name := range names {
		folded := strings.ToUpper(name)
		switch {
		case name == "":
			return errors.New("a sheet needs a name")
		case lengthInExcel([]byte(name)) > maxNameLength:
			return fmt.Errorf("sheet name %q is longer than the %d characters that Excel allows", name, maxNameLength)
		case strings.ContainsAny(name, `:\/?*[]`) || strings.ContainsFunc(name, unicode.IsControl):
			return fmt.Errorf(`sheet name %q has a control character or one of : \ / ? * [ ], which Excel does not allow`, name)
		case strings.Trim(name, "'") != name:
			return fmt.Errorf("sheet name %q starts or ends with an apostrophe, which Excel does not allow", name)
		case folded == "HISTORY":
			return fmt.Errorf("sheet name %q is reserved by Excel", name)
		case taken[folded] != "":
			return fmt.Errorf("sheets %q and %q have the same name in Excel", taken[folded], name)
		}
		taken[folded] = name
	}
	return nil
}

// Write writes a workbook, and gives a note for each column with values that changed their form.
// If Excel cannot hold the sheets, it writes nothing.
func Write(ctx context.Context, to io.Writer, sheets []Sheet) (notes []string, err error) {
	if err := checkSheets(sheets); err != nil {
		return nil, err
	}
	layouts := make([]layout, len(sheets))
	for i, sheet := range sheets {
		if layouts[i], err = survey(ctx, sheet); err != nil {
			return nil, fmt.Errorf("sheet %q: %w", sheet.Name, err)
		}
		notes = append(notes, layouts[i].notes()...)
	}
	if err := writeWorkbook(ctx, to, layouts); err != nil {
		return nil, err
	}
	return notes, nil
}

func checkSheets(sheets []Sheet) error {
	if len(sheets) == 0 {
		return errors.New("a workbook needs at least one sheet")
	}
	names := make([]string, len(sheets))
	for i, sheet := range sheets {
		names[i] = sheet.Name
		if sheet.Rows > MaxRows {
			return fmt.Errorf("sheet %q has %d rows, and Excel holds %d below the header; filter them, or export CSV or Parquet",
				sheet.Name, sheet.Rows, MaxRows)
		}
		if len(sheet.Columns) > maxColumns {
			return fmt.Errorf("sheet %q has %d columns, and Excel holds %d; select fewer, or export CSV or Parquet",
				sheet.Name, len(sheet.Columns), maxColumns)
		}
	}
	return CheckNames(names)
}
