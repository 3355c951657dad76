package view

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/jinja"
	"penstock/internal/quote"
	"penstock/internal/tabular"
)

// anyNumber of values is at least one.
const anyNumber = -1

// operators tells how many values each takes.
var operators = map[string]int{
	"equals": 1, "not_equals": 1, "above": 1, "at_least": 1, "below": 1, "at_most": 1, "between": 2,
	"contains": 1, "starts_with": 1, "in": anyNumber, "not_in": anyNumber, "is_null": 0, "is_not_null": 0,
}

// longestIn is the most values of an IN. The engine runs a longer one as a join, which loses the rows' order.
const longestIn = 4

func (f Filter) check() *diag.Diagnostic {
	wanted, known := operators[f.Operator]
	switch spoken := strings.ReplaceAll(f.Operator, "_", " "); {
	case f.Column == "":
		return diag.Usagef("the filter has no column").Hintf("choose one")
	case !known:
		return diag.Usagef("a filter has no operator %q", f.Operator).Suggest(f.Operator, slices.Sorted(maps.Keys(operators)))
	case wanted == anyNumber && len(f.Values) == 0:
		return diag.Usagef("%q needs at least one value", spoken)
	case wanted != anyNumber && len(f.Values) != wanted:
		return diag.Usagef("%q takes %s, not %d", spoken, diag.Count(wanted, "value"), len(f.Values))
	}
	return checkName(f.Column, "the filter's column")
}

// filter gives each condition one line, which is how a problem is traced to it.
func (d *draft) filter() error {
	var conditions, blamed []string
	for i, f := range d.Filters {
		condition := ""
		column, problem := d.column(f.Column)
		if problem == nil {
			condition, problem = f.condition(column)
		}
		if problem != nil {
			return blame(nth("filters", i), problem)
		}
		conditions, blamed = append(conditions, condition), append(blamed, nth("filters", i))
	}
	if len(conditions) > 0 {
		d.add("filtered", "filter", scalar(strings.Join(conditions, "\nAND ")), blamed...)
	}
	return nil
}

func (f Filter) condition(c tabular.Column) (string, *diag.Diagnostic) {
	switch f.Operator {
	case "is_null":
		return jinja.Identifier(c.Name) + " IS NULL", nil
	case "is_not_null":
		return jinja.Identifier(c.Name) + " IS NOT NULL", nil
	case "contains", "starts_with":
		return fmt.Sprintf("%s(lower(%s), lower(%s))", f.Operator, textOf(c), literal(f.Values[0])), nil
	}
	operands := make([]operand, len(f.Values))
	for i, text := range f.Values {
		var problem *diag.Diagnostic
		if operands[i], problem = read(c, text); problem != nil {
			return "", problem
		}
	}
	switch f.Operator {
	case "equals", "in":
		return among(operands), nil
	case "not_equals", "not_in":
		return notAmong(operands), nil
	case "between":
		return f.between(operands[0], operands[1])
	}
	return operands[0].compare(f.Operator), nil
}

func (f Filter) between(low, high operand) (string, *diag.Diagnostic) {
	switch {
	case low.after(high):
		return "", diag.Usagef("%q comes after %q, so nothing lies between them", f.Values[0], f.Values[1]).Hintf("put the lower one first")
	case low.subject == high.subject && low.lies == at && high.lies == at:
		return fmt.Sprintf("%s BETWEEN %s AND %s", low.subject, low.sql, high.sql), nil
	}
	return low.compare("at_least") + " AND " + high.compare("at_most"), nil
}

// among is true for a row that equals one of the operands, and otherwise false or NULL.
func among(operands []operand) string {
	var tests []string
	for _, group := range bySubject(operands) {
		tests = append(tests, membership(group))
	}
	switch len(tests) {
	case 0:
		return "false"
	case 1:
		return tests[0]
	}
	return "(" + strings.Join(tests, " OR ") + ")"
}

// notAmong is true for every other row, also one that is NULL.
func notAmong(operands []operand) string {
	switch groups := bySubject(operands); {
	case len(groups) == 0:
		return "true"
	case len(groups) > 1:
		return among(operands) + " IS NOT TRUE"
	case len(groups[0]) == 1:
		return groups[0][0].subject + " IS DISTINCT FROM " + groups[0][0].sql
	}
	return "(" + among(operands) + ") IS NOT TRUE"
}

// bySubject groups the operands, less those that the column cannot hold.
func bySubject(operands []operand) (groups [][]operand) {
	for _, o := range operands {
		if o.lies != at {
			continue
		}
		for _, form := range append([]operand{o}, o.also...) {
			if i := slices.IndexFunc(groups, func(group []operand) bool { return group[0].subject == form.subject }); i >= 0 {
				groups[i] = append(groups[i], form)
			} else {
				groups = append(groups, []operand{form})
			}
		}
	}
	return groups
}

func membership(group []operand) string {
	first, values := group[0], make([]string, len(group))
	for i, o := range group {
		if values[i] = o.sql; len(group) > longestIn && o.cast != "" && !strings.HasPrefix(o.sql, "'") {
			values[i] = quote.Text(o.sql) // a list's items have one type before it is cast
		}
	}
	list := strings.Join(values, ", ")
	switch {
	case len(group) == 1:
		return first.subject + " = " + list
	case len(group) <= longestIn:
		return fmt.Sprintf("%s IN (%s)", first.subject, list)
	case first.cast != "":
		return fmt.Sprintf("list_position([%s]::%s[], %s) > 0", list, first.cast, first.subject)
	}
	return fmt.Sprintf("list_position([%s], %s) > 0", list, first.subject)
}
