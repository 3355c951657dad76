package node

import (
	"cmp"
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
			spec.Field{Key: "column", Type: spec.Column, Required: true, Doc: "The column whose values become columns, in their order. NULL is named `NULL`, and empty text `blank`."},
			measuresField.Under("measures", "What goes in the cells. With several, a column is named VALUE_MEASURE.").Needed(),
			spec.ListOf("values", spec.Constant, "Fixes the columns. The log tells of other values. Without it, even `check` has to compute the node's input."),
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
	}
	recipe := Recipe{
		Stage: &Select{SQL: func(b *Builder) diag.Text {
			columns := b.input().columns(n.Get("by"))
			spread := b.input().column(n.Get("column").Text)
			if among(columns, spread.Name) {
				b.errorf(spread.sql, "column %q cannot make both the rows and the columns", spread.Name)
			}
			columns = append(columns, spread)
			taken := namesOf(columns)
			return grouped(b, sqlOf(columns), sqlOf(columns), each(measures, func(m *spec.Value) diag.Text { return named(m.SQL, taken.free(m.Key.Value)) }))
		}},
		Rows: Select{Reads: []Port{Staged}, Surveys: !listed.Given, SQL: func(b *Builder) diag.Text { return pivot(n, b) }},
	}
	recipe.Reduces, recipe.Sorted = true, true
	if listed.Given {
		recipe.Notices = []Notice{{Test: Test{Name: "unlisted", Place: listed.Key, Message: true}, Select: Select{Reads: []Port{Staged}, SQL: func(b *Builder) diag.Text {
			spread := b.table(Staged).column(n.Get("column").Text)
			return b.sql("SELECT 'warning' AS level, format('`values` leaves out {:,} of the values of {}, such as {}', count(*), %s, coalesce(min(%s), 'NULL')) AS message\n"+
				"FROM (SELECT DISTINCT %s FROM %s WHERE %s = 0)\nHAVING count(*) > 0",
				quote.Text(spread.Name), shown(spread.sql), spread.sql, b.table(Staged).from(), placeAmong(spread, listedValues(n, b, spread)))
		}}}}
	}
	return recipe
}

// heading is a value that becomes a column.
type heading struct {
	name  string
	value diag.Text
}

func headingOf(text *string, value diag.Text) heading {
	if text == nil {
		return heading{"NULL", value}
	}
	return heading{cmp.Or(*text, "blank"), value}
}

func listedValues(n *Node, b *Builder, spread column) []heading {
	var headings []heading
	for _, v := range n.Get("values").Items {
		text := &v.Text.Value
		if !v.Given {
			text = nil
		}
		h := headingOf(text, b.constantAs(v, asTypeOf(spread)))
		if slices.ContainsFunc(headings, func(other heading) bool { return other.value.Value == h.value.Value }) {
			b.errorf(v.Text, "%q is listed twice", h.name)
		}
		headings = append(headings, h)
	}
	return headings
}

func surveyedValues(n *Node, b *Builder, spread column) []heading {
	most := MaxPivotColumns / len(n.Get("measures").Items)
	texts, err := b.Survey(b.sql("SELECT CAST(v AS VARCHAR) FROM (SELECT DISTINCT %s AS v FROM %s ORDER BY v LIMIT %s)", spread.sql, b.table(Staged).from(), strconv.Itoa(most+1)))
	if !b.failed(err) && len(texts) > most {
		b.problems = append(b.problems, spread.sql.Errorf(diag.Compute, "column %q has more than %d values, and a pivot adds at most %d columns", spread.Name, most, MaxPivotColumns).
			Hintf("filter or group the values first, list some under `values`, or use an aggregate"))
		return nil
	}
	return each(texts, func(text *string) heading {
		if text == nil {
			return headingOf(nil, b.sql("NULL"))
		}
		return headingOf(text, b.sql("CAST(%s AS %s)", quote.Text(*text), spread.Type))
	})
}

// placeAmong is the number of a row's heading, or 0.
func placeAmong(spread column, headings []heading) diag.Text {
	return sql(spread.sql, "coalesce(list_position([%s], %s), 0)", each(headings, func(h heading) diag.Text { return h.value }), spread.sql)
}

func pivot(n *Node, b *Builder) diag.Text {
	t := b.table(Staged)
	all, count := t.all(), len(n.Get("by").Items)
	keys, spread, measures := all[:count], t.column(n.Get("column").Text), all[count+1:]
	headings := listedValues(n, b, spread)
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
		places, numbered = append(places, b.sql(strconv.Itoa(i+1))), append(numbered, b.sql("(%s, %s)", strconv.Itoa(i+1), h.value))
	}
	return b.sql("SELECT %s\nFROM (\n  PIVOT (SELECT g.* EXCLUDE (%s), h.place AS %s FROM %s LEFT JOIN (VALUES %s) AS h(place, value) ON g.%s IS NOT DISTINCT FROM h.value)\n"+
		"  ON %s IN (%s) USING %s\n) AS wide(%s)%s",
		selected, spread.sql, place, t.called("g").from(), numbered, spread.sql,
		place, diag.Join(places, ", "), each(measures, func(m column) diag.Text { return b.sql("first(%s)", m.sql) }),
		quote.List(slices.Concat(each(keys, func(c column) string { return c.Name }), names), quote.Name), clause("\nORDER BY %s", sqlOf(keys)))
}
