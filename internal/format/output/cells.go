package output

import (
	"context"
	"encoding/json"
	"io"

	"penstock/internal/disk"
	"penstock/internal/quote"
	"penstock/internal/tabular"
)

// Cells is the format that writes nothing, and calls each with the text of every row's cells. A nil
// cell is NULL.
func Cells(each func(cells []*string) error) Format {
	return Format{
		options: "FORMAT json, COMPRESSION uncompressed",
		selection: func(table string, columns []tabular.Column) (string, []string) {
			names := make([]string, len(columns))
			for i, column := range columns {
				names[i] = column.Name
			}
			return "SELECT [" + quote.List(names, func(name string) string { return quote.Name(name) + "::VARCHAR" }) + "] AS cells FROM " + table, nil
		},
		finish: func(ctx context.Context, _ io.Writer, parts []Part) ([]string, error) {
			return nil, reading(parts[0].Path, func(from io.Reader) error {
				decoder := json.NewDecoder(disk.Cancellable(ctx, from))
				for range parts[0].Rows {
					var row struct{ Cells []*string }
					if err := decoder.Decode(&row); err != nil {
						return err
					}
					if err := each(row.Cells); err != nil {
						return err
					}
				}
				return nil
			})
		},
	}
}
