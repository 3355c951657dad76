package edit

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"penstock/internal/diag"
	"penstock/internal/plan"
)

func TestReadGivesTheLongForm(t *testing.T) {
	for _, c := range []struct{ body, long, unset string }{
		{"{filter: a > 1}", "{filter: {where: a > 1}}", ""},
		{"{sort: a, tests: [{unique: id}]}", "{sort: {by: [a]}, tests: [{unique: [id]}]}", ""},
		{"{join: {match: [a, b], fields: c}}", "{join: {match: {a: a, b: b}, fields: {c: c}}}", "with"},
		{"{mapping: [id, {name: b, value: null}]}", "{mapping: {columns: [{name: id}, {name: b, value: null}]}}", ""},
		{"{use: {template: '', params: {a: 007, b: ['{{ x }}']}}}", "{use: {template: '', params: {a: '007', b: ['{{ x }}']}}}", "template"},
		{"{sample: null}", "{sample: {}}", "rows percent"},
		{"{select: []}", "{select: {keep: []}}", "keep drop first rename"},
		{"{sql: ' '}", "{sql: ' '}", "sql"},
		{"{cast: [x], odd: {a: b}, tests: x}", "{cast: [x], odd: {a: b}, tests: x}", "columns"},
		{"{dedupe: {by: &k id, order_by: *k}}", "{dedupe: {by: [id], order_by: [id]}}", ""},
		{"", "{}", ""},
	} {
		o, problem := Read(pipeFile, "nodes:\n  - a: "+c.body)
		if problem != nil || !reflect.DeepEqual(o.Nodes[0].Body, *yaml(c.long)) || strings.Join(o.Nodes[0].Unset, " ") != c.unset {
			t.Errorf("%s gave %+v, %v", c.body, o, problem)
		}
	}
}

func TestAFileWithNoNodesHasAnEmptyOutline(t *testing.T) {
	for _, text := range []string{"", "# only this\n", "nodes:", "nodes: []", "nodes: [stray]"} {
		if o, problem := Read(pipeFile, text); problem != nil || o.Nodes == nil || len(o.Nodes) > 0 || !reflect.DeepEqual(o.Head, Value{Shape: Map}) {
			t.Errorf("%q gave %+v, %v", text, o, problem)
		}
	}
	for _, text := range []string{"nodes: [", "a: &a [*a, *a]"} {
		if _, problem := Read(pipeFile, text); problem == nil {
			t.Errorf("%q has no problem", text)
		}
	}
}

const located = `params:
  - {name: floor, type: integer}
nodes:
  - first:
      sql: |
        SELECT '😀', wrong
        FROM orders
      tests:
        - unique: [id, missing]

  - second:
      mapping:
        - id
        - {name: b, expression: "\"é\" + bad"}
  - third:
      description: >
        some folded
        words here
      compute: {columns: {net: 'it''s off'}}
`

func TestLocate(t *testing.T) {
	for _, c := range []struct{ word, want, marked string }{
		{"integer", " params.0.type", "integer"},
		{"first", "first ", ""},
		{"wrong", "first sql", "wrong"},
		{"orders", "first sql", "orders"},
		{"missing", "first tests.0.unique.1", "missing"},
		{"mapping", "second mapping", ""},
		{"bad", "second mapping.columns.1.expression", "bad"},
		{"words here", "third description", "words here"},
		{"net", "third compute.columns.net", ""},
		{"off", "third compute.columns.net", "off"},
		{"nodes", " ", ""},
	} {
		for _, text := range []string{located, "\ufeff" + strings.ReplaceAll(located, "\n", "\r\n")} {
			o, _ := Read(pipeFile, text)
			above, _, _ := strings.Cut(located, c.word)
			before := strings.Split(above, "\n")
			place := o.Locate(diag.Span{Line: len(before), Column: len([]rune(before[len(before)-1])) + 1, Length: len(c.word)})
			if got := place.Node + " " + strings.Join(place.Path, "."); got != c.want || marked(t, o, place) != c.marked {
				t.Errorf("%s is at %+v", c.word, place)
			}
		}
	}
	if o, _ := Read(pipeFile, located); o.Nodes[0].Line != 4 || o.Nodes[0].LastLine != 9 || o.Nodes[2].LastLine != 19 {
		t.Errorf("the lines are those of %+v", o.Nodes)
	}
}

func TestACompilersProblemIsLocated(t *testing.T) {
	for _, body := range []string{
		"sql: |\n  SELECT 'é'\n    FROM gone", "sql: >-\n  SELECT 1\n  FROM gone", `sql: "SELECT \"a\"\nFROM gone"`,
		"sql: 'SELECT ''a'' FROM gone'", `{description: "a\tb", union: [orders, gone], from: orders}`,
	} {
		text := pipe("a: " + body)
		c, p, _ := compiler(pipeFile, text)
		trace, err := c.Trace(t.Context(), p)
		if err != nil {
			t.Fatal(err)
		}
		o, _ := Read(pipeFile, text)
		if place := o.Locate(trace.NodeSteps[0].Problems[0].Span); marked(t, o, place) != "gone" {
			t.Errorf("the problem in %s is at %+v", body, place)
		}
	}
}

// marked follows a place as the browser does.
func marked(t *testing.T, o *Outline, place Place) string {
	t.Helper()
	v := o.Head
	if place.Node != "" {
		v = o.Nodes[slices.IndexFunc(o.Nodes, func(n Node) bool { return n.Name == place.Node })].Body
	}
	for _, step := range place.Path {
		found := -1
		for i, item := range v.Items {
			if (v.Shape == Map && item.Key == step) || (v.Shape == List && fmt.Sprint(i) == step) {
				found = i
			}
		}
		if found < 0 {
			t.Fatalf("%+v leads nowhere", place)
		}
		v = v.Items[found]
	}
	return string(utf16.Decode(utf16.Encode([]rune(v.Text))[place.From:place.To]))
}

func FuzzAPlaceLiesInTheOutline(f *testing.F) {
	f.Add(located, 6, 21, 5)
	f.Add("nodes: [{a: &x {sort: b}}, {c: *x}]\n? k\n: !!str \"v\\n\"", 1, 23, 1)
	f.Fuzz(func(t *testing.T, text string, line, column, length int) {
		o, problem := Read(pipeFile, text)
		if problem != nil {
			return
		}
		place := o.Locate(diag.Span{Line: line, Column: column, Length: length})
		if o.Nodes == nil || place.Path == nil || place.From > place.To {
			t.Fatalf("%+v in %+v", place, o)
		}
		// A name that several nodes share does not tell which is meant.
		if len(slices.DeleteFunc(slices.Clone(o.Nodes), func(n Node) bool { return n.Name != place.Node })) < 2 {
			marked(t, o, place)
		}
	})
}

func BenchmarkALongPipe(b *testing.B) {
	text := "nodes:\n"
	for i := range 250 {
		text += fmt.Sprintf("  # step\n  - a%d:\n      sql: |\n        SELECT id\n        FROM orders\n  - b%d:\n      compute: {columns: {x: id + 1}}\n", i, i)
	}
	traced, err := tracer(pipeFile)(b.Context(), text)
	if err != nil {
		b.Fatal(err)
	}
	b.Run("read", func(b *testing.B) {
		for b.Loop() {
			if _, problem := Read(pipeFile, text); problem != nil {
				b.Fatal(problem)
			}
		}
	})
	for _, e := range []Edit{{Op: Set, Node: "b9", Body: yaml("limit: 1")}, {Op: Add, Kind: "sort"}, {Op: Rename, Node: "a0", Name: "z"}} {
		b.Run(string(e.Op), func(b *testing.B) {
			for b.Loop() {
				if _, err := Apply(b.Context(), pipeFile, text, e, func(context.Context, string) (plan.Traced, error) { return traced, nil }); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestWhatANodeStillLacks(t *testing.T) {
	for body, want := range map[string]string{
		`{join: {with: t}}`:                             "match",
		`{join: {with: t, how: cross}}`:                 "",
		`{fill_nulls: {text: ""}}`:                      "",
		`{use: {template: t, inputs: {second: ""}}}`:    "inputs",
		`{use: {template: t, inputs: {second: other}}}`: "",
	} {
		outline, problem := Read("pipes/p.yaml", "nodes:\n  - n: "+body+"\n")
		if problem != nil {
			t.Fatal(problem)
		}
		if got := strings.Join(outline.Nodes[0].Unset, " "); got != want {
			t.Errorf("%s lacks %q, want %q", body, got, want)
		}
	}
}
