package node

import (
	"penstock/internal/diag"
	"penstock/internal/quote"
	"penstock/internal/spec"
)

func init() {
	register(&Kind{
		Field: spec.RecordOf(
			spec.MapOf("values", spec.Column, spec.Constant, "Columns, each with the value for its NULLs. It must fit the column's type."),
			spec.Field{Key: "numbers", Type: spec.Constant, Doc: "The value for every other column of numbers."},
			spec.Field{Key: "text", Type: spec.Constant, Doc: "The value for every other column of text."},
			spec.ListOf("down", spec.Column, "Columns in which a NULL takes the last value above it. This comes before the other settings."),
			spec.ListOf("by", spec.Column, "For `down`: the groups within which to look."),
			spec.ListOf("order_by", spec.Order, "For `down`: what is above. By default it is the input's order."),
		).WithAnyOf("values", "numbers", "text", "down").Under("fill_nulls", "Replaces NULLs."),
		Example: "fill_nulls: {values: {amount: 0, status: unknown}, down: [day]}",
		recipe: func(n *Node) Recipe {
			recipe := only(func(b *Builder) diag.Text { return fillNulls(n, b) })
			if recipe.OrderDependent = n.Get("down").Given; recipe.OrderDependent && !n.Get("order_by").Given {
				recipe.FollowsOrder = "set `order_by`"
			}
			for _, key := range []string{"by", "order_by"} {
				if n.Get(key).Given && !n.Get("down").Given {
					n.errorf(n.Get(key).Key, "%q goes with \"down\"", key)
				}
			}
			return recipe
		},
	})
}

func fillNulls(n *Node, b *Builder) diag.Text {
	t, window := b.input(), diag.Text{}
	down := t.columns(n.Get("down"))
	if len(down) > 0 && !n.Get("by").Given && !n.Get("order_by").Given {
		window = b.sql("\nWINDOW above AS (ROWS UNBOUNDED PRECEDING)") // which the engine computes as the rows pass
	} else if len(down) > 0 {
		t = t.numbered()
		window = b.sql("\nWINDOW above AS (%sORDER BY %s ROWS UNBOUNDED PRECEDING)",
			clause("PARTITION BY %s ", sqlOf(t.columns(n.Get("by")))), append(t.order(n.Get("order_by"), false), b.sql("%s", t.place())))
	}
	values := map[string]*spec.Value{}
	for _, item := range n.Get("values").Items {
		values[t.column(item.Key).Name] = item
	}
	var replaced []diag.Text
	for _, c := range t.all() {
		filled, value := c.sql, values[c.Name]
		if among(down, c.Name) {
			filled = b.sql("last_value(%s IGNORE NULLS) OVER above", filled)
		}
		if value == nil && c.IsNumber() {
			value = n.Get("numbers")
		} else if value == nil && c.IsText() {
			value = n.Get("text")
		}
		if value != nil && value.Given {
			filled = b.sql("coalesce(%s, %s)", filled, b.constantAs(value, asTypeOf(c)))
		}
		if filled.Value != c.sql.Value {
			replaced = append(replaced, b.sql("%s AS %s", filled, quote.Name(c.Name)))
		}
	}
	return b.sql("SELECT %s\nFROM %s%s%s", t.star(replaced...), t.from(), window, t.inOrder())
}
