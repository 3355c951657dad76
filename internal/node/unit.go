package node

import (
	"slices"

	"penstock/internal/diag"
	"penstock/internal/spec"
	"penstock/internal/yamldoc"
)

var rowsField = spec.Field{Key: "rows", Type: spec.List, Of: &spec.Field{Type: spec.Map, Keys: spec.Text, Of: &spec.Field{Type: spec.Any}},
	Doc: "Rows, each a mapping of columns to values. A column that a row leaves out is NULL."}

// UnitTestShape is an item of `unit_tests:`.
var UnitTestShape = spec.RecordOf(
	spec.Field{Key: "name", Type: spec.Text, Required: true},
	spec.Field{Key: "description", Type: spec.Text},
	spec.Field{Key: "node", Type: spec.Text, Doc: "The node, or the output such as known.rejects, to test. By default it is the output."},
	spec.Field{Key: "given", Type: spec.Map, Keys: spec.Text, Doc: "Rows for nodes, inputs, sources or shared pipes above it.", Of: spec.RecordOf(
		rowsField, spec.MapOf("columns", spec.Text, spec.SQLType, "Types for some columns. The others follow from the values."),
	).Shortened("rows")},
	spec.MapOf("params", spec.Text, spec.Any, "Values for the params."),
	spec.MapOf("variables", spec.Text, spec.Any, "Values for variables."),
	spec.Field{Key: "date", Type: spec.Text, Doc: "The value of run.date."},
	rowsField.Under("expect", "The rows to expect. Only the columns that they name are compared."),
	spec.Field{Key: "ordered", Type: spec.Flag, Default: "false", Doc: "Whether the order of the rows counts."},
).WithAnyOf("expect")

// ReadUnitTests reads a pipe's or a template's `unit_tests:`.
func ReadUnitTests(list yamldoc.Value) ([]*spec.Value, diag.List) {
	r := &spec.Reader{Reader: &yamldoc.Reader{}}
	var tests []*spec.Value
	for _, item := range r.List(list) {
		test := r.Read(UnitTestShape, item)
		if name := test.Get("name").Text; slices.ContainsFunc(tests, func(other *spec.Value) bool { return other.Is("name", name.Value) }) {
			r.Errorf(name, "two unit tests are named %q", name.Value)
		}
		tests = append(tests, test)
	}
	return tests, r.Problems
}
