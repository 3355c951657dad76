package edit

import (
	"context"
	"errors"
	"testing"

	"penstock/internal/diag"
	"penstock/internal/plan"
)

func TestAnIncompleteEditIsRefused(t *testing.T) {
	checkChanges(t, []change{
		{"no body", pipe(first), Edit{Op: Set, Node: "a"}, "!needs a body"},
		{"no table", pipe(first), Edit{Op: Connect, Node: "a"}, "!needs a table"},
		{"no such edit", pipe(first), Edit{Op: "fold", Node: "a"}, "!no edit"},
		{"no list", "nodes: {a: b}\n", Edit{Op: Add, Kind: "sort"}, "!not a list"},
	})
}

func FuzzAnEditGivesYAMLOrARefusal(f *testing.F) {
	for op := range uint8(8) {
		f.Add(pipe(first, "b: sql: >\n  FROM a.rejects # x\n  JOIN a", "c: union: [a, b] # y", "=share: s"), op, op, "x")
		f.Add("inputs: x\nnodes: [{a: &s {sort: b}}, {c: *s}, d: , {e: {use: one}}]\n", op, op, "a\n")
	}
	ops := []Op{Add, Set, SetHead, Connect, Disconnect, Rename, Duplicate, Delete}
	f.Fuzz(func(t *testing.T, text string, op, index uint8, word string) {
		e := Edit{Op: ops[int(op)%len(ops)], Name: word, From: word, Body: &Value{Shape: Map, Items: []Value{{Shape: Text, Key: "sql", Text: word}}}}
		if o, problem := Read(pipeFile, text); problem == nil && len(o.Nodes) > 0 {
			e.Node = o.Nodes[int(index)%len(o.Nodes)].Name
		}
		// With nothing traced, every read is found in the text.
		edited, err := Apply(t.Context(), pipeFile, text, e, func(context.Context, string) (plan.Traced, error) { return plan.Traced{}, nil })
		if err != nil {
			if _, refused := errors.AsType[*diag.Diagnostic](err); !refused {
				t.Fatal(err)
			}
		} else if _, problem := Read(pipeFile, edited.Text); problem != nil {
			t.Fatalf("%v in\n%s", problem, edited.Text)
		}
	})
}
