package ingest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"penstock/internal/disk"
	"penstock/internal/duck"
	"penstock/internal/format/csv"
	"penstock/internal/format/json"
	"penstock/internal/format/xlsx"
	"penstock/internal/quote"
	"penstock/internal/source"
	"penstock/internal/tabular"
	"penstock/internal/textfile"
)

// The formats, as source names them.
const (
	csvFormat     = "csv"
	jsonFormat    = "json"
	xlsxFormat    = "xlsx"
	parquetFormat = "parquet"
)

// sniffSize is how much of a text is looked at to tell its format.
const sniffSize = 4 << 10

// sniff tells JSON from CSV by how it starts, which in UTF-16 has zeros between.
func sniff(head []byte) string {
	head = bytes.TrimLeft(head, " \t\r\n\x00\ufeff\xff\xfe")
	if len(head) == 0 || head[0] == '{' || head[0] == '[' {
		return jsonFormat
	}
	return csvFormat
}

func sniffFile(in tabular.Input) (string, error) {
	text, err := textfile.Open(in.Path, in.Options.Encoding)
	if err != nil {
		return "", err
	}
	defer text.Close()
	head, err := io.ReadAll(io.LimitReader(text, sniffSize))
	return sniff(head), err
}

// readFile checks the rows of a file. One that a program posted has no notes among or around them.
func (in *intake) readFile(ctx context.Context, path string, settings source.Settings, posted bool) (err error) {
	input := tabular.Input{Path: path, Options: settings.Options, CopyPath: filepath.Join(in.folder, "copy")}
	format := settings.Format
	if format == "" {
		if format, err = sniffFile(input); err != nil {
			return err
		}
	}
	switch format {
	case jsonFormat:
		return in.readJSON(ctx, input, !posted)
	case parquetFormat:
		return in.readParquet(ctx, input)
	}
	cells, err := in.shape.Cells(input.Options, in)
	if err != nil {
		return err
	}
	// The table's names tell a header better than any guess.
	if input.Options.Header = cmp.Or(input.Options.Header, new(true)); format == xlsxFormat {
		in.result.Notes, err = xlsx.Walk(ctx, input, cells)
	} else {
		in.result.Notes, err = csv.Walk(ctx, input, posted, cells)
	}
	in.result.Notes = append(in.result.Notes, cells.Notes()...)
	return err
}

func (in *intake) readJSON(ctx context.Context, input tabular.Input, mayBeWrapped bool) error {
	if err := json.CheckOptions(input.Options); err != nil {
		return err
	}
	if mayBeWrapped || input.Options.Records != "" {
		each, err := in.shape.Records(input.Options, in)
		if err != nil {
			return err
		}
		var wrapped bool
		if wrapped, in.result.Notes, err = json.Unwrap(ctx, input, in.shape.Has, each); wrapped || err != nil {
			return err
		}
	}
	text, err := textfile.Open(input.Path, input.Options.Encoding)
	if err != nil {
		return err
	}
	defer text.Close()
	return in.shape.LongJSON(disk.Cancellable(ctx, text), input.Options, in)
}

// readParquet has the engine write the rows as JSON, which keeps every digit. A row's number stands for its line.
func (in *intake) readParquet(ctx context.Context, input tabular.Input) error {
	err := in.engines(ctx, func(engine *duck.Engine) error {
		readings, err := source.ReadParquet(ctx, engine, input)
		if err != nil {
			return err
		}
		r := readings[0]
		values := make([]string, len(r.Columns))
		for i, column := range r.Columns {
			if values[i] = quote.Name(column.Name); column.IsText() && in.shape.IsNested(column.Name) {
				values[i] = fmt.Sprintf("coalesce(try_cast(%s AS JSON), to_json(%[1]s)) AS %[1]s", values[i])
			}
		}
		in.result.Notes = r.Notes
		_, err = engine.Exec(ctx, duck.Statement{SQL: fmt.Sprintf("COPY (SELECT %s FROM (SELECT %s FROM %s([%s]%s))) TO %s (FORMAT json, COMPRESSION uncompressed, USE_TMP_FILE false)",
			strings.Join(values, ", "), r.Projection, r.Function, quote.Text(quote.Unglob(input.Path)), r.Arguments, quote.Text(input.CopyPath))})
		if failure, ok := errors.AsType[*duck.Error](err); ok && !strings.Contains(failure.Message, input.CopyPath) {
			return &tabular.Error{Message: failure.Message}
		}
		return err
	})
	if err != nil {
		return err
	}
	return in.readJSON(ctx, tabular.Input{Path: input.CopyPath}, false)
}
