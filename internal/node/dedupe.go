package node

import (
	"penstock/internal/diag"
	"penstock/internal/spec"
)

func init() {
	register(&Kind{
		Field: spec.RecordOf(
			spec.ListOf("by", spec.Column, "The columns that make two rows the same. By default all. NULL equals NULL here."),
			spec.ListOf("order_by", spec.Order, "What first and last mean. Ties follow the input's order, and a NULL is chosen only if nothing else is there."),
			spec.Field{Key: "keep", Type: spec.Choice, Choices: []string{"first", "last", "none"}, Default: "first", Doc: "Which of the rows that are the same stays."},
		).Shortened("by").Under("dedupe", "Removes repeated rows, and keeps the others in their order."),
		Example: "dedupe: {by: [order_id], order_by: [day], keep: last}",
		Rejects: "The removed rows.",
		recipe: func(n *Node) Recipe {
			recipe := only(func(b *Builder) diag.Text { return dedupe(n, b) })
			// Among rows that are equal in every column, it cannot matter which one stays.
			recipe.Rejects, recipe.OrderDependent = theRest, n.Get("by").Given && !n.Is("keep", "none")
			if recipe.OrderDependent && !n.Get("order_by").Given {
				recipe.FollowsOrder = "set `order_by`"
			}
			return recipe
		},
	})
}

func dedupe(n *Node, b *Builder) diag.Text {
	t := b.input().numbered()
	keys := sqlOf(t.chosen(n.Get("by")))
	if len(keys) == 0 {
		b.errorf(n.Get("by").Key, "\"by\" needs a column")
	}
	place := b.sql("%s", t.place())
	if n.Is("keep", "last") {
		place = b.sql("%s DESC", place)
	}
	rank := b.sql("row_number() OVER (PARTITION BY %s ORDER BY %s)", keys, append(t.order(n.Get("order_by"), n.Is("keep", "last")), place))
	if n.Is("keep", "none") {
		rank = b.sql("count(*) OVER (PARTITION BY %s)", keys)
	}
	return b.sql("SELECT %s\nFROM %s\nQUALIFY %s = 1%s", t.star(), t.from(), rank, t.inOrder())
}
