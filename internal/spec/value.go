package spec

import (
	"slices"
	"strconv"

	"penstock/internal/diag"
	"penstock/internal/yamldoc"
)

// Value is a checked value of a field.
type Value struct {
	Field *Field
	// Key is the key that it stands under, if any.
	Key diag.Text
	// Text is a scalar, or the field's default. For any other value it is only a place.
	Text diag.Text
	// Given is false for a value that is left out or null.
	Given bool
	// Items are those of a list, a map or a record.
	Items []*Value
	// SQL stands for a constant or an expression.
	SQL diag.Text
	// Bound means that a constant came of a template, so that SQL is a parameter.
	Bound bool
	// Written is the value as the file has it.
	Written yamldoc.Value
}

// Get returns a record's field, whether it was written or not.
func (v *Value) Get(key string) *Value {
	if i := v.index(key); i >= 0 {
		return v.Items[i]
	}
	field := v.Field.Field(key)
	return &Value{Field: field, Key: v.Text.Becomes(key), Text: v.Text.Becomes(field.Default)}
}

// Has reports whether a record's key is written, even as null.
func (v *Value) Has(key string) bool { return v.index(key) >= 0 }

func (v *Value) index(key string) int {
	return slices.IndexFunc(v.Items, func(item *Value) bool { return item.Key.Value == key })
}

// Is reports whether a record's choice is one of these.
func (v *Value) Is(key string, choices ...string) bool {
	return slices.Contains(choices, v.Get(key).Text.Value)
}

// On reads a record's flag.
func (v *Value) On(key string) bool { return v.Is(key, "true") }

// Float reads a count or a number, which is 0 if it is absent.
func (v *Value) Float() float64 {
	number, _ := strconv.ParseFloat(v.Text.Value, 64)
	return number
}

// Texts lists the items of a list.
func (v *Value) Texts() []diag.Text {
	texts := make([]diag.Text, len(v.Items))
	for i, item := range v.Items {
		texts[i] = item.Text
	}
	return texts
}

// Find lists the given scalars of these types at any depth, in the order written.
func (v *Value) Find(types ...Type) []*Value {
	if v.Given && slices.Contains(types, v.Field.Type) {
		return []*Value{v}
	}
	var found []*Value
	for _, item := range v.Items {
		found = append(found, item.Find(types...)...)
	}
	return found
}

// ColumnNames lists every name at any depth that may be that of an input's column.
func (v *Value) ColumnNames() (names []string) {
	if slices.Contains([]Type{Column, Order, Name}, v.Field.Type) {
		return []string{v.Text.Value}
	}
	for _, item := range v.Items {
		if names = append(names, item.ColumnNames()...); v.Field.Keys == Column {
			names = append(names, item.Key.Value)
		}
	}
	return names
}

// Meaning is the value without its places and its spelling, for hashing. It leaves out the text of
// expressions, whose parse trees are hashed instead.
func (v *Value) Meaning() any {
	meaning := []any{v.Key.Value, v.Given}
	switch v.Field.Type {
	case Expression, Aggregate, Window:
	case Constant:
		meaning = append(meaning, v.SQL.Value)
	case Record, Map, List:
		for _, item := range v.Items {
			meaning = append(meaning, item.Meaning())
		}
	default:
		meaning = append(meaning, v.Text.Value)
	}
	return meaning
}
