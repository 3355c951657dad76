package node

import (
	"fmt"
	"slices"
	"strconv"

	"penstock/internal/diag"
	"penstock/internal/quote"
	"penstock/internal/spec"
	"penstock/internal/tabular"
)

var codesField = spec.Field{Key: "codes", Type: spec.List, Doc: "Rules, of which the first that matches gives the value.", Of: spec.RecordOf(
	spec.ListOf("is", spec.Constant, "Matches if `column` is one of these. `[null]` matches NULL."),
	spec.Field{Key: "like", Type: spec.Constant, Doc: "Matches `column` against a pattern with `%` and `_`."},
	spec.Field{Key: "pattern", Type: spec.Constant, Doc: "Matches if a regular expression is found in `column`."},
	spec.Field{Key: "when", Type: spec.Expression, Doc: "Matches if this condition is true."},
	spec.Field{Key: "then", Type: spec.Constant, Doc: "The value. It is required, and may be `null`."},
).WithOneOf("is", "like", "pattern", "when").WithAnyOf("then")}

var codeLookupField = spec.RecordOf(
	withField.Under("with", "The table of codes."),
	spec.Field{Key: "match", Type: spec.Column, Other: true, Required: true, Doc: "Its column that `column` must equal."},
	spec.Field{Key: "field", Type: spec.Column, Other: true, Required: true, Doc: "Its column that gives the value."},
	pickField,
).Under("lookup", "Takes the value from another table, like a [lookup](#lookup) node.")

const unmatchedHint = "add a rule or a `default`, or set `on_error: reject` to turn such rows away"

func (m *mapping) byCodes(row *spec.Value, target conversion) mapped {
	rules, result := row.Get("codes").Items, mapped{name: row.Get("name").Text.Value}
	if len(rules) == 0 {
		m.errorf(row.Get("codes").Key, "\"codes\" needs at least one rule")
		return result
	}
	// Rules that are all conditions need no column.
	var from column
	if row.Get("column").Given || slices.ContainsFunc(rules, func(rule *spec.Value) bool { return !rule.Get("when").Given }) {
		from = m.source(row)
	}
	conditions := each(rules, func(rule *spec.Value) diag.Text { return m.condition(rule, from) })
	values := each(rules, func(rule *spec.Value) *spec.Value { return rule.Get("then") })
	if row.Has("default") {
		values = append(values, row.Get("default"))
	}
	var branches []diag.Text
	for i, value := range m.constants(values, target) {
		if i < len(rules) {
			branches = append(branches, sql(value, "WHEN %s THEN %s", conditions[i], value))
		} else {
			branches = append(branches, sql(value, "ELSE %s", value))
		}
	}
	result.value = sql(row.Text, "CASE\n    %s\n  END", diag.Join(branches, "\n    "))
	if !row.Has("default") {
		unmatched := failure{column: result.name, hint: unmatchedHint, reason: row.Text.Becomes("'no rule matches the row'"),
			when: sql(row.Text, "(%s) IS NOT TRUE", diag.Join(conditions, " OR "))}
		if from.Name != "" {
			unmatched.when = sql(row.Text, "%s IS NOT NULL AND %s", from.sql, unmatched.when)
			unmatched.reason = sql(row.Text, "'no rule matches ' || %s", shown(from.sql))
		}
		result.failures = []failure{unmatched}
	}
	return result
}

func (m *mapping) condition(rule *spec.Value, from column) diag.Text {
	asText := conversion{to: tabular.Column{Type: "VARCHAR"}}
	switch {
	case rule.Get("when").Given:
		return sql(rule.Get("when").SQL, "(%s)", rule.Get("when").SQL)
	case rule.Has("like"):
		return sql(rule.Text, "%s LIKE %s", asText.attempt(from), m.constantAs(rule.Get("like"), asText))
	case rule.Has("pattern"):
		return sql(rule.Get("pattern").Text, "regexp_matches(%s, %s)", asText.attempt(from), m.constantAs(rule.Get("pattern"), asText))
	}
	tests := each(rule.Get("is").Items, func(v *spec.Value) diag.Text {
		if !v.Given {
			return sql(v.Text, "%s IS NULL", from.sql)
		}
		return sql(v.Text, "%s = %s", from.sql, m.constantAs(v, asTypeOf(from)))
	})
	if len(tests) == 0 {
		return rule.Text.Becomes("false")
	}
	return sql(rule.Text, "(%s)", diag.Join(tests, " OR "))
}

func (m *mapping) byLookup(row *spec.Value, target conversion) mapped {
	settings, port := row.Get("lookup"), len(m.joins)+1
	from, codes := m.source(row), m.table(Port(port)).called(quote.Name("codes "+strconv.Itoa(port)))
	field := codes.column(settings.Get("field").Text)
	result, matched := mapped{name: row.Get("name").Text.Value}, keys{keyOf(from, codes.column(settings.Get("match").Text))}
	matched.refuseLooseMatch(m.input, codes)
	found := lookUp(codes, matched, []column{field}, codes.order(settings.Get("order_by"), false), fmt.Sprintf("mapping %q: ", result.name))
	m.joins = append(m.joins, found.join)
	result.convert(column{field.Column, found.values[0]}, target)
	if !row.Has("default") {
		result.failures = append(result.failures, failure{column: result.name, hint: "add the code or a `default`, or set `on_error: reject` to turn such rows away",
			when:   sql(row.Text, "%s IS NOT NULL AND NOT %s", from.sql, found.found),
			reason: sql(row.Text, "%s || %s", shown(from.sql), quote.Text(" is not in "+codes.Alias))})
	} else if fallback := row.Get("default"); fallback.Given {
		if target.to.Type == "" {
			target = asTypeOf(field)
		}
		result.value = sql(row.Text, "CASE WHEN %s THEN %s ELSE %s END", found.found, result.value, m.constantAs(fallback, target))
	}
	return result
}
