package source

import (
	"context"
	"slices"

	"penstock/internal/duck"
	"penstock/internal/tabular"
)

// FormatOf names the format that a file's extension stands for, or is empty.
func FormatOf(file string) string { return formatOf(file).nameIfAny() }

// FormatOfMedia names the format that a media type stands for, or is empty.
func FormatOfMedia(mediaType string) string {
	return findFormat(func(f *format) bool { return slices.Contains(f.mediaTypes, mediaType) }).nameIfAny()
}

func (f *format) nameIfAny() string {
	if f == nil {
		return ""
	}
	return f.name
}

// ReadParquet describes one Parquet file.
func ReadParquet(ctx context.Context, engine *duck.Engine, input tabular.Input) ([]tabular.Reading, error) {
	return readParquet(ctx, engine, []tabular.Input{input})
}
