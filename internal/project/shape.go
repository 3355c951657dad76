package project

import (
	"slices"

	"penstock/internal/spec"
	"penstock/internal/value"
)

// These shapes give the loader its keys, and `penstock schema` its descriptions.

var description = spec.Field{Key: "description", Type: spec.Text, Doc: "Notes for people. It never makes a result stale."}

func declarationShape(types []string, more ...spec.Field) *spec.Field {
	return spec.RecordOf(append(more,
		spec.Field{Key: "type", Type: spec.Choice, Choices: append(slices.Clone(types), "list"), Doc: "If left out, it follows the default, or else is string."},
		spec.Field{Key: "items", Type: spec.Choice, Choices: types, Doc: "The type of a list's items."},
		spec.Field{Key: "default", Type: spec.Any, Doc: "Without one, a value is required."},
		spec.Field{Key: "optional", Type: spec.Flag, Doc: "Without a value it is NULL, and not `defined`."},
		description)...)
}

var (
	paramName          = spec.Field{Key: "name", Type: spec.Text, Required: true}
	variableShape      = declarationShape(value.Types)
	paramShape         = declarationShape(value.Types, paramName)
	templateParamShape = declarationShape(append(slices.Clone(value.Types), columnType), paramName)
)

var sampleShape = &spec.Field{Type: spec.Record, OneOf: []string{"first", "percent"}, Or: &spec.Field{Type: spec.Flag}, Fields: []spec.Field{
	{Key: "first", Type: spec.Count, Doc: "The first so many rows."},
	{Key: "percent", Type: spec.Number, Doc: "About this share of the rows, and the same ones each time."},
}}

// SettingsShape is penstock.yaml.
var SettingsShape = spec.RecordOf(
	spec.Field{Key: "name", Type: spec.Text, Required: true},
	description,
	spec.Field{Key: "timezone", Type: spec.Text, Default: "UTC", Doc: "The zone of TIMESTAMPTZ values and of run.date."},
	spec.Field{Key: "variables", Type: spec.Map, Of: variableShape, Doc: "Values for {{ var.NAME }}."},
	spec.Field{Key: "environments", Type: spec.Map, Doc: "The first is the default.", Of: spec.RecordOf(
		spec.Field{Key: "live", Type: spec.Flag},
		spec.MapOf("variables", spec.Text, spec.Any, "Values that replace the variables' defaults."))},
	spec.Field{Key: "state", Type: spec.Text, Doc: "Where the cache and the history lie, instead of .penstock/."},
	spec.RecordOf(
		spec.Field{Key: "memory_limit", Type: spec.Text, Doc: "What the engine may use before it spills to disk, such as 4GB."},
		spec.Field{Key: "cache_size", Type: spec.Text, Default: "10GB", Doc: "The disk budget for stored results."},
		spec.Field{Key: "endpoint_timeout", Type: spec.Text, Default: "30s", Doc: "How long a request to an endpoint may wait and compute."},
		spec.ListOf("cors_origins", spec.Text, "The origins, such as https://app.example.com, whose pages may call /v1/ with a token. * is any."),
		sampleShape.Under("sample", "The development sample of every source that states none."),
	).Under("settings", "Limits and defaults."),
)

var optionsShape = spec.RecordOf(
	spec.Field{Key: "delimiter", Type: spec.Text, Doc: "The separator between a CSV file's fields."},
	spec.Field{Key: "header", Type: spec.Flag, Doc: "Whether a row names the columns."},
	spec.Field{Key: "header_row", Type: spec.Count, Doc: "The row that names the columns, counted from 1."},
	spec.Field{Key: "decimal", Type: spec.Choice, Choices: []string{".", ","}, Doc: "The decimal mark."},
	spec.Field{Key: "date_format", Type: spec.Text, Doc: "How dates are written, such as %d/%m/%Y."},
	spec.Field{Key: "encoding", Type: spec.Text, Doc: "The encoding of a file that is not UTF-8, such as windows-1252."},
	spec.ListOf("nulls", spec.Constant, "The spellings of NULL."),
	spec.Field{Key: "sheet", Type: spec.Text, Doc: "A workbook's sheet."},
	spec.Field{Key: "range", Type: spec.Text, Doc: "A sheet's cells, such as A5:F15."},
	spec.Field{Key: "records", Type: spec.Text, Doc: "The path to a JSON file's array of records, such as data.items."},
)

// OptionKeys are the keys under a source's `options:`.
var OptionKeys = optionsShape.Names()

// SourceShape is a file in sources/.
func SourceShape(formats []string) *spec.Field {
	return spec.RecordOf(
		description,
		spec.Field{Key: "file", Type: spec.Text, Doc: "A path or a pattern in the project."},
		spec.Field{Key: "url", Type: spec.Text, Doc: "An address to download, instead of `file`."},
		spec.Field{Key: "format", Type: spec.Choice, Choices: formats, Doc: "The format, when the name does not tell."},
		spec.Field{Key: "files", Type: spec.Choice, Choices: []string{"all", "latest"}, Default: "all", Doc: "Which of a pattern's files to read."},
		optionsShape.Under("options", "How the file is read. What is left out is worked out from the file."),
		spec.MapOf("columns", spec.Text, spec.SQLType, "Types for some columns."),
		sampleShape.Under("sample", "The rows that development reads, or false for all of them."),
	)
}

var retentionShape = spec.RecordOf(
	spec.Field{Key: "keep", Type: spec.Text, Required: true, Doc: "How long, such as 90m, 12h, 30d, 8w or 2y."},
	spec.Field{Key: "column", Type: spec.Text, Doc: "The date or time that tells a row's age. It may be left out if there is only one."},
).Shortened("keep")

// TableShape is a file in tables/.
var TableShape = spec.RecordOf(
	description,
	spec.MapOf("columns", spec.Text, spec.SQLType, "Names, each with a type. More can be added at any time.").Needed(),
	spec.ListOf("key", spec.Text, "The columns that tell rows apart. A later row replaces an earlier one with the same key."),
	retentionShape.Under("retention", "Rows older than this are dropped."),
)

// The keys whose items package node reads.
var (
	nodesField     = spec.ListOf("nodes", spec.Any, "The steps, each of which reads those above it.").Needed()
	unitTestsField = spec.ListOf("unit_tests", spec.Any, "Given rows, and the rows to expect. `penstock test` runs them.")
)

var destinationShape = spec.RecordOf(
	spec.Field{Key: "table", Type: spec.Text, Required: true},
	spec.Field{Key: "mode", Type: spec.Choice, Choices: []string{"replace"}, Default: "replace", Doc: "`replace` keeps this pipe's rows equal to its output."},
	spec.Field{Key: "allow_empty", Type: spec.Flag, Doc: "Lets a file with no rows empty the table."},
).Shortened("table")

// PipeShape is a file in pipes/.
var PipeShape = spec.RecordOf(
	description,
	spec.Field{Key: "params", Type: spec.List, Of: paramShape, Doc: "Values for {{ NAME }}, which a caller may set."},
	nodesField,
	spec.Field{Key: "share", Type: spec.Text, Doc: "The name under which other pipes read the output."},
	spec.Field{Key: "publish", Type: spec.Text, Doc: "The name under which the output is published and shared."},
	destinationShape.Under("to", "The table that is kept equal to the output."),
	spec.Field{Key: "output", Type: spec.Text, Doc: "The node that is the output. By default it is the last that is not an export."},
	unitTestsField,
)

// TemplateShape is a file in templates/.
var TemplateShape = spec.RecordOf(
	description,
	spec.ListOf("inputs", spec.Text, "The tables that a use connects. The first is the use's `from`."),
	spec.Field{Key: "params", Type: spec.List, Of: templateParamShape, Doc: "Values for {{ NAME }}, which a use may set."},
	nodesField,
	spec.Field{Key: "outputs", Type: spec.Map, Keys: spec.Text, Of: &spec.Field{Type: spec.Text}, Namesakes: true,
		Doc: "What a use exposes, each with the node behind it. The first is the use's own rows; by default that is the last node."},
	unitTestsField,
)
