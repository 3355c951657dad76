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

func init() {
	row := spec.RecordOf(slices.Concat([]spec.Field{
		{Key: "name", Type: spec.Name, Required: true, Doc: "The output column. With nothing else, or as a bare name, it copies the input's column of that name."},
		{Key: "column", Type: spec.Column, Doc: "A column to copy, or to translate with `codes` or `lookup`."},
		{Key: "value", Type: spec.Constant, Doc: "A constant."},
		{Key: "expression", Type: spec.Expression, Doc: "An expression."},
		{Key: "generate", Type: spec.Choice, Choices: []string{"uuid", "sequence", "today"},
			Doc: "A new random UUID in every run; 1, 2, 3 and so on over the kept rows; or `run.date`."},
		codesField, codeLookupField,
		{Key: "default", Type: spec.Constant, Doc: "For `codes` and `lookup`: the value if nothing matches, which may be `null`. Without it, NULL stays NULL and any other such value fails."},
		{Key: "type", Type: spec.SQLType, Doc: "The type to [convert](#changing-a-type) the value to."},
	}, conversionFields)...).Shortened("name")
	row.Part = "mapping"
	register(&Kind{
		Field: spec.RecordOf(spec.Field{Key: "columns", Type: spec.List, Of: row, Required: true, Doc: "The output's columns, in order."}, onErrorField).
			Shortened("columns").Under("mapping", "Builds a table of a fixed layout, column by column. An error names its row, as in `mapping \"width\"`."),
		Example: `mapping:
  columns:
    - {name: id, generate: sequence}
    - {name: ref, column: order_id, type: VARCHAR}
    - {name: cents, expression: amount * 100, type: BIGINT}
    - {name: currency, value: EUR}
    - name: state
      column: status
      codes: [{is: [paid, sent], then: done}, {when: amount = 0, then: free}]
      default: open
    - name: buyer
      column: customer_id
      lookup: {with: customers, match: id, field: name}
  on_error: reject`,
		Rejects: failedRowsDoc,
		recipe:  mappingRecipe,
	})
}

func mappingRecipe(n *Node) Recipe {
	rejecting := n.Is("on_error", "reject")
	recipe := only(func(b *Builder) diag.Text {
		m := newMapping(n, b)
		var selected []diag.Text
		for _, row := range m.rows {
			if !rejecting {
				row.value = orRaise(row.value, "mapping", row.failures)
			}
			selected = append(selected, named(row.value, row.name))
		}
		if !rejecting {
			m.failures = nil
		}
		return b.sql("SELECT %s\nFROM %s%s%s", selected, m.from(), withoutFailures(m.failures), m.input.inOrder())
	})
	seen := names{}
	for _, row := range n.Get("columns").Items {
		checkMappingRow(n, row, seen)
		recipe.Volatile = recipe.Volatile || row.Is("generate", "uuid")
		recipe.OrderDependent = recipe.OrderDependent || row.Is("generate", "sequence")
		if row.Is("generate", "sequence") {
			recipe.FollowsOrder = sortFirst
		}
		recipe.Joins, recipe.UsesToday = recipe.Joins || row.Has("lookup"), recipe.UsesToday || row.Is("generate", "today")
	}
	switch {
	case !rejecting:
		recipe.NoRejects = "set `on_error: reject` on it"
	case n.Volatile:
		recipe.NoRejects = "its expressions may give other values each time; compute those in a node before it"
	default:
		recipe.Rejects = &Select{SQL: func(b *Builder) diag.Text {
			m := newMapping(n, b)
			return b.sql("SELECT %s\nFROM %s\nWHERE %s%s", b.failedRows(m.input, m.failures), m.from(), anyOf(b.Place, m.failures), m.input.inOrder())
		}}
	}
	return recipe
}

func checkMappingRow(n *Node, row *spec.Value, seen names) {
	if name := row.Get("name").Text; seen.free(name.Value) != name.Value {
		n.errorf(name, "an earlier row has the same name")
	}
	for _, rule := range row.Get("codes").Items {
		n.checkPattern(rule.Get("pattern"))
	}
	written := func(keys ...string) []string {
		return slices.DeleteFunc(keys, func(key string) bool { return !row.Has(key) })
	}
	origins, lists := written("value", "expression", "generate"), written("codes", "lookup")
	for _, clash := range [][]string{slices.Concat(written("column"), origins), slices.Concat(origins, lists)} {
		if len(clash) > 1 {
			n.errorf(row.Get(clash[1]).Key, "%q and %q do not go together", clash[0], clash[1])
			return
		}
	}
	if row.Has("default") && len(lists) == 0 {
		n.errorf(row.Get("default").Key, "\"default\" goes with \"codes\" or \"lookup\"").Hintf("to replace NULLs, write `expression: coalesce(…)`")
	}
	if options := written("date_format", "decimal", "round"); len(options) > 0 && !row.Has("type") {
		n.errorf(row.Get(options[0]).Key, "%q goes with \"type\"", options[0])
	}
}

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
	return each(values, func(v *spec.Value) diag.Text {
		if target.to.Type == "" {
			return sql(v.Text, "%s", v.SQL)
		}
		return m.constantAs(v, target)
	})
}
