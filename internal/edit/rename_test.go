package edit

import (
	"strings"
	"testing"
)

func TestRename(t *testing.T) {
	to := func(name string) Edit { return Edit{Op: Rename, Node: "a", Name: name} }
	// Each § is the node's name.
	everywhere := pipe(
		"§: from: orders\nfilter: true\ntests:\n  - fail_when: §.id < 0",
		"b: filter: §.id > 0 AND 'a' <> ''",
		"c: from: §.rejects\nunion: [§, orders]\ntests:\n  - references: {column: id, to: §}\n  - fail_when: id IN (FROM §.rejects)",
		"d: sql: |\n  SELECT 'a' FROM § x -- a\n  {% if var.wide %} JOIN § y USING (id) {% endif %};\n  -- @test\n  SELECT * FROM §.rejects",
		"e: sql: WITH a AS (SELECT 1) FROM a",
		"f: sql: >\n  FROM § x\n  JOIN § y USING (id)",
		"g: from: §\njoin: {with: §}\ntests: [{}]",
		"=output: §\nunit_tests:\n  - {name: a, node: §.rejects, given: {orders: [{a: a}]}, expect: []}\n  - name: t\n    given:\n      §: []")
	checkChanges(t, []change{
		{"everywhere", strings.ReplaceAll(everywhere, "§", "a"), to("paid"), strings.ReplaceAll(everywhere, "§", "paid")},
		{"qualifiers", pipe(first, "b: sql: SELECT a.id FROM a"), to("order"), pipe("order: from: orders\nfilter: true", `b: sql: SELECT a.id FROM "order" AS a`)},
		{"a source above", pipe("x: sql: FROM customers", first), to("customers"), pipe("x: sql: FROM customers", "customers: from: orders\nfilter: true")},
		{"a name that leads nowhere", pipe(first, "b: union: gone"), to("gone"), pipe("gone: from: orders\nfilter: true", "b: union: gone")},
		{"a source in broken SQL", pipe(first, "b: sql: FROM customers WHERE"), to("customers"), `!node "b" mentions customers`},
		{"a source in a branch", pipe(first, "b: sql: FROM orders {% if var.wide %} JOIN customers USING (id) {% endif %}"), to("customers"), "!would hide"},
		{"a template's outputs", pipe("=inputs: x", "a: filter: true", "=outputs: [a]"), to("b"), pipe("=inputs: x", "b: filter: true", "=outputs: {a: b}")},
		{"letter case", pipe(first, "b: sql: FROM a"), to("A"), pipe("A: from: orders\nfilter: true", "b: sql: FROM a")},
		{"a union's label", pipe(first, "b: union: {with: orders, label: origin}"), to("c"), `!would hold "c" in place of "a"`},
		{"a label of a later table", pipe(first, "b: from: orders\nunion: {with: a, label: origin}"), to("c"), "!would hold"},
		{
			"a label of other tables", pipe(first, "b: from: orders\nunion: {with: customers, label: origin}"), to("c"),
			pipe("c: from: orders\nfilter: true", "b: from: orders\nunion: {with: customers, label: origin}"),
		},
		{"a taken name", pipe(first, second), to("B"), "!already named"},
		{"an input's name", pipe("=inputs: x", "a: filter: true"), to("x"), "!an input"},
		{"a dot", pipe(first), to("a.b"), "!cannot be"},
		{"no name", pipe(first), to(" "), "!needs a name"},
		{"a source below", pipe(first, "b: sql: FROM customers"), to("customers"), "!would hide"},
		{"a CTE", pipe(first, "b: sql: WITH c AS (SELECT 1) FROM c, a"), to("c"), "!CTE"},
		{"broken SQL", pipe(first, "b: sql: SELECT * FORM a"), to("c"), `!node "b" mentions a`},
		{"a broken test", pipe(first, "b: sql: |\n  FROM a\n  -- @test\n  SELEC a"), to("c"), `!node "b" mentions a`},
		{"a Jinja branch", pipe(first, "b: sql: FROM orders {% if var.wide %}, a {% endif %}"), to("c"), "!Jinja branch"},
		{"a name that Jinja makes", pipe(first, "b: from: '{{ var.table }}'\nlimit: 1"), to("c"), "!Jinja makes"},
	})
}
