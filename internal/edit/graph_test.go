package edit

import (
	"strings"
	"testing"
)

// pipe writes a file from "NAME: BODY" for each node. A part that starts with "=" is written as it is.
func pipe(parts ...string) string {
	text, started := "", false
	for _, part := range parts {
		if raw, isRaw := strings.CutPrefix(part, "="); isRaw {
			text += raw + "\n"
			continue
		} else if !started {
			text, started = text+"nodes:\n", true
		}
		name, body, _ := strings.Cut(part, ": ")
		text += "  - " + name + ":\n      " + strings.ReplaceAll(body, "\n", "\n      ") + "\n"
	}
	return text
}

const (
	first  = "a: from: orders\nfilter: true"
	second = "b: limit: 1"
)

func TestAdd(t *testing.T) {
	add := func(kind, from, before string) Edit { return Edit{Op: Add, Kind: kind, From: from, Before: before} }
	checkChanges(t, []change{
		{"to no text", "", add("filter", "orders", ""), pipe("filter: from: orders\nfilter: {}")},
		{"to no list", "nodes:\nshare: s\n", add("sql", "data/orders.csv", ""), pipe("query: sql: |\n  SELECT *\n  FROM 'data/orders.csv'", "=share: s")},
		{"to an empty list", "nodes: [] # none\n", add("limit", "", ""), "nodes: # none\n  - limited:\n      limit: {}\n"},
		{"after the last", pipe(first, "filter: filter: x"), add("filter", "", ""), pipe(first, "filter: filter: x", "filter_2: filter: {}")},
		{"among blank lines", pipe(first, "=", second), add("sort", "a.rejects", ""), pipe(first, "=", second, "=", "sort: from: a.rejects\nsort: {}")},
		{"on an edge", pipe(first, "=  # about b", second), add("sort", "a", "b"), pipe(first, "sort: sort: {}", "=  # about b", second)},
		{"on a second edge", pipe(first, "b: join: {with: customers}"), add("sort", "customers", "b"),
			pipe(first, "sort: from: customers\nsort: {}", "b: from: a\njoin: {with: sort}")},
		{"before SQL", pipe("a: sql: SELECT orders.id FROM orders"), add("sort", "orders", "a"),
			pipe("sort: from: orders\nsort: {}", "a: sql: SELECT orders.id FROM sort AS orders")},
		{"before a node that hides its source", pipe("orders: from: orders\nlimit: 1"), add("sort", "orders", "orders"),
			pipe("sort: from: orders\nsort: {}", "orders: from: sort\nlimit: 1")},
		{"a name that is read", pipe(first), Edit{Op: Add, Kind: "sort", Name: "orders"}, pipe(first, "orders_2: sort: {}")},
		{"a body", pipe(first, second), Edit{Op: Add, From: "a", Body: yaml("export: {file: out/a.csv}")}, pipe(first, second, "export: from: a\nexport: out/a.csv")},
		{"a use", pipe(first, second), Edit{Op: Add, From: "a", Body: yaml("use: {template: one}")}, pipe(first, second, "one: from: a\nuse: one")},
		{"on the output", pipe(first, "=share: s"), add("sort", "a", ""), pipe(first, "sort: sort: {}", "=share: s")},
		{"beside the output", pipe(first, second, "=share: s"), add("sort", "a", ""), pipe(first, second, "sort: from: a\nsort: {}", "=share: s", "=output: b")},
		{"beside a template's output", pipe("=inputs: [x]", "a: filter: true", second), add("sort", "x", ""),
			pipe("=inputs: [x]", "a: filter: true", "sort: from: x\nsort: {}", "b: from: a\nlimit: 1")},
		{"on no edge", pipe(first, second), add("sort", "orders", "b"), "!does not read"},
		{"of no kind", "", add("fitler", "", ""), "!no kind"},
	})
}

func TestDuplicate(t *testing.T) {
	twin := func(node string) Edit { return Edit{Op: Duplicate, Node: node} }
	checkChanges(t, []change{
		{"in a chain", pipe(first, "b: limit:  1 # why", "c: limit: 2"), twin("b"), pipe(first, "b: limit:  1 # why", "b_2: from: a\nlimit:  1 # why", "c: from: b\nlimit: 2")},
		{"its own tests", pipe("a: sql: FROM orders\ntests:\n  - fail_when: a.id < 0"), twin("a"),
			pipe("a: sql: FROM orders\ntests:\n  - fail_when: a.id < 0", "a_2: sql: FROM orders\ntests:\n  - fail_when: a_2.id < 0")},
		{"an export", pipe("a: from: orders\nexport: out/a.csv.gz"), twin("a"), pipe("a: from: orders\nexport: out/a.csv.gz", "a_2: from: orders\nexport: out/a_2.csv.gz")},
		{"the output", pipe(first, "=share: s"), twin("a"), pipe(first, "a_2: from: orders\nfilter: true", "=share: s", "=output: a")},
		{"a node that hides its source", pipe("orders: sql: FROM orders"), twin("orders"), pipe("orders_2: sql: FROM orders", "orders: sql: FROM orders")},
		{"above a use of a missing template", pipe(first, "b: use: gone"), twin("a"), pipe(first, "a_2: from: orders\nfilter: true", "b: from: a\nuse: gone")},
		{"a use that opens a template", pipe("=inputs: x", "a: use: {template: two, inputs: {second: orders}}"), twin("a"),
			pipe("=inputs: x", "a: use: {template: two, inputs: {second: orders}}", "a_2: from: x\nuse: {template: two, inputs: {second: orders}}", "=outputs: a")},
		{"a use with no input", pipe(first, "b: use: none", "c: use: one"), twin("b"), pipe(first, "b: use: none", "b_2: use: none", "c: from: b\nuse: one")},
	})
}

func TestDelete(t *testing.T) {
	gone := func(node string) Edit { return Edit{Op: Delete, Node: node} }
	checkChanges(t, []change{
		{"in a chain", pipe(first, "=  # about b", second, "c: limit: 2"), gone("b"), pipe(first, "c: limit: 2")},
		{"the first", pipe(first, second, "c: sql: SELECT a.id FROM a", "d: from: a.rejects\nunion: a"), gone("a"),
			pipe("b: from: orders\nlimit: 1", "c: sql: SELECT a.id FROM orders AS a", "d: from: a.rejects\nunion: orders")},
		{"one with no input", pipe(first, "x: sql: SELECT 1", second), gone("x"), pipe(first, "b: from: x\nlimit: 1")},
		{"one that Jinja connects", pipe(first, "x: from: '{{ var.table }}'\nlimit: 2", second), gone("x"), pipe(first, "b: from: \"{{ var.table }}\"\nlimit: 1")},
		{"the only one", pipe(first, "=share: s"), gone("a"), "nodes: []\nshare: s\n"},
		{"the named output", pipe(first, second, "=output: b"), gone("b"), pipe(first, "=output: a")},
		{"a heading stays", pipe(first, "=\n  # part two\n", second, "=", "c: limit: 2"), gone("b"), pipe(first, "=\n  # part two\n", "c: limit: 2")},
		{"one that hides a source", pipe("orders: sql: FROM orders, customers", second), gone("orders"), "!would come to read the source"},
	})
}

func TestACopyRepeatsNoAnchor(t *testing.T) {
	copied := Edit{Op: Duplicate, Node: "a"}
	tall, flow := "a: from: orders\nfilter: &w id > 1", "a: from: orders\nsort: {by: &w [id]}"
	checkChanges(t, []change{
		{"a scalar", pipe(tall, "b: from: orders\nfilter: *w"), copied, pipe(tall, "a_2: from: orders\nfilter: id > 1", "b: from: orders\nfilter: *w")},
		{"in brackets", pipe(flow), copied, pipe(flow, "a_2: from: orders\nsort: {by: [id]}")},
		{
			"a whole node", "nodes:\n  - a: &n\n      sql: FROM orders\n  - b: *n\n", copied,
			"nodes:\n  - a: &n\n      sql: FROM orders\n  - a_2:\n      sql: FROM orders\n  - b: *n\n",
		},
	})
}
