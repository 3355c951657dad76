package project

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"time"

	"penstock/internal/diag"
	"penstock/internal/spec"
	"penstock/internal/value"
	"penstock/internal/yamldoc"
)

// Declaration is a param or a variable.
type Declaration struct {
	Name diag.Text
	value.Spec
	// Column means that its text names a column, which only a template's param can.
	Column bool
	// Default is nil when a value is required, and NULL when the declaration is optional.
	Default *value.Value
}

const columnType = "column"

var plainName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// checkName refuses a name that could not stand in {{ }}.
func checkName(r *yamldoc.Reader, name diag.Text, what string) {
	if what != "a variable" && slices.Contains([]string{"var", "run", "output", "loop", "range", "self"}, name.Value) {
		r.Errorf(name, "%s cannot be named %q, which Jinja uses itself", what, name.Value)
	} else if !plainName.MatchString(name.Value) && name.Value != "" {
		r.Errorf(name, "%q cannot be used in {{ }}", name.Value).Hintf("use letters, digits and _, and start with a letter")
	}
}

// Find looks a declaration up by name.
func Find(declarations []Declaration, name string) (Declaration, bool) {
	i := slices.IndexFunc(declarations, func(d Declaration) bool { return strings.EqualFold(d.Name.Value, name) })
	if i < 0 {
		return Declaration{}, false
	}
	return declarations[i], true
}

// Names lists the declarations' names.
func Names(declarations []Declaration) []string {
	names := make([]string, len(declarations))
	for i, d := range declarations {
		names[i] = d.Name.Value
	}
	return names
}

// FromCaller parses values given on the command line.
func (d Declaration) FromCaller(texts []string, zone *time.Location) (value.Value, error) {
	return d.Parse(d.Unpack(texts), zone)
}

// Unpack gives a list's items, which a caller may give one by one or as one JSON array.
func (d Declaration) Unpack(texts []string) []string {
	var items []json.RawMessage
	if d.List && len(texts) == 1 && strings.HasPrefix(texts[0], "[") && json.Unmarshal([]byte(texts[0]), &items) == nil {
		texts = make([]string, len(items))
		for i, item := range items {
			if item[0] != '"' || json.Unmarshal(item, &texts[i]) != nil {
				texts[i] = string(item)
			}
		}
	}
	return texts
}

func appendDeclaration(r *yamldoc.Reader, list []Declaration, name diag.Text, shape *spec.Field, fields yamldoc.Fields, zone *time.Location) []Declaration {
	if _, taken := Find(list, name.Value); taken {
		r.Errorf(name, "%q is declared twice", name.Value)
	}
	d := Declaration{Name: name, Spec: readType(r, shape, fields)}
	if d.Type == columnType {
		d.Type, d.Column = value.String, true
	}
	if optional := r.Bool(fields["optional"]); fields["default"].Given() {
		d.Default = new(d.read(r, fields["default"], zone))
	} else if optional {
		d.Default = new(d.Null())
	}
	return append(list, d)
}

// readType takes a type that is not stated from the default, and failing that it is string.
func readType(r *yamldoc.Reader, shape *spec.Field, fields yamldoc.Fields) value.Spec {
	kind := r.Choice(fields["type"], shape.Field("type").Choices...)
	typed := value.Spec{List: kind == "list" || (kind == "" && fields["default"].IsList())}
	examples := []yamldoc.Value{fields["default"]}
	if typed.List {
		kind = r.Choice(fields["items"], shape.Field("items").Choices...)
		if fields["default"].IsList() {
			examples = r.List(fields["default"])
		}
	} else if fields["items"].Given() {
		r.Errorf(fields["items"].Key, "\"items\" goes with `type: list`")
	}
	// 00731 is a code, though YAML would call it a number.
	isText := func(v yamldoc.Value) bool {
		text := strings.TrimPrefix(v.Place().Value, "-")
		return (!v.IsInt() && !v.IsFloat()) || (v.IsInt() && len(text) > 1 && text[0] == '0')
	}
	switch {
	case kind != "":
		typed.Type = value.Type(kind)
	case len(examples) > 0 && !slices.ContainsFunc(examples, func(v yamldoc.Value) bool { return !v.IsBool() }):
		typed.Type = value.Boolean
	case len(examples) == 0 || slices.ContainsFunc(examples, isText):
		typed.Type = value.String
	case slices.ContainsFunc(examples, yamldoc.Value.IsFloat):
		typed.Type = value.Float
	default:
		typed.Type = value.Int
	}
	return typed
}

func (d Declaration) read(r *yamldoc.Reader, v yamldoc.Value, zone *time.Location) value.Value {
	parsed, err := d.Parse(r.Strings(v), zone)
	if err != nil {
		r.Errorf(v.Place(), "wrong value for %q: %v", d.Name.Value, err)
		return d.Null()
	}
	return parsed
}
