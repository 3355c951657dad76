package edit

import "testing"

func TestOffers(t *testing.T) {
	const nodes = "# Sales.\nnodes:\n  - a: {sql: FROM orders} # all\n  - b: {filter: true}\n  - file: {export: out/b.csv}\n"
	offer := func(kind, name string) Edit { return Edit{Op: Offer, Kind: kind, Name: name} }
	checkChanges(t, []change{
		{"publishing pins the last node that is no export", nodes, offer("publish", "sales"), nodes + "publish: sales\noutput: b\n"},
		{"a chosen output", nodes + "output: b\n", Edit{Op: Offer, Kind: "to", Name: "t", Node: "a"}, nodes + "to: t\noutput: a\n"},
		{"a pin stays", nodes + "output: a # first\n", offer("share", "s"), nodes + "share: s\noutput: a # first\n"},
		{"a shared name becomes the endpoint", nodes + "# For others.\nshare: s # short\noutput: b\n", offer("publish", "s"),
			nodes + "# For others.\npublish: s # short\noutput: b\n"},
		{"another name is added", nodes + "share: s\noutput: b\n", offer("publish", "p"), nodes + "share: s\npublish: p\noutput: b\n"},
		{"a table's other settings stay", nodes + "to: {table: t, allow_empty: true}\noutput: b\n", offer("to", "u"),
			nodes + "to: {table: u, allow_empty: true}\noutput: b\n"},
		{"a name stays text", nodes, offer("share", "true"), nodes + "share: \"true\"\noutput: b\n"},
		{"taking one back leaves the rest", nodes + "publish: p\nto: t\noutput: a\n", offer("publish", ""), nodes + "to: t\noutput: a\n"},
		{"no nodes", "nodes: []\n", offer("share", "s"), "!has no nodes"},
		{"no such node", nodes, Edit{Op: Offer, Kind: "share", Name: "s", Node: "c"}, "!no node is named"},
		{"no such key", nodes, offer("nodes", "s"), "!no way to offer"},
		{"a template", "inputs: [rows]\n" + nodes, offer("share", "s"), "!a template cannot"},
		{"a form that clears the table", nodes + "to: t\n", Edit{Op: SetHead, Body: yaml(`{to: {table: ""}}`)}, nodes},
		{"pinning", nodes + "output: b\n", Edit{Op: Pin, Node: "b.rejects"}, nodes + "output: b.rejects\n"},
	})
}

func TestEditsKeepWhatATableHolds(t *testing.T) {
	const a, b = "nodes:\n  - a: {sql: FROM orders}\n", "  - b: {filter: true}\n"
	const added = "  - c:\n      sql: |\n        SELECT *\n        FROM a\n"
	add := Edit{Op: Add, Kind: "sql", Name: "c", From: "a"}
	checkChanges(t, []change{
		{"a node after a pinned output", a + "to: t\noutput: a\n", add, a + added + "to: t\noutput: a\n"},
		{"a branch", a + b + "to: t\n", add, a + b + added + "to: t\noutput: b\n"},
		{"a rename", a + "to: t\noutput: a # pinned\n", Edit{Op: Rename, Node: "a", Name: "z"}, "nodes:\n  - z: {sql: FROM orders}\nto: t\noutput: z # pinned\n"},
	})
}
