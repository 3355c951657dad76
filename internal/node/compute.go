package node

import (
	"penstock/internal/diag"
	"penstock/internal/spec"
)

func init() {
	register(&Kind{
		Field: spec.RecordOf(
			spec.MapOf("columns", spec.Name, spec.Expression, "Names, each with its expression.").Needed(),
		).Under("compute", "Adds columns, or changes them in place. A name in an expression is the input's column if there is one, "+
			"even if this node changes it, and otherwise a new column above."),
		Example: "compute:\n  columns:\n    net: round(amount / 1.25, 2)\n    tax: amount - net",
		recipe: func(n *Node) Recipe {
			return only(func(b *Builder) diag.Text {
				return b.sql("SELECT %s\nFROM %s", b.input().assign(n.Get("columns").Items), b.input().from())
			})
		},
	})
}
