package node

import (
	"slices"

	"penstock/internal/diag"
	"penstock/internal/spec"
)

func init() {
	row := spec.RecordOf(slices.Concat([]spec.Field{
		{Key: "name", Type: spec.Name, Required: true, Doc: "The output column. With nothing else, or as a bare name, it copies the input's column of that name."},
		{Key: "column", Type: spec.Column, Doc: "A column to copy, or to translate with `codes` or `lookup`."},
		{Key: "value", Type: spec.Constant, Doc: "A constant."},
		{Key: "expression", Type: spec.Expression, Doc: "An expression."},
		{Key: "generate", Type: spec.Choice, Choices: []string{"uuid", "sequence", "today"},
			Doc: "A new random UUID in every run; 1, 2, 3 and so on over the kept rows; or `run.date`."},
		codesField, codeLookupField,
		{Key: "default", Type: spec.Constant, Doc: "For `codes` and `lookup`: the value if nothing matches, which may be `null`. Without it, NULL stays NULL and any other such value fails."},
		{Key: "type", Type: spec.SQLType, Doc: "The type to [convert](#changing-a-type) the value to."},
	}, conversionFields)...).Shortened("name")
	row.Part = "mapping"
	register(&Kind{
		Field: spec.RecordOf(spec.Field{Key: "columns", Type: spec.List, Of: row, Required: true, Doc: "The output's columns, in order."}, onErrorField).
			Shortened("columns").Under("mapping", "Builds a table of a fixed layout, column by column. An error names its row, as in `mapping \"width\"`."),
		Example: `mapping:
  columns:
    - {name: id, generate: sequence}
    - {name: ref, column: order_id, type: VARCHAR}
    - {name: cents, expression: amount * 100, type: BIGINT}
    - {name: currency, value: EUR}
    - name: state
      column: status
      codes: [{is: [paid, sent], then: done}, {when: amount = 0, then: free}]
      default: open
    - name: buyer
      column: customer_id
      lookup: {with: customers, match: id, field: name}
  on_error: reject`,
		Rejects: failedRowsDoc,
		recipe:  mappingRecipe,
	})
}

func mappingRecipe(n *Node) Recipe {
	rejecting := n.Is("on_error", "reject")
	recipe := only(func(b *Builder) diag.Text {
		m := newMapping(n, b)
		var selected []diag.Text
		for _, row := range m.rows {
			if !rejecting {
				row.value = orRaise(row.value, "mapping", row.failures)
			}
			selected = append(selected, named(row.value, row.name))
		}
		if !rejecting {
			m.failures = nil
		}
		return b.sql("SELECT %s\nFROM %s%s%s", selected, m.from(), withoutFailures(m.failures), m.input.inOrder())
	})
	seen := names{}
	for _, row := range n.Get("columns").Items {
		checkMappingRow(n, row, seen)
		for _, e := range row.Find(spec.Expression) {
			if n.parsed[e].Volatile && rejecting && (row.Has("type") || (row.Has("codes") && !row.Has("default"))) {
				n.errorf(e.Text, "this may give another value each time, so the kept rows and the rejects could disagree").Hintf("compute it in a node before this one")
			}
		}
		recipe.Volatile = recipe.Volatile || row.Is("generate", "uuid")
		recipe.OrderDependent = recipe.OrderDependent || row.Is("generate", "sequence")
		if row.Is("generate", "sequence") {
			recipe.FollowsOrder = sortFirst
		}
		recipe.Joins, recipe.UsesToday = recipe.Joins || row.Has("lookup"), recipe.UsesToday || row.Is("generate", "today")
	}
	if recipe.NoRejects = "set `on_error: reject` on it"; rejecting {
		recipe.Rejects = &Select{SQL: func(b *Builder) diag.Text {
			m := newMapping(n, b)
			return b.sql("SELECT %s\nFROM %s\nWHERE %s%s", b.failedRows(m.input, m.failures), m.from(), anyOf(b.Place, m.failures), m.input.inOrder())
		}}
	}
	return recipe
}

func checkMappingRow(n *Node, row *spec.Value, seen names) {
	if name := row.Get("name").Text; seen.free(name.Value) != name.Value {
		n.errorf(name, "an earlier row has the same name")
	}
	for _, rule := range row.Get("codes").Items {
		n.checkPattern(rule.Get("pattern"))
	}
	written := func(keys ...string) []string {
		return slices.DeleteFunc(keys, func(key string) bool { return !row.Has(key) })
	}
	origins, lists := written("value", "expression", "generate"), written("codes", "lookup")
	for _, clash := range [][]string{slices.Concat(written("column"), origins), slices.Concat(origins, lists)} {
		if len(clash) > 1 {
			n.errorf(row.Get(clash[1]).Key, "%q and %q do not go together", clash[0], clash[1])
			return
		}
	}
	if row.Has("default") && len(lists) == 0 {
		n.errorf(row.Get("default").Key, "\"default\" goes with \"codes\" or \"lookup\"").Hintf("to replace NULLs, write `expression: coalesce(…)`")
	}
	if options := written("date_format", "decimal", "round"); len(options) > 0 && !row.Has("type") {
		n.errorf(row.Get(options[0]).Key, "%q goes with \"type\"", options[0])
	}
}
