package node

import (
	"penstock/internal/diag"
	"penstock/internal/quote"
	"penstock/internal/spec"
)

func init() {
	register(&Kind{
		Field: spec.RecordOf(
			spec.ListOf("columns", spec.Column, "The columns that become rows. The others are repeated."),
			spec.ListOf("keep", spec.Column, "Instead, the columns to repeat. All others become rows."),
			spec.Field{Key: "names_to", Type: spec.Name, Default: "name", Doc: "The column for their names."},
			spec.Field{Key: "values_to", Type: spec.Name, Default: "value", Doc: "The column for their values."},
			spec.Field{Key: "drop_nulls", Type: spec.Flag, Default: "false", Doc: "Makes no row for a NULL."},
		).Shortened("columns").WithOneOf("columns", "keep").
			Under("unpivot", "Turns columns into rows. If their types differ, the values get [one that holds them all](#changing-a-type)."),
		Example: "unpivot: {columns: [amount, discount], names_to: measure}",
		recipe:  func(n *Node) Recipe { return only(func(b *Builder) diag.Text { return unpivot(n, b) }) },
	})
}

func unpivot(n *Node, b *Builder) diag.Text {
	t := b.input()
	melted := except(t.chosen(n.Get("columns")), t.columns(n.Get("keep")))
	if len(melted) == 0 {
		b.errorf(b.Place, "no column is left to become rows")
	}
	kept := except(t.all(), melted)
	names := b.admit(namesOf(kept), []string{n.Get("names_to").Text.Value, n.Get("values_to").Text.Value})
	rows := b.sql("SELECT %s\nFROM %s", append(sqlOf(kept),
		named(b.sql("unnest([%s])", each(melted, func(c column) diag.Text { return c.sql.Becomes(quote.Text(c.Name)) })), names[0]),
		named(b.sql("unnest([%s])", b.unify(names[1], melted)), names[1])), t.from())
	if n.On("drop_nulls") {
		return b.sql("SELECT * FROM (%s)\nWHERE %s IS NOT NULL", rows, quote.Name(names[1]))
	}
	return rows
}
