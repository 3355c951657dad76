package node

import (
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/quote"
	"penstock/internal/spec"
	"penstock/internal/yamldoc"
)

// Output is the table name under which a test reads its own node.
const Output = "{{ output }}"

// Test is a test or a message. It has either a Condition or SQL.
type Test struct {
	Name    string
	Place   diag.Text
	Warning bool
	// Condition is true for each row of the output that fails.
	Condition diag.Text
	// Templated means that Condition has still to be expanded.
	Templated bool
	// SQL selects what fails or, for a message, a level and a message.
	SQL     diag.Text
	Message bool
	// Unit names what is counted, when that is not rows.
	Unit string
}

// AsWritten gives the test as the query of a `-- @test`.
func (t Test) AsWritten() string {
	if t.Condition.Value != "" {
		return "SELECT * FROM " + Output + " WHERE " + strings.TrimSpace(t.Condition.Value)
	}
	return strings.TrimSpace(strings.ReplaceAll(t.SQL.Value, quote.Name(Output), Output))
}

var (
	severities = []string{"error", "warning"}
	testForms  = map[string]func(config *spec.Value) Test{
		"not_null":        notNull,
		"unique":          unique,
		"accepted_values": acceptedValues,
		"references":      references,
		"fail_when":       failWhen,
	}
	testShape = spec.RecordOf(
		spec.Field{Key: "name", Type: spec.Text, Doc: "What the log and `show --failing` call the test."},
		spec.Field{Key: "severity", Type: spec.Choice, Choices: severities, Default: "error", Doc: "An error blocks what depends on the node."},
		spec.Field{Key: "description", Type: spec.Text},
		spec.ListOf("not_null", spec.Column, "Fails for each row with a NULL in any of these columns."),
		spec.ListOf("unique", spec.Column, "Fails for each value, or combination, that repeats."),
		spec.RecordOf(
			spec.Field{Key: "column", Type: spec.Column, Required: true},
			spec.ListOf("values", spec.Constant, "").Needed(),
		).Under("accepted_values", "Fails for each row with another value. NULL passes."),
		spec.RecordOf(
			spec.Field{Key: "column", Type: spec.Column, Required: true},
			spec.Field{Key: "to", Type: spec.Table, Required: true},
			spec.Field{Key: "match", Type: spec.Column, Other: true, Doc: "The other table's column. By default it has the same name."},
		).Under("references", "Fails for each row whose value is not in another table. NULL passes."),
		spec.Field{Key: "fail_when", Type: spec.Query, Doc: "Fails for each row for which this condition is true."},
	).WithOneOf("not_null", "unique", "accepted_values", "references", "fail_when")
)

func readTest(r *spec.Reader, item yamldoc.Value) (Test, bool) {
	before := len(r.Problems)
	read := r.Read(testShape, item)
	if len(r.Problems) > before {
		return Test{}, false
	}
	form := read.Get(testShape.OneOf[slices.IndexFunc(testShape.OneOf, func(form string) bool { return read.Get(form).Given })])
	if form.Field.Type == spec.List && len(form.Items) == 0 {
		r.Errorf(form.Key, "%q needs a column", form.Key.Value)
		return Test{}, false
	}
	test := testForms[form.Key.Value](form)
	test.Place, test.Warning = form.Key, read.Is("severity", "warning")
	if name := read.Get("name").Text.Value; name != "" {
		test.Name = name
	}
	return test, true
}

func identifier(name diag.Text) diag.Text { return name.Becomes(quote.Name(name.Value)) }

// eachColumn fills the layout with each column in turn, and joins the results.
func eachColumn(columns *spec.Value, layout, separator string) diag.Text {
	return diag.Join(each(columns.Texts(), func(column diag.Text) diag.Text { return column.Format(layout, identifier(column)) }), separator)
}

func nameAfter(columns *spec.Value) string {
	return columns.Key.Value + "_" + diag.Join(columns.Texts(), "_").Value
}

func notNull(columns *spec.Value) Test {
	return Test{Name: nameAfter(columns), Condition: eachColumn(columns, "%s IS NULL", " OR ")}
}

func unique(columns *spec.Value) Test {
	key := eachColumn(columns, "%s", ", ")
	return Test{Name: nameAfter(columns), Unit: "repeated value", SQL: columns.Key.Format(
		"SELECT %s, count(*) AS \"count(*)\" FROM "+quote.Name(Output)+" WHERE %s GROUP BY %s HAVING count(*) > 1",
		key, eachColumn(columns, "%s IS NOT NULL", " OR "), key)}
}

func acceptedValues(config *spec.Value) Test {
	column, listed := config.Get("column").Text, config.Get("values")
	// A NULL in the list would let every row pass.
	values := slices.DeleteFunc(slices.Clone(listed.Items), func(v *spec.Value) bool { return !v.Given })
	// A string literal takes the column's type, so 1 also matches 1.0.
	return Test{Name: "accepted_values_" + column.Value, Condition: column.Format("%s NOT IN (%s)", identifier(column),
		listed.Key.Becomes(strings.Join(each(values, func(v *spec.Value) string { return quote.Text(v.Text.Value) }), ", ")))}
}

func references(config *spec.Value) Test {
	column, to, match := config.Get("column").Text, config.Get("to").Text, config.Get("match").Text
	if match.Value == "" {
		match = column
	}
	child, parent := column.Format("child.%s", identifier(column)), match.Format("parent.%s", identifier(match))
	return Test{Name: "references_" + column.Value, SQL: config.Key.Format(
		"SELECT child.* FROM "+quote.Name(Output)+" AS child ANTI JOIN %s AS parent ON %s = %s WHERE %s IS NOT NULL",
		identifier(to), child, parent, child)}
}

func failWhen(config *spec.Value) Test {
	return Test{Name: "fail_when", Condition: config.Text, Templated: true}
}
