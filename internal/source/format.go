package source

import (
	"context"
	"path"
	"reflect"
	"slices"
	"strings"

	"penstock/internal/duck"
	"penstock/internal/format/csv"
	"penstock/internal/format/json"
	"penstock/internal/format/parquet"
	"penstock/internal/format/xlsx"
	"penstock/internal/tabular"
)

type reader func(context.Context, *duck.Engine, []tabular.Input) ([]tabular.Reading, error)

type format struct {
	name       string
	extensions []string
	// loose extensions are read when a file is named, but do not make a file in data/ a source.
	loose      []string
	mediaTypes []string
	version    int
	// columnar means that a scan reads only what it needs. Any other scan parses the whole file.
	columnar bool
	read     reader
}

var formats = []*format{
	{name: "csv", extensions: []string{".csv", ".tsv"}, loose: []string{".txt", ".tab", ".psv", ".dat"},
		mediaTypes: []string{"text/csv", "text/tab-separated-values"}, version: csv.Version, read: inGo(csv.ReadAll)},
	{name: "json", extensions: []string{".json", ".ndjson", ".jsonl"},
		mediaTypes: []string{"application/json", "application/x-ndjson", "application/jsonl"}, version: json.Version, read: inGo(json.Read)},
	// The reader explains what to do with an .xls file.
	{name: "xlsx", extensions: []string{".xlsx", ".xlsm"}, loose: []string{".xls"},
		mediaTypes: []string{"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}, version: xlsx.Version, read: inGo(xlsx.ReadAll)},
	{name: "parquet", extensions: []string{".parquet"}, mediaTypes: []string{"application/vnd.apache.parquet"},
		version: parquet.Version, columnar: true, read: readParquet},
}

func inGo(read func(context.Context, []tabular.Input) ([]tabular.Reading, error)) reader {
	return func(ctx context.Context, _ *duck.Engine, inputs []tabular.Input) ([]tabular.Reading, error) {
		return read(ctx, inputs)
	}
}

func readParquet(ctx context.Context, engine *duck.Engine, inputs []tabular.Input) ([]tabular.Reading, error) {
	if !reflect.ValueOf(inputs[0].Options).IsZero() {
		return nil, &tabular.Error{Message: "a Parquet file takes no options or column types", Hint: "it states its own; cast a column in a node"}
	}
	return parquet.ReadAll(ctx, engine, inputs)
}

func findFormat(match func(*format) bool) *format {
	if i := slices.IndexFunc(formats, match); i >= 0 {
		return formats[i]
	}
	return nil
}

// Formats lists the names that a source's `format:` takes.
func Formats() []string {
	var names []string
	for _, f := range formats {
		names = append(names, f.name)
	}
	return names
}

func formatNamed(name string) *format {
	return findFormat(func(f *format) bool { return f.name == name })
}

// split takes the format and compression extensions off a file's name.
func split(file string) (name, extension string) {
	name = path.Base(file)
	if last := strings.ToLower(path.Ext(name)); last == ".gz" || last == ".zst" {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return strings.TrimSuffix(name, path.Ext(name)), strings.ToLower(path.Ext(name))
}

func formatOf(file string) *format {
	_, extension := split(file)
	return findFormat(func(f *format) bool {
		return slices.Contains(f.extensions, extension) || slices.Contains(f.loose, extension)
	})
}

// Name is a file's name less its extensions. It reports whether the file's format is known.
func Name(file string) (string, bool) {
	name, _ := split(file)
	return name, formatOf(file) != nil
}

// NameInData is Name for a file in data/, where a README.txt is not a source.
func NameInData(file string) (string, bool) {
	name, extension := split(file)
	return name, findFormat(func(f *format) bool { return slices.Contains(f.extensions, extension) }) != nil
}
