package node

import (
	"slices"

	"penstock/internal/diag"
	"penstock/internal/quote"
	"penstock/internal/spec"
)

func init() {
	register(&Kind{
		Field: spec.RecordOf(slices.Concat(
			[]spec.Field{spec.MapOf("columns", spec.Column, spec.SQLType, "Columns, each with its new type.").Needed()},
			conversionFields, []spec.Field{onErrorField})...,
		).Under("cast", "Changes the types of columns. A value [fails](#changing-a-type) if it would not mean the same afterwards."),
		Example: "cast:\n  columns:\n    amount: DECIMAL(10, 2)\n    day: TIMESTAMP\n  on_error: reject",
		Rejects: failedRowsDoc,
		recipe:  castRecipe,
	})
}

func castRecipe(n *Node) Recipe {
	rejecting := n.Is("on_error", "reject")
	convert := func(b *Builder) (replaced []diag.Text, all []failure) {
		for _, item := range n.Get("columns").Items {
			from, c := b.input().column(item.Key), conversionIn(n.Value, item.Text.Value)
			value := c.attempt(from)
			if failed := c.failure(from.Name, from); c.canFail(from) && rejecting {
				all = append(all, failed)
			} else if c.canFail(from) {
				value = orRaise(value, "column", []failure{failed})
			}
			replaced = append(replaced, sql(value, "%s AS %s", value, quote.Name(from.Name)))
		}
		return replaced, all
	}
	recipe := only(func(b *Builder) diag.Text {
		replaced, failures := convert(b)
		return b.sql("SELECT %s\nFROM %s%s", b.input().star(replaced...), b.input().from(), withoutFailures(failures))
	})
	if recipe.NoRejects = "set `on_error: reject` on it"; rejecting {
		recipe.Rejects = &Select{SQL: func(b *Builder) diag.Text {
			_, failures := convert(b)
			return b.sql("SELECT %s\nFROM %s\nWHERE %s", b.failedRows(b.input(), failures), b.input().from(), anyOf(b.Place, failures))
		}}
	}
	return recipe
}
