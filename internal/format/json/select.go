package json

import (
	"fmt"
	"slices"
	"strings"

	"penstock/internal/quote"
	"penstock/internal/textfile"
)

// duckObjectSize is the longest record that read_json takes unless it is told otherwise.
const duckObjectSize = 16 << 20

// selection writes the values of the columns, and the arguments of read_json that they need.
func (t *table) selection() (projection, arguments string) {
	// A column called filename would hide the name of the file, so such records are read as one struct.
	wrapped := slices.ContainsFunc(t.columns, func(f *field) bool { return strings.EqualFold(f.name, "filename") })
	values, parsed := make([]string, len(t.columns)), make([]string, len(t.columns))
	for i, column := range t.columns {
		value, parsedType := quote.Name(column.name), column.parsedType()
		parsed[i] = value + ": " + quote.Text(parsedType)
		if wrapped {
			value = extract("record", column)
		}
		if value = column.convert(value); parsedType != column.typeName {
			value = "CAST(" + value + " AS " + column.typeName + ")"
		}
		values[i] = value + " AS " + quote.Name(column.name)
	}
	if wrapped {
		parsed = []string{"record: " + quote.Text(t.root.parsedType())}
	}
	return strings.Join(values, ", "), fmt.Sprintf(", columns = {%s}, records = %t", strings.Join(parsed, ", "), t.keyed && !wrapped)
}

// arguments tell read_json how the file, or its copy, is stored.
func (f *file) arguments() string {
	const slack = 1 << 10
	format, compression := f.format(), f.form.Compression
	if f.copied {
		format, compression = linesFormat, textfile.Uncompressed
	}
	arguments := fmt.Sprintf(", format = '%s', compression = '%s', hive_partitioning = false", format, compression)
	if size := f.longest + slack; size > duckObjectSize {
		arguments += fmt.Sprintf(", maximum_object_size = %d", size)
	}
	return arguments
}

// parsedType is what read_json is asked for. Whatever it might round is taken as text and cast in SQL.
func (sh *shape) parsedType() string {
	switch sh.form {
	case asText, asJSONText:
		return varchar
	case asList:
		return sh.items.parsedType() + "[]"
	case asMap:
		return mapOf(sh.values.parsedType())
	case asStruct:
		return structOf(sh.columns, (*shape).parsedType)
	default:
		return sh.typeName
	}
}

// convert rewrites the values, at any depth, that a cast alone would not bring to their type.
func (sh *shape) convert(sql string) string {
	if sh.count(func(inner *shape) bool { return inner.scalar != nil && !inner.scalar.Plain() }) == 0 {
		return sql
	}
	switch sh.form {
	case asList:
		return fmt.Sprintf("list_transform(%s, lambda item: %s)", sql, sh.items.convert("item"))
	case asMap:
		return fmt.Sprintf("map(map_keys(%s), list_transform(map_values(%[1]s), lambda item: %s))", sql, sh.values.convert("item"))
	case asStruct:
		fields := make([]string, len(sh.columns))
		for i, f := range sh.columns {
			fields[i] = quote.Name(f.name) + ": " + f.convert(extract(sql, f))
		}
		return fmt.Sprintf("CASE WHEN %s IS NOT NULL THEN {%s} END", sql, strings.Join(fields, ", "))
	default:
		return sh.scalar.Convert(sql)
	}
}

func extract(sql string, f *field) string {
	return "struct_extract(" + sql + ", " + quote.Text(f.name) + ")"
}

func mapOf(valueType string) string {
	return "MAP(VARCHAR, " + valueType + ")"
}

func structOf(fields []*field, typeOf func(*shape) string) string {
	parts := make([]string, len(fields))
	for i, f := range fields {
		parts[i] = quote.Name(f.name) + " " + typeOf(f.shape)
	}
	return "STRUCT(" + strings.Join(parts, ", ") + ")"
}
