package node

import (
	"penstock/internal/diag"
	"penstock/internal/spec"
)

func init() {
	register(&Kind{
		Field: spec.RecordOf(
			spec.ListOf("by", spec.Order, "The columns, most important first.").Needed(),
			spec.Field{Key: "nulls", Type: spec.Choice, Choices: []string{"last", "first"}, Default: "last", Doc: "Where NULLs go, in either direction."},
		).Shortened("by").Under("sort", "Sorts the rows. Text sorts by code point, and rows that tie come in any order."),
		Example: "sort: {by: [status, amount desc]}",
		recipe: func(n *Node) Recipe {
			recipe := only(func(b *Builder) diag.Text {
				keys := b.input().order(n.Get("by"), false)
				if n.Is("nulls", "first") {
					keys = each(keys, func(key diag.Text) diag.Text { return sql(key, "%s NULLS FIRST", key) })
				}
				return b.sql("SELECT %s FROM %s\nORDER BY %s", b.input().star(), b.input().from(), keys)
			})
			recipe.Sorted = true
			return recipe
		},
	})
}
