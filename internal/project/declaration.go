package project

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"time"

	"penstock/internal/diag"
	"penstock/internal/value"
	"penstock/internal/yamldoc"
)

// Declaration is a param or a variable.
type Declaration struct {
	Name diag.Text
	value.Spec
	// Default is nil when a value is required, and NULL when the declaration is optional.
	Default *value.Value
}

var (
	declarationKeys = []string{"type", "items", "default", "optional", "description"}
	plainName       = regexp.MustCompile(`^[A-Za-z_]\w*$`)
)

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

// FromCaller parses values given on the command line. A list repeats its key, or is one JSON array.
func (d Declaration) FromCaller(texts []string, zone *time.Location) (value.Value, error) {
	var items []json.RawMessage
	if d.List && len(texts) == 1 && strings.HasPrefix(texts[0], "[") && json.Unmarshal([]byte(texts[0]), &items) == nil {
		texts = make([]string, len(items))
		for i, item := range items {
			if item[0] != '"' || json.Unmarshal(item, &texts[i]) != nil {
				texts[i] = string(item)
			}
		}
	}
	return d.Parse(texts, zone)
}

func appendDeclaration(r *yamldoc.Reader, list []Declaration, name diag.Text, fields yamldoc.Fields, zone *time.Location) []Declaration {
	if _, taken := Find(list, name.Value); taken {
		r.Errorf(name, "%q is declared twice", name.Value)
	} else if !plainName.MatchString(name.Value) && name.Value != "" {
		r.Errorf(name, "%q cannot be used in a template", name.Value).Hintf("use letters, digits and _, and start with a letter")
	}
	d := Declaration{Name: name, Spec: readSpec(r, fields)}
	if optional := r.Bool(fields["optional"]); fields["default"].Given() {
		d.Default = new(d.read(r, fields["default"], zone))
	} else if optional {
		d.Default = new(d.Null())
	}
	return append(list, d)
}

// readSpec takes a type that is not stated from the default, and failing that it is string.
func readSpec(r *yamldoc.Reader, fields yamldoc.Fields) value.Spec {
	kind := r.Choice(fields["type"], append(slices.Clone(value.Types), "list")...)
	spec := value.Spec{List: kind == "list" || (kind == "" && fields["default"].IsList())}
	examples := []yamldoc.Value{fields["default"]}
	if spec.List {
		kind = r.Choice(fields["items"], value.Types...)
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
		spec.Type = value.Type(kind)
	case len(examples) > 0 && !slices.ContainsFunc(examples, func(v yamldoc.Value) bool { return !v.IsBool() }):
		spec.Type = value.Boolean
	case len(examples) == 0 || slices.ContainsFunc(examples, isText):
		spec.Type = value.String
	case slices.ContainsFunc(examples, yamldoc.Value.IsFloat):
		spec.Type = value.Float
	default:
		spec.Type = value.Int
	}
	return spec
}

func (d Declaration) read(r *yamldoc.Reader, v yamldoc.Value, zone *time.Location) value.Value {
	parsed, err := d.Parse(r.Strings(v), zone)
	if err != nil {
		r.Errorf(v.Place(), "wrong value for %q: %v", d.Name.Value, err)
		return d.Null()
	}
	return parsed
}
