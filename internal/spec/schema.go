package spec

import (
	"maps"
	"slices"
)

// Schema is a JSON Schema, in draft 7, which is what editors' YAML support reads.
type Schema = map[string]any

var (
	scalar    = Schema{"type": []string{"string", "number", "boolean"}}
	templated = Schema{"type": "string", "pattern": `\{[{%]`}
)

// Schema describes what may be written for the field.
func (f *Field) Schema() Schema {
	forms := f.forms()
	if f.Or != nil {
		forms = append(forms, f.Or.forms()...)
	}
	if !f.Required && f.Type != Any {
		forms = append(forms, Schema{"type": []string{"null"}})
	}
	forms = merged(forms)
	schema := Schema{"anyOf": forms}
	if len(forms) == 1 {
		schema = maps.Clone(forms[0])
	}
	if f.Doc != "" {
		schema["description"] = f.Doc
	}
	return schema
}

// merged joins the forms that say nothing but a type.
func merged(forms []Schema) []Schema {
	var types []string
	forms = slices.DeleteFunc(forms, func(form Schema) bool {
		plain, ok := form["type"].([]string)
		types = append(types, plain...)
		return ok
	})
	if types == nil {
		return forms
	}
	return append(forms, Schema{"type": types})
}

// forms lists the ways to write the field.
func (f *Field) forms() []Schema {
	switch f.Type {
	case Any:
		return []Schema{{}}
	case Flag:
		return []Schema{{"type": []string{"boolean"}}, templated}
	case Count:
		return []Schema{{"type": "integer", "minimum": 0}, templated}
	case Number:
		return []Schema{{"type": []string{"number"}}, templated}
	case Choice:
		return []Schema{{"enum": f.Choices}, templated}
	case Record:
		if f.Short == "" {
			return []Schema{f.object()}
		}
		// A mapping is always the long form.
		return append([]Schema{f.object()}, slices.DeleteFunc(f.Field(f.Short).forms(), func(s Schema) bool { return s["type"] == "object" })...)
	case List:
		list := Schema{"type": "array", "items": f.Of.Schema()}
		if f.Of.nests() {
			return []Schema{list}
		}
		return append([]Schema{list}, f.Of.forms()...)
	case Map:
		object := Schema{"type": "object", "additionalProperties": f.Of.Schema()}
		if f.Namesakes {
			return []Schema{object, {"type": "array", "items": scalar}, scalar}
		}
		return []Schema{object}
	default:
		return []Schema{scalar}
	}
}

func (f *Field) object() Schema {
	properties, required := Schema{}, []string{}
	for i, field := range f.Fields {
		if properties[field.Key] = f.Fields[i].Schema(); field.Required {
			required = append(required, field.Key)
		}
	}
	object := Schema{"type": "object", "properties": properties, "additionalProperties": false, "required": required}
	for word, keys := range map[string][]string{"oneOf": f.OneOf, "anyOf": f.AnyOf} {
		var choices []Schema
		for _, key := range keys {
			choices = append(choices, Schema{"required": []string{key}})
		}
		if choices != nil {
			object[word] = choices
		}
	}
	return object
}
