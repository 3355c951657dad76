package node

import (
	"penstock/internal/diag"
	"penstock/internal/spec"
)

func init() {
	register(&Kind{
		Field: spec.RecordOf(
			spec.Field{Key: "where", Type: spec.Expression, Required: true, Doc: "The condition."},
		).Shortened("where").Under("filter", "Keeps the rows for which a condition is true."),
		Example: `filter: {where: "status = 'paid' AND amount > 0"}`,
		Rejects: "The rows for which it is false or NULL.",
		recipe: func(n *Node) Recipe {
			recipe := splitBy(n, func(*Builder) diag.Text { return n.Get("where").SQL })
			if n.Volatile {
				recipe.Rejects = theRest
			}
			return recipe
		},
	})
}
