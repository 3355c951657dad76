package node

import (
	"slices"

	"penstock/internal/diag"
	"penstock/internal/spec"
)

func init() {
	register(&Kind{
		Field: spec.RecordOf(
			spec.ListOf("keep", spec.Column, "The only columns to keep, in their new order."),
			spec.ListOf("drop", spec.Column, "Columns to leave out."),
			spec.ListOf("first", spec.Column, "Columns to move to the front, in this order."),
			spec.MapOf("rename", spec.Column, spec.Name, "Old names, each with its new one."),
		).Shortened("keep").WithAnyOf("keep", "drop", "first", "rename").
			Under("select", "Keeps, drops, reorders and renames columns. Every setting takes the input's names."),
		Example: "select: {drop: [note], first: [day], rename: {amount: total}}",
		recipe:  func(n *Node) Recipe { return only(func(b *Builder) diag.Text { return selectColumns(n, b) }) },
	})
}

func selectColumns(n *Node, b *Builder) diag.Text {
	t := b.input()
	kept, first := except(t.chosen(n.Get("keep")), t.columns(n.Get("drop"))), t.columns(n.Get("first"))
	mustBeKept := func(c column) {
		if c.Type != "" && !among(kept, c.Name) {
			b.errorf(c.sql, "column %q is not among those that the node keeps", c.Name)
		}
	}
	for _, c := range first {
		mustBeKept(c)
	}
	renamed := map[string]string{}
	for _, rename := range n.Get("rename").Items {
		old := t.column(rename.Key)
		mustBeKept(old)
		renamed[old.Name] = rename.Text.Value
	}
	if len(kept) == 0 {
		b.errorf(b.Place, "the node keeps no column")
	}
	return b.sql("SELECT %s\nFROM %s", each(slices.Concat(first, except(kept, first)), func(c column) diag.Text {
		if name := renamed[c.Name]; name != "" {
			return named(c.sql, name)
		}
		return c.sql
	}), t.from())
}
