package node

import (
	"fmt"
	"slices"

	"penstock/internal/diag"
	"penstock/internal/quote"
	"penstock/internal/spec"
)

var pickField = spec.Field{Key: "order_by", Type: spec.List, Of: &spec.Field{Type: spec.Order, Other: true},
	Doc: "Takes the first of several rows for one key. Without it, rows that disagree are an error when their key is looked up."}

func init() {
	register(&Kind{
		Field: spec.RecordOf(withField, matchField.Needed(), fieldsField, prefixField, pickField,
			spec.Field{Key: "unmatched", Type: spec.Choice, Choices: []string{"keep", "reject", "error"}, Default: "keep",
				Doc: "A row with no match stays with NULLs, goes to the rejects, or fails like a test."},
		).Under("lookup", "Adds columns from the row of another table that [matches](#matching). It never adds rows."),
		Example: "lookup: {with: customers, match: {customer_id: id}, fields: {customer: name}}",
		Rejects: "With `unmatched: reject`, the rows with no match.",
		recipe:  lookupRecipe,
	})
}

func lookupRecipe(n *Node) Recipe {
	how := "LEFT"
	recipe := only(func(b *Builder) diag.Text {
		left, right := b.input().called("l").keepingOrder(), b.table(With).called("r")
		matched := keysOf(n.Get("match"), left, right)
		matched.refuseLooseMatch(left, right)
		columns, names := addedColumns(n, left, right, matched)
		order := right.order(n.Get("order_by"), false)
		return b.offer(columns, names, func(calls []Call) diag.Text {
			columns := slices.Concat(columns, each(calls, func(c Call) column { return column{sql: c.SQL} }))
			names := slices.Concat(names, each(calls, func(c Call) string { return c.Extra }))
			found, selected := lookUp(right, matched, columns, order, ""), []diag.Text{left.star()}
			for i, value := range found.values {
				selected = append(selected, named(value, names[i]))
			}
			return b.sql("SELECT %s\nFROM %s\n%s JOIN %s%s", selected, left.from(), how, found.join, left.inOrder())
		})
	})
	recipe.Joins, recipe.Order, recipe.NoRejects = true, KeepsIfSorted, "set `unmatched: reject` on it"
	if n.Is("unmatched", "reject") {
		how, recipe.Rejects = "INNER", byPresence(n, "ANTI")
	} else if n.Is("unmatched", "error") {
		recipe.Notices = []Notice{{Test: Test{Name: "unmatched", Place: n.Get("unmatched").Key}, Select: *byPresence(n, "ANTI")}}
	}
	return recipe
}

// refuseLooseMatch catches a key with a collation such as NOCASE, which could match several of the
// other table's distinct keys. A type does not show its collation, but two of them cannot be combined.
func (all keys) refuseLooseMatch(left, right Table) {
	b := left.b
	collated := func(t Table, c column) bool {
		_, err := b.Describe(b.sql("SELECT %s = ('' COLLATE nfc) FROM %s", c.sql, t.from()))
		return diag.In(err) != nil
	}
	for _, k := range all {
		if k.left.IsText() && k.right.IsText() && collated(left, k.left) && !collated(right, k.right) {
			b.errorf(k.left.sql, "column %q has a collation that %q lacks, so a row could match several keys", k.left.Name, k.right.Name).
				Hintf("give both the same collation")
		}
	}
}

// answers is a table with one row for each key.
type answers struct {
	// join is what follows JOIN, and found is true if there was a row.
	join, found diag.Text
	values      []diag.Text
}

// lookUp puts the label before its error about rows that disagree.
func lookUp(right Table, matched keys, columns []column, order []diag.Text, label string) answers {
	// A mapping's expressions name the input's columns with no table, so none here may share a name.
	b, taken := right.b, right.b.input().names()
	selected, read := matched.renamed(right.as, taken)
	a := answers{found: b.sql("%s IS NOT NULL", read[0])}
	for i, c := range columns {
		name, disagree := taken.free(fmt.Sprintf("field %d", i+1)), taken.free(fmt.Sprintf("field %d is unclear", i+1))
		value := sql(c.sql, "%s.%s", right.as, quote.Name(name))
		if len(order) > 0 {
			selected = append(selected, named(c.sql, name))
		} else {
			// Each field has its own verdict, so that one which nothing reads costs nothing.
			selected = append(selected, named(b.sql("min(%s)", c.sql), name),
				named(b.sql("min(%s) IS DISTINCT FROM max(%s) OR count(%s) NOT IN (0, count(*))", c.sql, c.sql, c.sql), disagree))
			value = sql(value, "CASE WHEN %s.%s THEN %s ELSE %s END", right.as, quote.Name(disagree),
				raise(label+right.Alias+" has rows that disagree for ", matched.shown(), "set `order_by` to take the first of them, or use a join to get them all"), value)
		}
		a.values = append(a.values, value)
	}
	// GROUP BY ALL would ignore a key's collation.
	table := b.sql("SELECT %s\n  FROM %s GROUP BY %s", selected, right.from(), matched.right())
	if len(order) > 0 {
		// The fields settle any tie, so that the answer is always the same.
		table = b.sql("SELECT %s FROM %s\n  QUALIFY row_number() OVER (PARTITION BY %s ORDER BY %s) = 1",
			selected, right.from(), matched.right(), slices.Concat(order, sqlOf(columns)))
	}
	a.join = b.sql("(\n  %s\n) AS %s ON %s", table, right.as, matched.equal(read))
	return a
}
