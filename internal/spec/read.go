package spec

import (
	"fmt"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/jinja"
	"penstock/internal/sqltext"
	"penstock/internal/yamldoc"
)

// Reader checks values against their fields, and expands the templates in them.
type Reader struct {
	*yamldoc.Reader
	Scope jinja.Scope
	// Values receives those that expressions and constants bind.
	Values jinja.Bindings
	// FromParam is set once a param has had a say in a setting other than an expression.
	FromParam bool

	part string
}

// Read records the value's problems, and returns as much of it as is sound.
func (r *Reader) Read(f *Field, written yamldoc.Value) *Value {
	v := &Value{Field: f, Key: r.place(written.Key), Text: r.place(written.Place()), Given: written.Given(), Written: written}
	switch f.Type {
	case Any:
	case Record:
		r.record(v)
	case List:
		r.list(v)
	case Map:
		r.mapping(v)
	default:
		r.scalar(v)
	}
	return v
}

func (r *Reader) place(t diag.Text) diag.Text {
	if r.part == "" {
		return t
	}
	return t.In(r.part)
}

func (r *Reader) record(v *Value) {
	f, written, before := v.Field, v.Written, len(r.Problems)
	if f.Short != "" && written.Given() && !written.IsMap() {
		defer r.enter(f, written, before)()
		v.Items = []*Value{r.Read(f.Field(f.Short), written)}
		v.Items[0].Key = v.Text.Becomes(f.Short)
	} else if !r.cutAtComma(written) {
		fields := f.Split(r.Reader, written)
		defer r.enter(f, fields["name"], before)()
		// The order of the keys means nothing, so the items take that of the fields.
		for i := range f.Fields {
			if entry := fields[f.Fields[i].Key]; entry.Given() || fields.Has(f.Fields[i].Key) && f.Fields[i].Type != Record {
				v.Items = append(v.Items, r.Read(&f.Fields[i], entry))
			}
		}
	}
	if v.Text = r.place(v.Text); len(r.Problems) == before {
		r.checkPresence(v)
	}
}

// enter names a record in its problems, until the returned function is called.
func (r *Reader) enter(f *Field, name yamldoc.Value, before int) (leave func()) {
	if f.Part == "" || !name.Given() {
		return func() {}
	}
	r.part = fmt.Sprintf("%s %q", f.Part, name.Place().Value)
	return func() {
		for _, problem := range r.Problems[before:] {
			problem.Part = r.part
		}
		r.part = ""
	}
}

func (r *Reader) checkPresence(v *Value) {
	given := func(keys []string) []string {
		// null is a constant like any other.
		return slices.DeleteFunc(slices.Clone(keys), func(key string) bool {
			return !v.Get(key).Given && (!v.Has(key) || v.Get(key).Field.Type != Constant)
		})
	}
	for _, field := range v.Field.Fields {
		if item := v.Get(field.Key); field.Required && (!item.Given || (field.Of != nil && len(item.Items) == 0)) {
			if problem := r.Errorf(item.Text, "%q is required", field.Key); jinja.Has(item.Written.Place().Value) {
				problem.Code, problem.Message = diag.Template, fmt.Sprintf("%q needs a value, and %s has none", field.Key, item.Written.Place().Value)
			}
		}
	}
	oneOf, anyOf := v.Field.OneOf, v.Field.AnyOf
	switch present := given(oneOf); {
	case len(present) > 1:
		r.Errorf(v.Get(present[1]).Key, "%q and %q do not go together", present[0], present[1])
	case len(oneOf) > 0 && len(present) == 0:
		r.Errorf(v.Text, "expected one of %s", strings.Join(oneOf, ", "))
	case len(anyOf) > 0 && len(given(anyOf)) == 0:
		r.Errorf(v.Text, "expected at least one of %s", strings.Join(anyOf, ", "))
	}
}

// cutAtComma catches {price: round(x, 2)}, which YAML reads as two keys.
func (r *Reader) cutAtComma(written yamldoc.Value) bool {
	entries := (&yamldoc.Reader{}).Entries(written)
	for i := 1; i < len(entries); i++ {
		if text := entries[i-1].Place(); !entries[i].Given() && strings.Contains(text.Value, "(") && !sqltext.Balanced(text.Value) {
			r.Errorf(text, "this value ends at its comma, since it stands inside { }").Hintf("put quotes around the whole value")
			return true
		}
	}
	return false
}

func (r *Reader) list(v *Value) {
	items := []yamldoc.Value{v.Written}
	if v.Written.IsList() || !v.Given || v.Field.Of.nests() {
		items = r.List(v.Written)
	}
	for _, item := range items {
		if item.Key = (diag.Text{}); v.Field.Of.nests() {
			v.Items = append(v.Items, r.Read(v.Field.Of, item))
		} else if !item.Given() && v.Field.Of.Type != Constant {
			r.Errorf(item.Place(), "an item of %q is empty", v.Key.Value).Hintf("put quotes around the name null")
		} else {
			v.Items = append(v.Items, r.expand(v.Field.Of, item, v.Key)...)
		}
	}
}

func (r *Reader) mapping(v *Value) {
	if v.Field.Namesakes && !v.Written.IsMap() {
		r.list(v)
		for _, item := range v.Items {
			item.Key = item.Text
		}
		return
	}
	if r.cutAtComma(v.Written) {
		return
	}
	for _, entry := range r.Entries(v.Written) {
		if !entry.Given() && v.Field.Of.Type != Any {
			r.Errorf(entry.Key, "%q needs a value", entry.Key.Value)
			continue
		}
		item := r.Read(v.Field.Of, entry)
		keys := []diag.Text{item.Key}
		if v.Field.Keys != Text {
			keys = r.names(item.Key)
		}
		for _, key := range keys {
			if slices.ContainsFunc(v.Items, func(other *Value) bool { return strings.EqualFold(other.Key.Value, key.Value) }) && v.Field.Keys != Text {
				r.Errorf(key, "%q is named twice", key.Value).Hintf("names match in any letter case")
			}
			named := *item
			named.Key, v.Items = key, append(v.Items, &named)
		}
	}
}
