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
	register(&Kind{
		Field: spec.RecordOf(
			spec.MapOf("columns", spec.Name, spec.Expression, "Names, each with its expression.").Needed(),
		).Under("compute", "Adds columns, or changes them in place. A name in an expression is the input's column if there is one, "+
			"even if this node changes it, and otherwise a new column above."),
		Example: "compute:\n  columns:\n    net: round(amount / 1.25, 2)\n    tax: amount - net",
		recipe:  func(n *Node) Recipe { return only(func(b *Builder) diag.Text { return compute(n, b) }) },
	})
}

func compute(n *Node, b *Builder) diag.Text {
	t, columns := n.input(b), n.Get("columns").Items
	b.carry(each(columns, func(c *spec.Value) string { return c.Key.Value })...)
	extra := func(i int) string { return fmt.Sprintf("computed early %d for %s", i+1, b.Name) }
	for i, c := range columns {
		if column := n.parsed[c].EarlyColumn; tabular.Has(t.Columns, column) {
			b.Hoisting.Calls = append(b.Hoisting.Calls, Call{Column: strings.ToLower(column), SQL: c.SQL, Extra: extra(i)})
		}
	}
	b.Hoisting.Using = func(arriving []Call) diag.Text {
		assigned := slices.Clone(columns)
		for i, c := range columns {
			if slices.ContainsFunc(arriving, func(call Call) bool { return call.Extra == extra(i) }) {
				assigned[i] = &spec.Value{Key: c.Key, SQL: c.SQL.Becomes(quote.Name(extra(i)))}
			}
		}
		// A new column that another one uses gets a SELECT of its own, so that it is computed once, and first.
		from, excluded := b.sql("%s", t.from()), extraNames(arriving)
		for i, c := range assigned {
			if _, known := t.find(c.Key); n.uses[strings.ToLower(c.Key.Value)] && !known {
				from, excluded = b.sql("(SELECT *, %s FROM %s) AS %s", named(c.SQL, c.Key.Value), from, t.alias()), append(excluded, identifier(c.Key))
				assigned[i] = &spec.Value{Key: c.Key, SQL: identifier(c.Key)}
			}
		}
		return b.sql("SELECT %s\nFROM %s%s", t.hiding(excluded).assign(assigned), from, t.inOrder())
	}
	return b.Hoisting.Using(nil)
}
