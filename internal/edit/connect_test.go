package edit

import "testing"

func TestConnect(t *testing.T) {
	connect := func(node, from, instead string) Edit {
		return Edit{Op: Connect, Node: node, From: from, Instead: instead}
	}
	checkChanges(t, []change{
		{"the input", pipe(first, "b: filter: a.id > 1"), connect("b", "customers", ""), pipe(first, "b: from: customers\nfilter: customers.id > 1")},
		{"an unset table", pipe(first, "b: join: {how: left}"), connect("b", "customers", ""), pipe(first, "b: join: {with: customers, how: left}")},
		{"a missing input comes first", pipe("b: join: {}"), connect("b", "orders", ""), pipe("b: from: orders\njoin: {}")},
		{"a union", pipe(first, "b: union: orders"), connect("b", "customers", ""), pipe(first, "b: union: [orders, customers]")},
		{"a template's input", pipe(first, "b: use: {template: two, inputs: {second: ''}}"), connect("b", "orders", ""),
			pipe(first, "b: use: {template: two, inputs: {second: orders}}")},
		{"a sheet", pipe(first, "b: export: {file: out/b.xlsx, sheets: {A: a}}"), connect("b", "orders", ""),
			pipe(first, "b: export: {file: out/b.xlsx, sheets: {A: a, orders: orders}}")},
		{"instead", pipe(first, "b: union: [orders, gone]"), connect("b", "a.rejects", "gone"), pipe(first, "b: union: [orders, a.rejects]")},
		{"SQL", pipe(first, "b: sql: SELECT extract(year FROM day) FROM orders"), connect("b", "a", ""), pipe(first, "b: sql: SELECT extract(year FROM day) FROM a")},
		{"SQL that reads nothing real", pipe(first, "b: sql: SELECT gone.id FROM gone"), connect("b", "a", ""), pipe(first, "b: sql: SELECT gone.id FROM a AS gone")},
		{"blank SQL", pipe(first, "b: sql:"), connect("b", "a", ""), pipe(first, "b: sql: |\n  SELECT *\n  FROM a")},
		{"SQL with two tables", pipe(first, "b: sql: FROM a, orders"), connect("b", "customers", ""), "!several tables"},
		{"a later node", pipe(first, "b: join: {}", "c: limit: 1", "=  # people", "d: from: customers\nlimit: 2", "e: limit: 3", "f: from: c\nlimit: 4"), connect("b", "e", ""),
			pipe(first, "=  # people", "d: from: customers\nlimit: 2", "e: limit: 3", "b: from: a\njoin: {with: e}", "c: limit: 1", "f: from: c\nlimit: 4")},
		{"a cycle", pipe(first, second, "c: sql: FROM b"), connect("a", "c", ""), "!cycle"},
		{"itself", pipe(first), connect("a", "a", ""), "!itself"},
		{"a move that would hide a source", pipe(first, second, "c: sql: FROM customers", "customers: from: orders\nlimit: 1"), connect("b", "customers", ""), "!would hide"},
	})
}

func TestDisconnect(t *testing.T) {
	from := func(table string) Edit { return Edit{Op: Disconnect, Node: "b", From: table} }
	checkChanges(t, []change{
		{"a join", pipe(first, "b: join: {with: a, match: id}"), from("a"), pipe(first, "b: join: {match: id}")},
		{"a union", pipe(first, "b: union: [orders, customers]"), from("orders"), pipe(first, "b: union: [customers]")},
		{"a use", pipe(first, "b: use: {template: two, inputs: {second: orders}}"), from("orders"), pipe(first, `b: use: {template: two, inputs: {second: ""}}`)},
		{"the input", pipe(first, second), from("a"), "!is the input"},
		{"SQL", pipe(first, "b: sql: FROM a"), from("a"), "!in its SQL"},
		{"no edge", pipe(first, second), from("orders"), "!does not read"},
	})
}
