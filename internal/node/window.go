package node

import (
	"strconv"

	"penstock/internal/diag"
	"penstock/internal/spec"
	"penstock/internal/sqlast"
)

func init() {
	register(&Kind{
		Field: spec.RecordOf(
			spec.MapOf("columns", spec.Name, spec.Window, "Names, each with an expression such as `rank()`, `sum(amount)` or `amount - lag(amount)`. It needs no OVER.").Needed(),
			spec.ListOf("by", spec.Column, "The columns that make a group. By default all rows are one."),
			spec.ListOf("order_by", spec.Order, "The order within a group. An aggregate then covers the rows up to this one, and those that tie with it."),
			spec.Field{Key: "whole_group", Type: spec.Flag, Doc: "Makes an aggregate, and `last_value`, cover the whole group despite `order_by`."},
			spec.Field{Key: "moving", Type: spec.Count, Doc: "Makes an aggregate cover so many rows, of which this is the last."},
		).Under("window", "Adds columns that look at other rows, such as ranks, running totals and shares. It keeps every row."),
		Example: "window:\n  by: [customer_id]\n  order_by: [day]\n  columns: {visit: row_number(), spent: sum(amount)}",
		recipe:  windowRecipe,
	})
}

func windowRecipe(n *Node) Recipe {
	ordered, moving, frame := len(n.Get("order_by").Items) > 0, n.Get("moving"), ""
	for _, c := range n.Get("columns").Items {
		if n.parsed[c].NeedsOrder && !ordered {
			n.errorf(c.Text, "column %q depends on the order of the rows", c.Key.Value).Hintf("add `order_by`")
		}
	}
	switch {
	case moving.Given && (!ordered || n.On("whole_group") || moving.Float() < 1):
		n.errorf(moving.Key, "\"moving\" is 1 or more, needs \"order_by\", and goes without \"whole_group\"")
	case moving.Given:
		frame = " ROWS " + strconv.FormatFloat(moving.Float()-1, 'f', 0, 64) + " PRECEDING"
	case n.On("whole_group"):
		frame = " ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING"
	}
	recipe := only(func(b *Builder) diag.Text {
		t := b.input().keepingOrder()
		order := t.order(n.Get("order_by"), false)
		return b.sql("SELECT %s\nFROM %s\nWINDOW %s AS (%s%s%s)%s", t.assign(n.Get("columns").Items), t.from(), sqlast.WindowName,
			clause("PARTITION BY %s ", sqlOf(t.columns(n.Get("by")))), clause("ORDER BY %s", order), frame, t.inOrder())
	})
	recipe.OrderDependent, recipe.Order = moving.Given, KeepsIfSorted
	return recipe
}
