package node

import (
	"penstock/internal/diag"
	"penstock/internal/spec"
)

const sortFirst = "put a `sort` before it"

func init() {
	register(&Kind{
		Field: spec.RecordOf(
			spec.Field{Key: "rows", Type: spec.Count, Required: true, Doc: "How many to keep."},
			spec.Field{Key: "skip", Type: spec.Count, Default: "0", Doc: "How many to pass over first."},
		).Shortened("rows").Under("limit", "Keeps the first rows. Put a `sort` before it to say which those are."),
		Example: "limit: {rows: 10}",
		recipe: func(n *Node) Recipe {
			recipe := only(func(b *Builder) diag.Text {
				return b.sql("SELECT * FROM %s\nLIMIT %s OFFSET %s", b.input().from(), n.Get("rows").Text, n.Get("skip").Text)
			})
			recipe.OrderDependent, recipe.Reduces, recipe.FollowsOrder = true, true, sortFirst
			return recipe
		},
	})
}
