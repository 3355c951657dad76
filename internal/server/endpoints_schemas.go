package server

import (
	"encoding/json"
	"strings"

	"penstock/internal/project"
	"penstock/internal/tabular"
	"penstock/internal/value"
)

func ofType(name string) object { return object{"type": name} }

func listOf(item object) object { return object{"type": "array", "items": item} }

func record(properties object, required ...string) object {
	schema := object{"type": "object", "properties": properties}
	if len(required) > 0 {
		schema["required"] = required
	}
	return schema
}

func paramSchema(param project.Declaration) object {
	schema := map[value.Type]object{
		value.String: ofType("string"), value.Int: {"type": "integer", "format": "int64"}, value.Float: {"type": "number", "format": "double"},
		value.Boolean: ofType("boolean"), value.Date: {"type": "string", "format": "date"}, value.Datetime: {"type": "string", "examples": []string{"2025-12-31 23:59:00"}},
	}[param.Type]
	if param.List {
		schema = listOf(schema)
	}
	if param.Default == nil || param.Default.Null {
		return schema
	}
	items := []any{}
	for _, text := range param.Default.Items {
		if param.Type == value.Int || param.Type == value.Float || param.Type == value.Boolean {
			items = append(items, json.RawMessage(text)) // its canonical spelling is JSON
		} else {
			items = append(items, text)
		}
	}
	if schema["default"] = items; !param.List {
		schema["default"] = items[0]
	}
	return schema
}

// columnSchema describes a value as JSON holds it. Any may be null.
func columnSchema(column tabular.Column) object {
	orNull := func(types ...string) object { return object{"type": append(types, "null")} }
	scale, exact := column.Scale()
	switch {
	case column.IsList():
		schema := orNull("array")
		schema["items"] = columnSchema(tabular.Column{Type: column.Type[:strings.LastIndexByte(column.Type, '[')]})
		return schema
	case exact && scale == "0":
		return orNull("integer")
	case exact:
		return orNull("number")
	case column.IsFloat():
		schema := orNull("number", "string")
		schema["pattern"] = "^(NaN|-?Infinity)$"
		return schema
	case column.Type == "BOOLEAN":
		return orNull("boolean")
	case column.Is("STRUCT") || column.Is("MAP") || column.Is("UNION"):
		return orNull("object")
	case column.Type == "JSON" || column.Type == "VARIANT" || column.Is("TUPLE") || column.Is("GEOMETRY"):
		return object{}
	}
	return orNull("string")
}
