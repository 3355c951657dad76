package node

import (
	"fmt"
	"slices"
	"strconv"

	"penstock/internal/diag"
	"penstock/internal/quote"
	"penstock/internal/spec"
)

// MaxPivotColumns bounds what one pivot adds.
const MaxPivotColumns = 500

func init() {
	register(&Kind{
		Field: spec.RecordOf(
			spec.ListOf("by", spec.Column, "The columns that make a row. The rows are sorted by them."),
			spec.ListOf("column", spec.Column, "The column whose values become columns, in their order. NULL is named `NULL`, and empty text `blank`. "+
				"With several, each combination that occurs becomes a column, such as `2025_Q1`.").Needed(),
			measuresField.Under("measures", "What goes in the cells. With several, a column is named VALUE_MEASURE.").Needed(),
			spec.ListOf("values", spec.Constant, "Fixes the columns, if `column` names one. The log tells of other values. Without it, even `check` has to compute the node's input."),
			spec.Field{Key: "fill", Type: spec.Constant, Doc: "What goes in a cell that would be NULL."},
		).Under("pivot", fmt.Sprintf("Turns the values of a column into columns: at most %d of them. `penstock show PIPE.NODE.groups` prints the same in long form.", MaxPivotColumns)),
		Example: "pivot: {by: [customer_id], column: status, measures: {total: sum(amount)}, fill: 0}",
		recipe:  pivotRecipe,
	})
}

func pivotRecipe(n *Node) Recipe {
	listed, measures := n.Get("values"), n.Get("measures").Items
	if count := len(listed.Items) * len(measures); count > MaxPivotColumns {
		n.errorf(listed.Key, "the pivot would add %d columns, and the limit is %d", count, MaxPivotColumns)
	} else if listed.Given && count == 0 {
		n.errorf(listed.Key, "\"values\" needs at least one value")
	} else if listed.Given && len(n.Get("column").Items) > 1 {
		n.errorf(listed.Key, "\"values\" lists those of one column, and \"column\" names several").Hintf("compute one column from them first, or leave `values` out")
	}
	recipe := Recipe{
		Stage: &Select{SQL: func(b *Builder) diag.Text {
			columns := b.input().columns(n.Get("by"))
			for _, spread := range b.input().columns(n.Get("column")) {
				if among(columns, spread.Name) {
					b.errorf(spread.sql, "column %q cannot make both the rows and the columns", spread.Name)
				}
				columns = append(columns, spread)
			}
			taken := namesOf(columns)
			return grouped(b, sqlOf(columns), sqlOf(columns), each(measures, func(m *spec.Value) diag.Text { return named(m.SQL, taken.free(m.Key.Value)) }))
		}},
		Rows: Select{Reads: []Port{Staged}, Surveys: !listed.Given, SQL: func(b *Builder) diag.Text { return pivot(n, b) }},
	}
	recipe.Reduces, recipe.Sorted = true, true
	if listed.Given {
		recipe.Notices = []Notice{{Test: Test{Name: "unlisted", Place: listed.Key, Message: true}, Select: Select{Reads: []Port{Staged}, SQL: func(b *Builder) diag.Text {
			spread := b.table(Staged).columns(n.Get("column"))[0]
			return b.sql("SELECT 'warning' AS level, format('`values` leaves out {:,} of the values of {}, such as {}', count(*), %s, coalesce(min(%s), 'NULL')) AS message\n"+
				"FROM (SELECT DISTINCT %s FROM %s WHERE %s = 0)\nHAVING count(*) > 0",
				quote.Text(spread.Name), shown(spread.sql), spread.sql, b.table(Staged).from(), placeAmong(spread, listedValues(n, b, spread)))
		}}}}
	}
	return recipe
}

func pivot(n *Node, b *Builder) diag.Text {
	t := b.table(Staged)
	all, count := t.all(), len(n.Get("by").Items)
	keys, spread, measures := all[:count], t.columns(n.Get("column")), all[count+len(n.Get("column").Items):]
	headings := listedValues(n, b, spread[0])
	if !n.Get("values").Given {
		headings = surveyedValues(n, b, spread)
	}
	if len(headings) == 0 {
		if len(keys) == 0 && b.sound() {
			b.problems = append(b.problems, b.Place.Errorf(diag.Compute, "the input has no rows, so the pivot has no columns").Hintf("list them under `values`"))
		}
		return b.sql("SELECT %s FROM %s", sqlOf(keys), t.from())
	}
	var wanted []string
	for _, h := range headings {
		for _, m := range n.Get("measures").Items {
			if wanted = append(wanted, h.name); len(measures) > 1 {
				wanted[len(wanted)-1] += "_" + m.Key.Value
			}
		}
	}
	names := b.admit(namesOf(keys), wanted)
	fills := make([]diag.Text, len(measures))
	for i, m := range measures {
		if fill := n.Get("fill"); fill.Given {
			fills[i] = b.constantAs(fill, asTypeOf(m))
		}
	}
	selected := sqlOf(keys)
	for i, name := range names {
		cell := b.sql("%s", quote.Name(name))
		if fill := fills[i%len(measures)]; fill.Value != "" {
			cell = named(b.sql("coalesce(%s, %s)", cell, fill), name)
		}
		selected = append(selected, cell)
	}
	// PIVOT matches values by their names, which would confuse NULL with 'NULL'. So it gets their numbers.
	place := quote.Name(t.names().free("place"))
	var places, numbered []diag.Text
	for i, h := range headings {
		places, numbered = append(places, b.sql(strconv.Itoa(i+1))), append(numbered, b.sql("(%s, %s)", strconv.Itoa(i+1), diag.Join(h.values, ", ")))
	}
	var values, matches []diag.Text
	for i, c := range spread {
		values = append(values, b.sql("value_%s", strconv.Itoa(i+1)))
		matches = append(matches, b.sql("g.%s IS NOT DISTINCT FROM h.%s", c.sql, values[i]))
	}
	found := b.sql("h.place")
	if !n.Get("values").Given { // a value that its text does not give back must not vanish
		found = b.sql("coalesce(h.place, error('a value cannot name a column of the pivot; cast it to text first'))")
	}
	return b.sql("SELECT %s\nFROM (\n  PIVOT (SELECT g.* EXCLUDE (%s), %s AS %s FROM %s LEFT JOIN (VALUES %s) AS h(place, %s) ON %s)\n"+
		"  ON %s IN (%s) USING %s\n) AS wide(%s)%s",
		selected, sqlOf(spread), found, place, t.called("g").from(), numbered, values, diag.Join(matches, " AND "),
		place, diag.Join(places, ", "), each(measures, func(m column) diag.Text { return b.sql("first(%s)", m.sql) }),
		quote.List(slices.Concat(each(keys, func(c column) string { return c.Name }), names), quote.Name), clause("\nORDER BY %s", sqlOf(keys)))
}
