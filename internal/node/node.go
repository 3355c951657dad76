// Package node holds the kinds of node. Each kind is one file, with a spec of its settings and a
// function that turns them into SELECTs. Nothing here touches the disk.
package node

import (
	"slices"

	"penstock/internal/diag"
	"penstock/internal/spec"
	"penstock/internal/yamldoc"
)

// Version changes when a kind comes to give other rows for the same settings.
const Version = 1

// Kind is a kind of node. Its field's key is its name.
type Kind struct {
	spec.Field
	Example string
	// Rejects tells which rows it turns away, if it can.
	Rejects string

	// A kind either fills in its definition, or has a recipe.
	read   func(*spec.Reader, *Definition)
	recipe func(*Node) Recipe
}

var (
	// Kinds are in the order of their names.
	Kinds []*Kind
	// Shape is what stands under a node's name.
	Shape = spec.RecordOf(
		spec.Field{Key: "description", Type: spec.Text, Doc: "Notes for people. It never makes a result stale."},
		spec.Field{Key: "from", Type: spec.Table, Doc: "The input. By default it is the node before."},
		spec.Field{Key: "tests", Type: spec.List, Of: testShape, Doc: "What must hold of the node's rows."},
	)
)

func register(kind *Kind) {
	Kinds, Shape.Fields, Shape.OneOf = append(Kinds, kind), append(Shape.Fields, kind.Field), append(Shape.OneOf, kind.Key)
}

// Definition is a node, ready to be compiled.
type Definition struct {
	Name diag.Text
	// From names the input of a kind that reads one. It is empty for the node before.
	From     diag.Text
	Kind     *Kind
	Settings *spec.Value
	Tests    []Test

	// One of these is set unless the kind has a recipe. SQL is a template.
	SQL    diag.Text
	Export *Export
	Use    *Use
}

// HasRecipe reports whether the node's SQL is made from its settings.
func (d *Definition) HasRecipe() bool { return d.Kind.recipe != nil }

// Read decodes the node whose name is body's key.
func Read(r *spec.Reader, body yamldoc.Value) *Definition {
	before := len(r.Problems)
	fields := Shape.Split(r.Reader, body)
	d := &Definition{Name: body.Key, From: r.Read(Shape.Field("from"), fields["from"]).Text}
	r.Text(fields["description"])
	if !body.IsMap() && len(r.Problems) > before {
		r.Problems[before].Hintf("put the query under `sql:`")
	}
	switch present := slices.DeleteFunc(slices.Clone(Kinds), func(kind *Kind) bool { return !fields.Has(kind.Key) }); {
	case len(present) == 0 && len(r.Problems) == before:
		r.Errorf(body.Key, "node %q has no kind", body.Key.Value).Suggest("", Shape.OneOf)
	case len(present) > 1:
		r.Errorf(fields[present[1].Key].Key, "a node has one kind, but this has both %q and %q", present[0].Key, present[1].Key)
	case len(present) == 1:
		d.Kind = present[0]
		if d.Settings = r.Read(&d.Kind.Field, fields[d.Kind.Key]); d.Kind.read != nil {
			d.Kind.read(r, d)
		}
	}
	for _, item := range r.List(fields["tests"]) {
		if test, ok := readTest(r, item); ok {
			d.Tests = append(d.Tests, test)
		}
	}
	return d
}
