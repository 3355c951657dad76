package node

import (
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/quote"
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

var (
	severities = []string{"error", "warning"}
	testForms  = map[string]func(r *yamldoc.Reader, config yamldoc.Value) Test{
		"not_null":        notNull,
		"unique":          unique,
		"accepted_values": acceptedValues,
		"references":      references,
		"fail_when":       failWhen,
	}
	testFormNames = []string{"not_null", "unique", "accepted_values", "references", "fail_when"}
)

func readTest(r *yamldoc.Reader, item yamldoc.Value) (Test, bool) {
	before := len(r.Problems)
	fields := r.Fields(item, append([]string{"name", "severity", "description"}, testFormNames...)...)
	forms := slices.DeleteFunc(slices.Clone(testFormNames), func(form string) bool { return !fields[form].Given() })
	if len(forms) != 1 {
		if len(r.Problems) == before {
			r.Errorf(item.Place(), "a test has exactly one of %s", strings.Join(testFormNames, ", "))
		}
		return Test{}, false
	}
	test := testForms[forms[0]](r, fields[forms[0]])
	test.Place, test.Warning = fields[forms[0]].Key, r.Choice(fields["severity"], severities...) == "warning"
	if name := r.Text(fields["name"]).Value; name != "" {
		test.Name = name
	}
	return test, true
}

func identifier(name diag.Text) diag.Text { return name.Becomes(quote.Name(name.Value)) }

// eachColumn fills the layout with each column in turn, and joins the results.
func eachColumn(columns []diag.Text, layout, separator string) diag.Text {
	var joined diag.Builder
	for i, column := range columns {
		if i > 0 {
			joined.Add(column.Becomes(separator))
		}
		joined.Add(column.Format(layout, identifier(column)))
	}
	return joined.Text()
}

func readColumns(r *yamldoc.Reader, config yamldoc.Value) (columns []diag.Text, testName string) {
	if columns = r.Texts(config); len(columns) == 0 {
		r.Errorf(config.Key, "%q needs a column", config.Key.Value)
	}
	testName = config.Key.Value
	for _, column := range columns {
		testName += "_" + column.Value
	}
	return columns, testName
}

func notNull(r *yamldoc.Reader, config yamldoc.Value) Test {
	columns, name := readColumns(r, config)
	return Test{Name: name, Condition: eachColumn(columns, "%s IS NULL", " OR ")}
}

func unique(r *yamldoc.Reader, config yamldoc.Value) Test {
	columns, name := readColumns(r, config)
	key := eachColumn(columns, "%s", ", ")
	return Test{Name: name, Unit: "repeated value", SQL: config.Key.Format(
		"SELECT %s, count(*) AS \"count(*)\" FROM "+quote.Name(Output)+" WHERE %s GROUP BY %s HAVING count(*) > 1",
		key, eachColumn(columns, "%s IS NOT NULL", " OR "), key)}
}

func acceptedValues(r *yamldoc.Reader, config yamldoc.Value) Test {
	fields := r.Record(config, []string{"column", "values"})
	column, values := r.Text(fields["column"]), r.Strings(fields["values"])
	if fields["values"].Given() && len(values) == 0 {
		r.Errorf(fields["values"].Key, "\"values\" needs at least one value")
	}
	// A string literal takes the column's type, so 1 also matches 1.0.
	return Test{Name: "accepted_values_" + column.Value, Condition: column.Format("%s NOT IN (%s)",
		identifier(column), fields["values"].Key.Becomes(quote.List(values, quote.Text)))}
}

func references(r *yamldoc.Reader, config yamldoc.Value) Test {
	fields := r.Record(config, []string{"column", "to"}, "match")
	column, to, match := r.Text(fields["column"]), r.Text(fields["to"]), r.Text(fields["match"])
	if match.Value == "" {
		match = column
	}
	child, parent := column.Format("child.%s", identifier(column)), match.Format("parent.%s", identifier(match))
	return Test{Name: "references_" + column.Value, SQL: config.Key.Format(
		"SELECT child.* FROM "+quote.Name(Output)+" AS child ANTI JOIN %s AS parent ON %s = %s WHERE %s IS NOT NULL",
		identifier(to), child, parent, child)}
}

func failWhen(r *yamldoc.Reader, config yamldoc.Value) Test {
	return Test{Name: "fail_when", Condition: r.Text(config), Templated: true}
}
