package node

import (
	"fmt"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/quote"
	"penstock/internal/spec"
)

var (
	withField  = spec.Field{Key: "with", Type: spec.Table, Required: true, Doc: "The other table."}
	matchField = spec.Field{Key: "match", Type: spec.Map, Keys: spec.Column, Of: &spec.Field{Type: spec.Column, Other: true}, Namesakes: true,
		Doc: "The input's columns, each with the other table's column that it must equal. One name, or a list, stands for both sides."}
	fieldsField = spec.Field{Key: "fields", Type: spec.Map, Keys: spec.Name, Of: &spec.Field{Type: spec.Column, Other: true}, Namesakes: true,
		Doc: "The other table's columns to add: a list, or new names each with its column. By default all but those in `match`."}
	prefixField = spec.Field{Key: "prefix", Type: spec.Name, Doc: "Text to put before the name of each added column."}
)

// key is a pair of columns that must be equal, with the SQL that compares each.
type key struct {
	left, right       column
	leftSQL, rightSQL diag.Text
}

// keyOf brings the two to one type where the engine would round one of them to match the other.
func keyOf(left, right column) key {
	k := key{left: left, right: right, leftSQL: left.sql, rightSQL: right.sql}
	switch {
	case left.Is("ENUM") || right.Is("ENUM"):
	case left.IsText() && !right.IsText():
		k.leftSQL = asTypeOf(right).attempt(left)
	case right.IsText() && !left.IsText(), left.IsFloat() && right.IsNumber() && right.Type != "FLOAT":
		k.rightSQL = asTypeOf(left).attempt(right)
	case right.IsFloat() && left.IsNumber():
		k.leftSQL = asTypeOf(right).attempt(left)
	}
	return k
}

// domain groups the types that can be compared. It is empty for text, and for types that the engine judges.
func domain(c column) string {
	switch {
	case c.IsNumber():
		return "number"
	case c.Is("DATE"), c.Is("TIMESTAMP"):
		return "moment"
	case c.Is("TIME"), c.Is("UUID"), c.Is("INTERVAL"), c.Is("BOOLEAN"):
		return strings.Fields(c.Type)[0]
	}
	return ""
}

type keys []key

func keysOf(match *spec.Value, left, right Table) keys {
	return each(match.Items, func(pair *spec.Value) key {
		k := keyOf(left.column(pair.Key), right.column(pair.Text))
		if one, other := domain(k.left), domain(k.right); one != "" && other != "" && one != other {
			left.b.errorf(k.left.sql, "column %q is %s, so it cannot equal %q, which is %s", k.left.Name, k.left.Type, k.right.Name, k.right.Type).
				Hintf("cast one of them first")
		}
		return k
	})
}

func (all keys) right() []diag.Text { return each(all, func(k key) diag.Text { return k.rightSQL }) }

// equal is the condition of a join, given the SQL of its right side.
func (all keys) equal(right []diag.Text) diag.Text {
	pairs := make([]diag.Text, len(all))
	for i, k := range all {
		pairs[i] = sql(k.leftSQL, "%s = %s", k.leftSQL, right[i])
	}
	return diag.Join(pairs, " AND ")
}

// renamed selects the right side's keys under names of their own, and gives the SQL that reads those.
func (all keys) renamed(alias string, taken names) (selected, read []diag.Text) {
	for i, k := range all {
		name := taken.free(fmt.Sprintf("key %d", i+1))
		selected, read = append(selected, named(k.rightSQL, name)), append(read, sql(k.rightSQL, "%s.%s", alias, quote.Name(name)))
	}
	return selected, read
}

// shown spells out the left row's key in a message.
func (all keys) shown() diag.Text {
	return diag.Join(each(all, func(k key) diag.Text {
		return sql(k.left.sql, "%s || coalesce(%s, 'NULL')", quote.Text(k.right.Name+" = "), shown(k.left.sql))
	}), " || ', ' || ")
}

// addedColumns gives the other table's columns that a join or a lookup adds, and their new names.
func addedColumns(n *Node, left, right Table, matched keys) ([]column, []string) {
	var columns []column
	var wanted []string
	for _, field := range n.Get("fields").Items {
		c, name := right.column(field.Text), field.Key.Value
		if field.Key.Value == field.Text.Value {
			name = c.Name // in the table's own letter case
		}
		columns, wanted = append(columns, c), append(wanted, name)
	}
	if !n.Get("fields").Given {
		columns = slices.DeleteFunc(right.all(), func(c column) bool {
			return slices.ContainsFunc(matched, func(k key) bool { return k.right.Name == c.Name })
		})
		wanted = each(columns, func(c column) string { return c.Name })
	}
	return columns, left.b.admit(left.names(), each(wanted, func(name string) string { return n.Get("prefix").Text.Value + name }))
}

// byPresence selects the input's rows that have a match (SEMI), or those that have none (ANTI).
func byPresence(n *Node, how string) *Select {
	return &Select{SQL: func(b *Builder) diag.Text {
		left, right := b.input().called("l").keepingOrder(), b.table(With).called("r")
		matched := keysOf(n.Get("match"), left, right)
		b.carry()
		return b.sql("SELECT %s\nFROM %s\n%s JOIN %s ON %s%s", left.star(), left.from(), how, right.from(), matched.equal(matched.right()), left.inOrder())
	}}
}
