package node

import (
	"penstock/internal/diag"
	"penstock/internal/spec"
)

func init() {
	register(&Kind{
		Field: spec.RecordOf(
			spec.ListOf("columns", spec.Column, "The columns to look at. By default all."),
			spec.Field{Key: "when", Type: spec.Choice, Choices: []string{"any", "all"}, Default: "any", Doc: "How many of them must be NULL for the row to go."},
		).Shortened("columns").Under("drop_nulls", "Drops the rows that hold NULLs."),
		Example: "drop_nulls: {columns: [customer_id, amount]}",
		Rejects: "The dropped rows.",
		recipe: func(n *Node) Recipe {
			separator := map[string]string{"any": " AND ", "all": " OR "}[n.Get("when").Text.Value]
			return splitBy(n, func(b *Builder) diag.Text {
				columns := b.input().chosen(n.Get("columns"))
				if len(columns) == 0 {
					return b.sql("true")
				}
				return diag.Join(each(columns, func(c column) diag.Text { return sql(c.sql, "%s IS NOT NULL", c.sql) }), separator)
			})
		},
	})
}
