package edit

import (
	"slices"

	"penstock/internal/node"
	"penstock/internal/spec"
	"penstock/internal/yamldoc"
)

var anything = &spec.Field{Type: spec.Any}

// fieldOf describes what a collection holds under a key. What the spec does not know may be anything.
func fieldOf(f *spec.Field, in yamldoc.Kind, key string) *spec.Field {
	switch {
	case f.Type == spec.Record && in == yamldoc.Map:
		if i := slices.IndexFunc(f.Fields, func(field spec.Field) bool { return field.Key == key }); i >= 0 {
			return &f.Fields[i]
		}
	case f.Type == spec.Map && (in == yamldoc.Map || f.Namesakes), f.Type == spec.List && in == yamldoc.List:
		return f.Of
	}
	return anything
}

func isKind(f *spec.Field, key string) bool { return f == node.Shape && slices.Contains(f.OneOf, key) }

// takesOne reports whether one scalar may stand for the list.
func takesOne(f *spec.Field) bool {
	return f.Type == spec.List && f.Of.Type != spec.Record && f.Of.Type != spec.Map && f.Of.Type != spec.Any
}

func isShort(f *spec.Field, t *yamldoc.Tree) bool {
	return f.Short != "" && t != nil && (t.Kind == yamldoc.Scalar || t.Kind == yamldoc.List)
}

// namesIn lists the names that stand for a map of namesakes.
func namesIn(f *spec.Field, t *yamldoc.Tree) (names []*yamldoc.Tree, ok bool) {
	switch {
	case !f.Namesakes || t == nil:
		return nil, false
	case t.Kind == yamldoc.Scalar:
		return []*yamldoc.Tree{t}, true
	}
	return t.Items, t.Kind == yamldoc.List && !slices.ContainsFunc(t.Items, func(name *yamldoc.Tree) bool { return name.Kind != yamldoc.Scalar })
}

// long is a copy of a value with each short form written out. Its parts keep their places in the file.
func long(f *spec.Field, t *yamldoc.Tree) *yamldoc.Tree {
	names, areNames := namesIn(f, t)
	switch {
	case areNames:
		namesakes := t.As(yamldoc.Map)
		for _, name := range names {
			namesakes.Items = append(namesakes.Items, name.Under(name.Text))
		}
		return namesakes
	case isShort(f, t):
		return t.As(yamldoc.Map, long(f.Field(f.Short), t.Under(f.Short)))
	case t.Kind == yamldoc.Scalar && takesOne(f):
		return t.As(yamldoc.List, t.Under(""))
	case t.Kind == yamldoc.Null && f == node.Shape:
		return t.As(yamldoc.Map)
	}
	whole := t.Under(t.Key)
	whole.Items = make([]*yamldoc.Tree, len(t.Items))
	for i, inner := range t.Items {
		whole.Items[i] = longIn(f, t.Kind, inner)
	}
	return whole
}

// longIn is for an entry or an item of a collection.
func longIn(f *spec.Field, in yamldoc.Kind, t *yamldoc.Tree) *yamldoc.Tree {
	field := fieldOf(f, in, t.Key)
	if t.Kind == yamldoc.Null && isKind(f, t.Key) && field.Type == spec.Record {
		return t.As(yamldoc.Map)
	}
	return long(field, t)
}

// eachScalar visits the scalars of a value as it is written, each with its field.
func eachScalar(f *spec.Field, t *yamldoc.Tree, visit func(*spec.Field, *yamldoc.Tree)) {
	switch {
	case isShort(f, t):
		eachScalar(f.Field(f.Short), t, visit)
	case t.Kind == yamldoc.Scalar && f.Of != nil:
		visit(f.Of, t)
	case t.Kind == yamldoc.Scalar:
		visit(f, t)
	default:
		for _, inner := range t.Items {
			eachScalar(fieldOf(f, t.Kind, inner.Key), inner, visit)
		}
	}
}
