package node

import (
	"penstock/internal/diag"
	"penstock/internal/spec"
)

var measuresField = spec.MapOf("measures", spec.Name, spec.Aggregate, "Names, each with an expression such as `sum(amount)`.")

func init() {
	register(&Kind{
		Field: spec.RecordOf(
			spec.ListOf("by", spec.Column, "The columns that make a group. NULL is a group too. With none, there is always one row."),
			measuresField,
		).WithAnyOf("by", "measures").Under("aggregate", "Gives one row for each group, in any order."),
		Example: "aggregate: {by: [status], measures: {orders: count(*), revenue: sum(amount)}}",
		recipe: func(n *Node) Recipe {
			recipe := only(func(b *Builder) diag.Text {
				keys := sqlOf(b.input().columns(n.Get("by")))
				return grouped(b, keys, keys, each(n.Get("measures").Items, func(m *spec.Value) diag.Text { return named(m.SQL, m.Key.Value) }))
			})
			recipe.Reduces, recipe.Order = true, Shuffles
			return recipe
		},
	})
}

// grouped always says GROUP BY, so that a measure that is no aggregate is an error.
func grouped(b *Builder, keys, selected, measures []diag.Text) diag.Text {
	if len(keys)+len(measures) == 0 {
		b.errorf(b.Place, "the node has no column")
	}
	if len(keys) == 0 {
		keys = []diag.Text{b.sql("()")}
	}
	return b.sql("SELECT %s\nFROM %s\nGROUP BY %s", append(selected[:len(selected):len(selected)], measures...), b.input().from(), keys)
}
