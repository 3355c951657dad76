package node

import (
	"slices"

	"penstock/internal/diag"
	"penstock/internal/quote"
	"penstock/internal/spec"
	"penstock/internal/tabular"
)

func init() {
	register(&Kind{
		Field: spec.RecordOf(
			spec.Field{Key: "column", Type: spec.Column, Required: true, Doc: "A list, a map, a struct, or text with `split`."},
			spec.Field{Key: "split", Type: spec.Constant, Doc: "The separator at which to cut text into a list."},
			spec.Field{Key: "position", Type: spec.Name, Doc: "A column to add, which holds each item's place, from 1."},
			spec.Field{Key: "drop_empty", Type: spec.Flag, Default: "false", Doc: "Drops a row whose list is empty or NULL. Otherwise it stays, with NULL."},
			prefixField.Under("prefix", "Text to put before the name of each field."),
		).Shortened("column").Under("unnest", "Makes a row of each item of a list, and a column of each field of a struct. "+
			"A list of structs gives both, and a map gives `key` and `value`."),
		Example: `unnest: {column: tags, split: ";"}`,
		recipe:  func(n *Node) Recipe { return only(func(b *Builder) diag.Text { return unnest(n, b) }) },
	})
}

func unnest(n *Node, b *Builder) diag.Text {
	t := b.input()
	nested := t.column(n.Get("column").Text)
	list, from := nested.sql, b.sql("%s", t.from())
	switch split := n.Get("split"); {
	case nested.Type == "":
	case split.Given && !nested.IsText():
		b.errorf(split.Key, "column %q is %s, and only text can be split", nested.Name, nested.Type)
	case split.Given:
		list = b.sql("string_split(nullif(%s, ''), %s)", list, b.constantAs(split, asTypeOf(nested)))
	case nested.Is("MAP"):
		list = b.sql("map_entries(%s)", list)
	case nested.Is("STRUCT"):
		if n.Get("position").Given {
			b.errorf(n.Get("position").Key, "column %q is a struct, whose fields have no position", nested.Name)
		}
		return spreadFields(n, b, from, t.all(), nested)
	case !nested.IsList():
		b.errorf(nested.sql, "column %q is %s, and not a list, a map or a struct", nested.Name, nested.Type).
			Hintf("set `split` to cut text at a separator, or cast JSON to a type such as VARCHAR[]")
	}
	items := b.sql("unnest(%s)", list)
	if !n.On("drop_empty") {
		items = b.sql("unnest(CASE WHEN len(%s) > 0 THEN list_slice(%s, 1, -1) ELSE [NULL] END)", list, list)
	}
	selected := []diag.Text{t.star(b.sql("%s AS %s", items, quote.Name(nested.Name)))}
	if position := n.Get("position"); position.Given {
		selected = append(selected, named(b.sql("unnest(range(1, len(%s) + 1))", list), b.admit(t.names(), []string{position.Text.Value})[0]))
	}
	rows := b.sql("SELECT %s\nFROM %s", selected, from)
	t.Columns = b.describe(rows)
	if item, _ := t.find(nested.sql.Becomes(nested.Name)); item.Is("STRUCT") {
		return spreadFields(n, b, b.sql("(%s) AS %s", rows, t.alias()), t.all(), item)
	} else if prefix := n.Get("prefix"); prefix.Given && b.sound() {
		b.errorf(prefix.Key, "the items of %q have no fields, so they take no \"prefix\"", nested.Name)
	}
	return rows
}

// spreadFields puts a struct's fields where the struct was.
func spreadFields(n *Node, b *Builder, from diag.Text, all []column, nested column) diag.Text {
	fields := b.describe(b.sql("SELECT unnest(CAST(NULL AS %s))", nested.Type))
	names := b.admit(namesOf(except(all, []column{nested})), each(fields, func(f tabular.Column) string { return n.Get("prefix").Text.Value + f.Name }))
	spread := make([]diag.Text, len(fields))
	for i, field := range fields {
		spread[i] = named(b.sql("%s[%s]", nested.sql, quote.Text(field.Name)), names[i])
	}
	at := slices.IndexFunc(all, func(c column) bool { return c.Name == nested.Name })
	return b.sql("SELECT %s\nFROM %s", slices.Replace(sqlOf(all), at, at+1, spread...), from)
}
