// Package spec describes what may be written in a definition. Validation, the JSON Schema and the
// reference page all come from one such description.
package spec

import (
	"slices"

	"penstock/internal/yamldoc"
)

// Type says what a field holds.
type Type string

// The types. Those from Column on are text too, and tell what that text means.
const (
	Record Type = "record" // a mapping with known keys
	Map    Type = "map"    // a mapping with any keys
	List   Type = "list"   // a list; one scalar stands for a list of one
	Any    Type = "any"    // left to its owner to read
	Text   Type = "text"
	Flag   Type = "flag"
	Count  Type = "count" // a whole number, 0 or more
	Number Type = "number"
	Choice Type = "choice"

	Column     Type = "column"   // a column of an input
	Name       Type = "name"     // a name for a new column
	Order      Type = "order"    // a column, perhaps followed by asc or desc
	Table      Type = "table"    // a node, a source or a shared pipe
	Constant   Type = "constant" // a value
	SQLType    Type = "type"
	Expression Type = "expression"
	Aggregate  Type = "aggregate" // an expression over a group
	Window     Type = "window"    // an expression whose aggregates run over a window
	Query      Type = "query"
)

// Field describes one value.
type Field struct {
	Key      string `json:"key,omitempty"`
	Type     Type   `json:"type"`
	Doc      string `json:"doc,omitempty"`
	Required bool   `json:"required,omitempty"`
	// NeededUnless is a key and a value of the same record. Without them, the field's owner requires it.
	NeededUnless [2]string `json:"-"`
	// Default is what an absent scalar reads as.
	Default string   `json:"default,omitempty"`
	Choices []string `json:"choices,omitempty"`
	// Other means that a column is one of the table that a neighbouring field names, and not of the input.
	Other bool `json:"other,omitempty"`

	// Fields are a record's, and Short is the key that a bare scalar or list stands for.
	Fields []Field `json:"fields,omitempty"`
	Short  string  `json:"short,omitempty"`
	// OneOf lists keys of which a record has exactly one, and AnyOf those of which it has at least one.
	OneOf []string `json:"one_of,omitempty"`
	AnyOf []string `json:"any_of,omitempty"`
	// Part makes each problem in a record start with this word and the record's `name`.
	Part string `json:"-"`

	// Of describes a list's items or a map's values, and Keys a map's keys.
	Of   *Field `json:"of,omitempty"`
	Keys Type   `json:"keys,omitempty"`
	// Namesakes lets a map be written as a name or a list of names, each of which maps to itself.
	Namesakes bool `json:"namesakes,omitempty"`
	// Or is a second form that the value may take. The schema knows it, but Read does not.
	Or *Field `json:"-"`
}

// ListOf describes a list of scalars.
func ListOf(key string, items Type, doc string) Field {
	return Field{Key: key, Type: List, Of: &Field{Type: items}, Doc: doc}
}

// MapOf describes a mapping of scalars.
func MapOf(key string, keys, values Type, doc string) Field {
	return Field{Key: key, Type: Map, Keys: keys, Of: &Field{Type: values}, Doc: doc}
}

// RecordOf describes a mapping with known keys.
func RecordOf(fields ...Field) *Field { return &Field{Type: Record, Fields: fields} }

// Needed is the field, but required.
func (f Field) Needed() Field {
	f.Required = true
	return f
}

// Unless is the field, but needed unless a neighbour has a value.
func (f Field) Unless(key, value string) Field {
	f.NeededUnless = [2]string{key, value}
	return f
}

// Shortened lets a bare scalar or list stand for one of a record's keys.
func (f *Field) Shortened(key string) *Field {
	f.Short = key
	return f
}

// WithOneOf requires exactly one of a record's keys.
func (f *Field) WithOneOf(keys ...string) *Field {
	f.OneOf = keys
	return f
}

// WithAnyOf requires at least one of a record's keys.
func (f *Field) WithAnyOf(keys ...string) *Field {
	f.AnyOf = keys
	return f
}

// Under is the field under another key.
func (f Field) Under(key, doc string) Field {
	f.Key, f.Doc = key, doc
	return f
}

// Field finds a record's field. Asking for one that it lacks is a mistake in the program.
func (f *Field) Field(key string) *Field {
	return &f.Fields[slices.IndexFunc(f.Fields, func(field Field) bool { return field.Key == key })]
}

// Names lists a record's keys.
func (f *Field) Names() []string {
	names := make([]string, len(f.Fields))
	for i, field := range f.Fields {
		names[i] = field.Key
	}
	return names
}

// Split checks a record's own keys, and leaves their values to the caller.
func (f *Field) Split(r *yamldoc.Reader, v yamldoc.Value) yamldoc.Fields {
	var required, optional []string
	for _, field := range f.Fields {
		if field.Required {
			required = append(required, field.Key)
		} else {
			optional = append(optional, field.Key)
		}
	}
	return r.Record(v, required, optional...)
}

// nests reports whether its value may be more than a scalar.
func (f *Field) nests() bool { return f.Type == Record || f.Type == Map || f.Type == Any }
