package node

import (
	"fmt"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/quote"
	"penstock/internal/spec"
)

func init() {
	register(&Kind{
		Field: spec.RecordOf(
			spec.ListOf("with", spec.Table, "The tables whose rows follow the input's.").Needed(),
			spec.Field{Key: "label", Type: spec.Name, Doc: "A column to add, which holds the name of each row's table."},
		).Shortened("with").Under("union", "Stacks tables, and matches their columns by name. A column that a table lacks is NULL in its rows. "+
			"One whose types differ gets [a type that holds them all](#changing-a-type). The log tells of both."),
		Example: "union: {with: [orders_2024], label: origin}",
		recipe: func(n *Node) Recipe {
			recipe := only(func(b *Builder) diag.Text { return union(n, b) })
			recipe.Order = Shuffles
			return recipe
		},
	})
}

func union(n *Node, b *Builder) diag.Text {
	tables := make([]Table, len(n.Get("with").Items)+1)
	var all []column
	taken := names{}
	for i := range tables {
		tables[i] = b.table(Port(i))
		for _, c := range tables[i].all() {
			if !taken[strings.ToLower(c.Name)] {
				all, taken[strings.ToLower(c.Name)] = append(all, c), true
			}
		}
	}
	selected := make([][]diag.Text, len(tables))
	for _, c := range all {
		for i, value := range b.stacked(c.Name, tables) {
			selected[i] = append(selected[i], named(value, c.Name))
		}
	}
	if label := n.Get("label"); label.Given {
		name := b.admit(taken, []string{label.Text.Value})[0]
		for i, t := range tables {
			selected[i] = append(selected[i], named(b.sql("%s", quote.Text(t.Alias)), name))
		}
	}
	selects := make([]diag.Text, len(tables))
	for i, t := range tables {
		selects[i] = b.sql("SELECT %s FROM %s", selected[i], t.from())
	}
	return diag.Join(selects, "\nUNION ALL\n")
}

// stacked gives each table's value for a column.
func (b *Builder) stacked(name string, tables []Table) []diag.Text {
	var having []column
	var lacking []string
	for _, t := range tables {
		if c, ok := t.find(b.Place.Becomes(name)); ok {
			having = append(having, c)
		} else {
			lacking = append(lacking, t.Alias)
		}
	}
	if len(lacking) > 0 {
		b.Note(true, fmt.Sprintf("column %q is not in %s, and is NULL in those rows", name, strings.Join(lacking, " or ")))
	}
	values := b.unify(name, having)
	for i, t := range tables {
		if _, ok := t.find(diag.Text{Value: name}); !ok {
			values = slices.Insert(values, i, b.sql("NULL"))
		}
	}
	return values
}
