package edit

import "testing"

// setting is a change to the body of a pipe's only node, given as the lines below its name.
func setting(name, before, body, after string) change {
	const head = "# top\nnodes:\n  # about a\n  - a:\n"
	if after[0] != '!' {
		after = head + after + "share: s # kept\n"
	}
	return change{name, head + before + "share: s # kept\n", Edit{Op: Set, Node: "a", Body: yaml(body)}, after}
}

func TestSet(t *testing.T) {
	checkChanges(t, []change{
		setting("nothing differs", "      filter:   'x'  # why\n", "filter: {where: x}", "      filter:   'x'  # why\n"),
		setting("a short form stays", "      filter: x # why\n", "filter: {where: y > 1}", "      filter: y > 1 # why\n"),
		setting("a long form stays", "      filter: {where: x}\n", "filter: {where: 'f(a, b)'}", "      filter: {where: \"f(a, b)\"}\n"),
		setting("chosen quotes stay", "      filter: 'x'\n", "filter: {where: y}", "      filter: 'y'\n"),
		setting("needed quotes go", "      filter: \"\"\n", "filter: {where: y}", "      filter: y\n"),
		setting("an unset kind becomes short", "      sort:\n", "sort: {by: [a, b desc]}", "      sort: [a, b desc]\n"),
		setting("a short form grows", "      limit: 5 # why\n", "limit: {skip: '2', rows: '5'}", "      limit: {rows: 5, skip: 2} # why\n"),
		setting("one becomes a list", "      sort: a\n", "sort: {by: [a, b]}", "      sort: [a, b]\n"),
		setting("a short list keeps its comments", "      mapping:\n        # first\n        - id # key\n        - {name: b,  value: '5'}\n",
			"mapping: {columns: [{name: id}, {name: b, value: 5}], on_error: reject}",
			"      mapping:\n        columns:\n          # first\n          - id # key\n          - {name: b,  value: '5'}\n        on_error: reject\n"),
		setting("items move with their comments", "      sort:\n        - a # one\n        # two\n        - b\n        - c\n", "sort: {by: [b, a, d]}",
			"      sort:\n        # two\n        - b\n        - a # one\n        - d\n"),
		setting("new keys go in order", "      filter: x\n", "{tests: [{unique: [id]}], filter: {where: x}, from: orders, description: 'a: b'}",
			"      description: \"a: b\"\n      from: orders\n      filter: x\n      tests:\n        - unique: id\n"),
		setting("empty keys go", "      description: d\n      dedupe: {by: [a], keep: last}\n", "{description: '', dedupe: {by: [a], keep: '', order_by: []}}",
			"      dedupe: {by: [a]}\n"),
		setting("half-filled values stay", "      compute: {}\n", "{compute: {columns: {a: '', '': x}}, tests: [{}, {not_null: []}, {unique: ['']}]}",
			"      compute: {columns: {a: \"\", \"\": x}}\n      tests:\n        - {}\n        - not_null: []\n        - unique: \"\"\n"),
		setting("a key changes in place", "      compute:\n        columns:\n          a: 1 # why\n          b: 2\n", "compute: {columns: {c: 1, b: 2}}",
			"      compute:\n        columns:\n          c: 1 # why\n          b: 2\n"),
		setting("constants mean what was typed", "      fill_nulls: {}\n", "fill_nulls: {values: {a: '5', b: 'true', c: '007', d: 'null', e: null, '1': no}}",
			"      fill_nulls: {values: {a: 5, b: true, c: \"007\", d: \"null\", e: null, \"1\": \"no\"}}\n"),
		setting("a quoted number stays text", "      fill_nulls: {text: '5'}\n", "fill_nulls: {text: 55}", "      fill_nulls: {text: '55'}\n"),
		setting("namesakes stay a list", "      join: {with: b, match: id}\n", "join: {with: b, match: {id: id, day: day}}", "      join: {with: b, match: [id, day]}\n"),
		setting("namesakes part", "      join: {with: b, match: id}\n", "join: {with: b, match: {id: key}}", "      join: {with: b, match: {id: key}}\n"),
		setting("lines become a block", "      sql: SELECT 1 # why\n", `sql: "SELECT 1\n  # not a comment\n"`, "      sql: | # why\n        SELECT 1\n          # not a comment\n"),
		setting("a block keeps its depth", "      sql: |\n          a\n          b\n", `sql: "a\nc"`, "      sql: |-\n          a\n          c\n"),
		setting("blank lines at the end", "      sql: |\n        a\n", `sql: "a\n\n"`, "      sql: |+\n        a\n\n"),
		setting("and back", "      sql: |+\n        a\n\n", `sql: "a\n"`, "      sql: |\n        a\n"),
		setting("a space at the end", "      sql: |\n        a\n", `sql: "a\nFROM \n"`, "      sql: |\n        a\n        FROM \n"),
		setting("quotes give way to a block", "      sql: \"a\\n \"\n", `sql: "a\n b"`, "      sql: |-\n        a\n         b\n"),
		setting("spaces at the start", "      sql: a\n", `sql: " a\nb\n"`, "      sql: |2\n         a\n        b\n"),
		setting("a folded scalar keeps its lines", "      sql: >\n        a b\n        c d\n", `sql: "a b c e\n"`, "      sql: >\n        a b\n        c e\n"),
		setting("brackets give way to lines", "      filter: {where: a}\n", `filter: {where: "a\nb"}`, "      filter:\n        where: |-\n          a\n          b\n"),
		setting("another kind", "      from: b\n      filter: x\n      odd: [1]\n", "{from: b, limit: {}, odd: [1]}", "      from: b\n      limit: {}\n      odd: [1]\n"),
		setting("an anchor", "      sort: &s [a]\n", "sort: {by: [b]}", "!anchor"),
		{"in brackets", "nodes: [{a: {filter: x}}, {b: {limit: 1}}]", Edit{Op: Set, Node: "a", Body: yaml(`{from: c, filter: {where: "x\ny"}}`)},
			"nodes:\n  - a:\n      from: c\n      filter: |-\n        x\n        y\n  - b: {limit: 1}"},
		{"no last line break", "nodes:\n  - a:\n      sql: |\n        x", Edit{Op: Set, Node: "a", Body: yaml("{sql: x, tests: [{unique: [id]}]}")},
			"nodes:\n  - a:\n      sql: |-\n        x\n      tests:\n        - unique: id\n"},
		{"no such node", "nodes: []", Edit{Op: Set, Node: "a", Body: yaml("{}")}, "!no node is named"},
		{"two equal keys", "nodes:\n  - a: {compute: {}}", Edit{Op: Set, Node: "a", Body: &Value{Shape: Map, Items: []Value{{Shape: Map, Key: "compute",
			Items: []Value{{Shape: Map, Key: "columns", Items: []Value{{Shape: Text, Key: "x"}, {Shape: Text, Key: "x"}}}}}}}}, "!named twice"},
	})
}

func TestSetHead(t *testing.T) {
	head := func(body string) Edit { return Edit{Op: SetHead, Body: yaml(body)} }
	checkChanges(t, []change{
		{"keys go around the nodes", "# top\nnodes:\n  - a:  {limit: 1}\nunit_tests: []\n", head("{share: s, description: d, params: [{name: n, default: '5'}], nodes: []}"),
			"# top\ndescription: d\nparams:\n  - {name: n, default: 5}\nnodes:\n  - a:  {limit: 1}\nshare: s\nunit_tests: []\n"},
		{"keys go", "# top\ndescription: d\n\nnodes:\nshare: s\n", head("{share: ''}"), "# top\nnodes:\n"},
		{"an empty file", "# top\n", head("{description: d}"), "# top\ndescription: d\n"},
		{"a template", "inputs: a\nnodes: []\noutputs: [x]\n", head("{inputs: [a, b], outputs: {x: x, y: x.rejects}}"), "inputs: [a, b]\nnodes: []\noutputs: {x: x, y: x.rejects}\n"},
		{"not a mapping", "- a\n", head("{}"), "!not a mapping"},
	})
}
