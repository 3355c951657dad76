package node

import (
	"fmt"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/quote"
	"penstock/internal/spec"
	"penstock/internal/tabular"
)

// mapping is the SQL of a mapping node, in parts.
type mapping struct {
	*Builder
	input    Table
	rows     []mapped
	failures []failure
	// computed are expressions that a conversion reads several times, and joins are the lookups.
	computed, joins []diag.Text
	types           map[*spec.Value]tabular.Column
	taken           names
}

// mapped is an output column. Its value is NULL wherever it fails.
type mapped struct {
	name     string
	value    diag.Text
	failures []failure
}

func newMapping(n *Node, b *Builder) *mapping {
	m := &mapping{Builder: b, input: n.input(b), taken: b.input().names()}
	if len(n.Find(spec.Table)) > 0 {
		m.input = b.input().numbered()
	}
	m.bindExpressions(n.Find(spec.Expression))
	for _, row := range n.Get("columns").Items {
		column := m.column(row)
		m.rows, m.failures = append(m.rows, column), append(m.failures, column.failures...)
	}
	return m
}

// bindExpressions finds their types. If one is wrong each is tried alone, to report them all.
func (m *mapping) bindExpressions(expressions []*spec.Value) {
	m.types = map[*spec.Value]tabular.Column{}
	bind := func(some []*spec.Value) error {
		columns, err := m.Describe(sql(some[0].SQL, "SELECT %s FROM %s", each(some, func(v *spec.Value) diag.Text { return v.SQL }), m.Builder.input().from()))
		for i, c := range columns {
			m.types[some[i]] = c
		}
		return err
	}
	if len(expressions) > 0 && bind(expressions) != nil {
		for i := range expressions {
			m.failed(bind(expressions[i : i+1]))
		}
	}
}

func (m *mapping) from() diag.Text {
	from := m.sql("%s", m.input.from())
	if len(m.computed) > 0 {
		from = m.sql("(SELECT *, %s FROM %s) AS %s", m.computed, from, m.input.alias())
	}
	return diag.Join(append([]diag.Text{from}, m.joins...), "\nLEFT JOIN ")
}

func (m *mapping) column(row *spec.Value) mapped {
	name, target := row.Get("name").Text, conversionIn(row, row.Get("type").Text.Value)
	result := mapped{name: name.Value}
	var from column
	switch expression := row.Get("expression"); {
	case row.Has("value"):
		result.value = m.constants([]*spec.Value{row.Get("value")}, target)[0]
		return result
	case row.Has("codes"):
		return m.byCodes(row, target)
	case row.Has("lookup"):
		return m.byLookup(row, target)
	case row.Is("generate", "today"):
		from = column{tabular.Column{Type: "DATE"}, row.Get("generate").Text.Becomes(m.Today)}
	case row.Get("generate").Given:
		from = m.generated(row.Get("generate").Text)
		if result.value = from.sql; target.to.Type != "" {
			result.value = sql(row.Get("type").Text, "CAST(%s AS %s)", from.sql, target.to.Type)
		}
		return result
	case expression.Given:
		if from = (column{m.types[expression], expression.SQL}); target.to.Type != "" && target.canFail(from) {
			helper := m.taken.free(name.Value + " before its cast")
			m.computed, from.sql = append(m.computed, named(from.sql, helper)), from.sql.Becomes(quote.Name(helper))
		}
	default:
		from = m.source(row)
	}
	result.convert(from, target)
	return result
}

// source is the input column that a row copies or translates.
func (m *mapping) source(row *spec.Value) column {
	if row.Get("column").Given {
		return m.input.column(row.Get("column").Text)
	}
	return m.input.column(row.Get("name").Text)
}

func (c *mapped) convert(from column, target conversion) {
	if c.value = from.sql; target.to.Type == "" {
		return
	}
	if c.value = target.attempt(from); target.canFail(from) {
		c.failures = append(c.failures, target.failure(c.name, from))
	}
}

func (m *mapping) generated(generator diag.Text) column {
	order := ""
	if m.input.number != "" {
		order = "ORDER BY " + m.input.place()
	}
	return column{sql: generator.Becomes(map[string]string{"uuid": "uuid()", "sequence": fmt.Sprintf("row_number() OVER (%s)", order)}[generator.Value])}
}

// constants gives values that share a column one type: the stated one, or else text if any is
// text or if booleans meet numbers.
func (m *mapping) constants(values []*spec.Value, target conversion) []diag.Text {
	given := slices.DeleteFunc(slices.Clone(values), func(v *spec.Value) bool { return !v.Given })
	isText := func(v *spec.Value) bool { return strings.HasPrefix(v.SQL.Value, "'") }
	isFlag := func(v *spec.Value) bool { return v.Written.IsBool() }
	isNumber := func(v *spec.Value) bool { return !v.Bound && !isFlag(v) && !isText(v) }
	has := func(is func(*spec.Value) bool) bool { return slices.ContainsFunc(given, is) }
	if target.to.Type == "" && (len(given) == 0 || has(isText) || (has(isFlag) && has(isNumber))) {
		target.to.Type = "VARCHAR"
	}
	if target.to.Type == "" && !has(isFlag) {
		m.refuseRounding(given)
	}
	return each(values, func(v *spec.Value) diag.Text {
		if target.to.Type == "" {
			return sql(v.Text, "%s", v.SQL)
		}
		return m.constantAs(v, target)
	})
}

// refuseRounding catches a long number among others that make the column a DOUBLE.
func (m *mapping) refuseRounding(numbers []*spec.Value) {
	const doubleDigits = 15
	long := slices.IndexFunc(numbers, func(v *spec.Value) bool {
		digits, _, _ := strings.Cut(strings.ToLower(v.Text.Value), "e")
		return spec.PlainNumber.MatchString(v.Text.Value) && len(strings.Trim(strings.ReplaceAll(digits, ".", ""), "-0")) > doubleDigits
	})
	if long < 0 {
		return
	}
	list := m.describe(m.sql("SELECT unnest([%s])", each(numbers, func(v *spec.Value) diag.Text { return v.SQL })))
	if v := numbers[long]; list != nil && list[0].IsFloat() && (!v.Bound || len(numbers) > 1) {
		m.errorf(v.Text, "%s has more digits than a DOUBLE is sure to keep, and these values make the column one", v.Text.Value).Hintf("state a `type`")
	}
}
