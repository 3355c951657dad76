// Package node holds the kinds of node. Each kind is one file, which reads its part of the YAML
// and turns it into a SELECT or an export. Nothing here touches the engine or the disk.
package node

import (
	"maps"
	"slices"

	"penstock/internal/diag"
	"penstock/internal/yamldoc"
)

// Kind is a kind of node.
type Kind struct {
	// ReadsFrom means that it has one input: `from`, or else the node before it.
	ReadsFrom bool
	// Read fills in the definition from the value under the kind's key.
	Read func(r *yamldoc.Reader, config yamldoc.Value, into *Definition)
}

var kinds = map[string]Kind{}

// Definition is a node, ready to be compiled.
type Definition struct {
	Name        diag.Text
	Description string
	// From names the input of a kind that reads one. It is empty for the node before.
	From diag.Text
	// SQL is a template. It is empty for an export.
	SQL    diag.Text
	Export *Export
	Tests  []Test
}

// Read decodes the node whose name is body's key.
func Read(r *yamldoc.Reader, body yamldoc.Value) Definition {
	names := slices.Sorted(maps.Keys(kinds))
	before := len(r.Problems)
	fields := r.Fields(body, append([]string{"description", "from", "tests"}, names...)...)
	definition := Definition{Name: body.Key, Description: r.Text(fields["description"]).Value, From: r.Text(fields["from"])}
	if !body.IsMap() && len(r.Problems) > before {
		r.Problems[before].Hintf("put the query under `sql:`")
	}
	present := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !fields.Has(name) })
	switch {
	case len(present) == 0 && len(r.Problems) == before:
		r.Errorf(body.Key, "node %q has no kind", body.Key.Value).Suggest("", names)
	case len(present) > 1:
		r.Errorf(fields[present[1]].Key, "a node has one kind, but this has both %q and %q", present[0], present[1])
	case len(present) == 1:
		kind := kinds[present[0]]
		if !kind.ReadsFrom && fields.Has("from") {
			r.Errorf(fields["from"].Key, "a %s node takes no \"from\"", present[0]).Hintf("it names its inputs in FROM")
		}
		kind.Read(r, fields[present[0]], &definition)
	}
	for _, item := range r.List(fields["tests"]) {
		if test, ok := readTest(r, item); ok {
			definition.Tests = append(definition.Tests, test)
		}
	}
	return definition
}
