package node

import (
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/quote"
	"penstock/internal/spec"
)

func init() {
	register(&Kind{
		Field: spec.RecordOf(withField, matchField.Unless("how", "cross"),
			spec.Field{Key: "how", Type: spec.Choice, Choices: []string{"inner", "left", "right", "full", "semi", "anti", "cross"}, Default: "inner",
				Doc: "`left`, `right` and `full` also keep that side's rows with no match. `semi` keeps the input's rows that have one, " +
					"and `anti` those that have none. `cross` pairs every row with every other, and takes no `match`."},
			fieldsField, prefixField,
			spec.Field{Key: "multiply", Type: spec.Choice, Choices: []string{"warn", "allow", "error"}, Default: "warn",
				Doc: "What to do when an input row matches several rows: say so in the log, say nothing, or fail like a test."},
		).Under("join", "Pairs the input's rows with those of another table that [match](#matching). "+
			"In a `right` or `full` join, the input's key columns take the other table's value where they have no row."),
		Example: "join: {with: customers, match: {customer_id: id}, how: inner}",
		Rejects: "The input's rows that are not in the output. A `left`, `full` or `cross` join has none.",
		recipe:  joinRecipe,
	})
}

func joinRecipe(n *Node) Recipe {
	how := n.Get("how").Text.Value
	if match := n.Get("match"); how == "cross" && match.Given {
		n.errorf(match.Key, "a cross join takes no \"match\"")
	} else if how != "cross" && len(match.Items) == 0 {
		n.errorf(n.Text, "\"match\" is required").Hintf("name the key on both sides, as in `match: {customer_id: id}`")
	}
	recipe := only(func(b *Builder) diag.Text { return join(n, b) })
	recipe.Joins, recipe.NoRejects = how != "cross", "a "+how+" join keeps every row; with `how: inner`, those with no match are turned away"
	recipe.Order = KeepsIfSorted
	switch how {
	case "semi", "anti":
		for _, key := range []string{"fields", "prefix"} {
			if n.Get(key).Given {
				n.errorf(n.Get(key).Key, "a %s join adds no columns, so it takes no %q", how, key)
			}
		}
		opposite := map[string]string{"semi": "ANTI", "anti": "SEMI"}[how]
		recipe.Rows, recipe.Rejects = *byPresence(n, strings.ToUpper(how)), byPresence(n, opposite)
		return recipe
	case "inner", "right":
		recipe.Rejects = byPresence(n, "ANTI")
	}
	if how != "cross" && !n.Is("multiply", "allow") {
		recipe.Notices = []Notice{multiplied(n)}
	}
	return recipe
}

func join(n *Node, b *Builder) diag.Text {
	left, right := b.input().called("l").keepingOrder(), b.table(With).called("r")
	matched := keysOf(n.Get("match"), left, right)
	var merged []diag.Text
	if n.Is("how", "right", "full") {
		// The key is that of whichever side has a row.
		merged = each(matched, func(k key) diag.Text {
			return sql(k.left.sql, "coalesce(%s) AS %s", b.unify(k.left.Name, []column{k.left, k.right}), quote.Name(k.left.Name))
		})
	}
	selected := []diag.Text{left.star(merged...)}
	columns, names := addedColumns(n, left, right, matched)
	for i, c := range columns {
		selected = append(selected, named(c.sql, names[i]))
	}
	on := diag.Text{}
	if len(matched) > 0 {
		on = b.sql(" ON %s", matched.equal(matched.right()))
	}
	adding := func(calls []Call) diag.Text {
		return b.sql("SELECT %s\nFROM %s\n%s JOIN %s%s%s", slices.Concat(selected, extraNames(calls)),
			left.from(), strings.ToUpper(n.Get("how").Text.Value), right.computing(calls), on, left.inOrder())
	}
	if merged != nil {
		return adding(nil)
	}
	return b.offer(columns, names, adding)
}
