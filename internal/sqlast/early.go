package sqlast

import (
	"slices"
	"strings"
)

// Call is a costly function of one column in the select list of a join. It never fails and gives
// NULL for NULL, so it has the same value if it is computed before the join.
type Call struct {
	// Start and End are its bytes in Query.SQL.
	Start, End int
	// Column is the column's name, after its table's if that is written.
	Column []string
}

// earlyCalls finds such calls in a plain select over inner and left joins of named tables, and
// marks those tables as Joined.
func (w *walker) earlyCalls(selection tree) []Call {
	from := selection.child("from_table")
	plain := selection["group_expressions"] == nil && selection["having"] == nil && !aggregates(selection["select_list"]) &&
		selection.text("aggregate_handling") == "STANDARD_HANDLING" && !w.query.OrderDependent
	// The added columns must stay unseen, and Hide can keep them out of plain stars only.
	if !plain || w.byPlace != len(w.query.stars) || from.text("type") != "JOIN" || !w.markJoined(from) {
		return nil
	}
	var calls []Call
	for _, item := range selection.children("select_list") {
		start, length := item.location()
		if column := columnUnder(item); column != nil && item.text("class") == "FUNCTION" && item["alias"] != nil && start >= 0 {
			calls = append(calls, Call{Start: start, End: start + length, Column: column})
		}
	}
	return calls
}

func (w *walker) markJoined(from tree) bool {
	if from.text("type") == "JOIN" {
		return slices.Contains([]string{"INNER", "LEFT"}, from.text("join_type")) && from.text("ref_type") == "REGULAR" &&
			from["alias"] == nil && w.markJoined(from.child("left")) && w.markJoined(from.child("right"))
	}
	at, _ := from.location()
	i := slices.IndexFunc(w.query.Tables, func(t Table) bool { return t.location == at })
	if i < 0 || from.text("type") != "BASE_TABLE" || from["column_name_alias"] != nil {
		return false
	}
	w.query.Tables[i].Joined = true
	return true
}

// columnUnder follows the first arguments of total functions down to a column. Every other
// argument must be a literal.
func columnUnder(expression tree) []string {
	if expression.text("class") == "COLUMN_REF" {
		return expression.texts("column_names")
	}
	name, arguments := expression.child("qualified_name").texts("path"), expression.children("arguments")
	if expression.text("class") != "FUNCTION" || len(name) != 1 || !totalOnText[strings.ToLower(name[0])] || len(arguments) == 0 {
		return nil
	}
	for i, argument := range arguments {
		if argument["name"] != nil || (i > 0 && argument.child("expression").text("class") != "CONSTANT") {
			return nil
		}
	}
	return columnUnder(arguments[0].child("expression"))
}
