package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"penstock/internal/diag"
	"penstock/internal/plan"
)

// randomPipe is valid and shared. Some of its nodes hide a source.
func randomPipe(t *rapid.T) (text string, names []string) {
	names = rapid.Permutation([]string{"a", "b", "c", "d", "order", "customers"}).Draw(t, "names")[:rapid.IntRange(1, 6).Draw(t, "nodes")]
	tables, parts := []string{"orders", "customers", "shared"}, []string{}
	for i, name := range names {
		table := func() string { return rapid.SampledFrom(tables).Draw(t, "table") }
		inSQL := func() string { return `"` + strings.ReplaceAll(table(), ".", `".`) + `"` }
		body := rapid.SampledFrom([]string{"filter: true", "union: ", "join: {match: id, with: ", "use: one", "export: out/" + name + ".csv", "sql: "}).Draw(t, "kind")
		switch body {
		case "union: ":
			body += table()
		case "join: {match: id, with: ":
			body += table() + "}"
		case "sql: ":
			body += strings.ReplaceAll(fmt.Sprintf("SELECT x.id FROM %s x JOIN %s y USING (id)", inSQL(), inSQL()), `rejects"`, "rejects")
		}
		if !strings.HasPrefix(body, "sql") && (i == 0 || rapid.IntRange(0, 2).Draw(t, "explicit") == 0) {
			body = "from: " + table() + "\n" + body
		}
		if parts, tables = append(parts, name+": "+body), append(tables, name); strings.HasSuffix(body, "filter: true") {
			tables = append(tables, name+".rejects")
		}
	}
	return pipe(append(parts, "=share: p")...), names
}

// wiring asks the compiler which tables each node reads, and which is the output.
func wiring(t *rapid.T, text string) (reads map[string][]string, output string) {
	c, p, err := compiler(pipeFile, text)
	if err != nil {
		t.Fatal(err)
	}
	trace, err := c.Trace(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	reads = map[string][]string{}
	for _, read := range trace.Reads {
		name, reader := strings.Join(read.Path, "."), p.Nodes[read.Node].Name.Value
		if at := p.Node(read.Path[0]); at < 0 || at >= read.Node {
			name = "outside " + name
		}
		reads[reader] = append(reads[reader], name)
	}
	if trace.OutputStep != nil && !slices.ContainsFunc(trace.NodeSteps, func(s *plan.Step) bool { return len(s.Problems) > 0 }) {
		output = trace.OutputStep.Name
	}
	return reads, output
}

func TestAnEditLeavesWhatOtherNodesRead(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, names := randomPipe(t)
		n, other := rapid.SampledFrom(names).Draw(t, "node"), rapid.SampledFrom(append(names[:len(names):len(names)], "orders")).Draw(t, "other")
		e := rapid.SampledFrom([]Edit{
			{Op: Add, From: other, Body: yaml("limit: 1")}, {Op: Add, Before: n, Body: yaml("limit: 1")}, {Op: Add, From: other, Before: n, Kind: "sql"},
			{Op: Connect, Node: n, From: other}, {Op: Duplicate, Node: n}, {Op: Delete, Node: n},
			{Op: Rename, Node: n, Name: "new name"}, {Op: Rename, Node: n, Name: other},
		}).Draw(t, "edit")
		edited, err := Apply(t.Context(), pipeFile, text, e, tracer(pipeFile))
		if problem, refused := errors.AsType[*diag.Diagnostic](err); refused && problem.Code == diag.Usage && e.Op != Duplicate && e.Name != "new name" {
			return
		} else if err != nil {
			t.Fatalf("%v in\n%s", err, text)
		}
		before, output := wiring(t, text)
		after, newOutput := wiring(t, edited.Text)
		follow := func(table string) string {
			if owner, _, _ := strings.Cut(table, "."); e.Op == Rename && owner == n {
				return e.Name + table[len(n):]
			}
			return table
		}
		for _, name := range names {
			want, got := slices.Clone(before[name]), after[follow(name)]
			for i, table := range want {
				want[i] = follow(table)
			}
			readsIt := slices.Contains(want, n) || slices.Contains(want, n+".rejects")
			switch {
			case e.Op == Delete && (name == n || readsIt):
			case e.Op == Connect && name == n:
				if !slices.Contains(got, other) && !slices.Contains(got, "outside "+other) {
					t.Fatalf("%s reads %v in\n%s", name, got, edited.Text)
				}
			case name == e.Before:
				for i, table := range got {
					got[i] = strings.Replace(table, edited.Node, after[edited.Node][0], 1)
				}
				fallthrough
			default:
				if !slices.Equal(got, want) {
					t.Fatalf("%s reads %v, not %v, after\n%s\nbecame\n%s", name, got, want, text, edited.Text)
				}
			}
		}
		if e.Op == Duplicate && !slices.Equal(after[edited.Node], before[n]) {
			t.Fatalf("the copy reads %v in\n%s", after[edited.Node], edited.Text)
		}
		// The output may pass to a node that carries on from it, or to the input of one that goes.
		passes := e.Op == Add && e.Before == "" && newOutput == "p."+edited.Node && slices.Contains(names, other)
		own, isOwn := strings.CutPrefix(output, "p.")
		dangles := e.Op == Delete && (own == n || strings.Contains(edited.Text, n+".rejects") || strings.Contains(text, n+":\n      sql") || strings.Contains(edited.Text, `".rejects`))
		if isOwn && !passes && !dangles && newOutput != "p."+follow(own) {
			t.Fatalf("the output is %q after\n%s\nbecame\n%s", newOutput, text, edited.Text)
		}
	})
}
