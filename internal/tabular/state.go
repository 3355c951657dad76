package tabular

import (
	"regexp"
	"strings"
)

// stateField begins the second field of a state, which names its kind.
var stateField = regexp.MustCompile(`^, (count|sum|avg|min|max|uniq|uniq_exact|quantile|arg_max|arg_min)_state `)

// valueType is the type of a state's finished value. It is empty for any other column.
func (c Column) valueType() string {
	fields, found := strings.CutPrefix(c.Type, `STRUCT("value" `)
	if !found || c.IsList() {
		return ""
	}
	end := fieldEnd(fields)
	if rest := fields[end:]; !stateField.MatchString(rest) || rest[1+fieldEnd(rest[1:]):] != ")" {
		return ""
	}
	return fields[:end]
}

// fieldEnd finds the comma or the parenthesis after the first of a struct's fields.
func fieldEnd(fields string) int {
	depth, quote := 0, rune(0)
	for i, letter := range fields {
		switch {
		case letter == quote:
			quote = 0
		case quote != 0:
		case letter == '"' || letter == '\'':
			quote = letter
		case letter == '(':
			depth++
		case depth == 0 && (letter == ',' || letter == ')'):
			return i
		case letter == ')':
			depth--
		}
	}
	return len(fields)
}

// IsState reports whether the column holds what a function such as sumState makes.
func (c Column) IsState() bool { return c.valueType() != "" }

// Shown is the column as it is displayed and exported: a state takes the type of its value.
func (c Column) Shown() Column {
	if value := c.valueType(); value != "" {
		c.Type = value
	}
	return c
}

// ShownSQL turns an expression of the column's type into one of the type that is shown.
func (c Column) ShownSQL(expression string) string {
	if c.IsState() {
		return "struct_extract(" + expression + ", 'value')"
	}
	return expression
}

// Shown gives each column as it is displayed and exported.
func Shown(columns []Column) []Column {
	shown := make([]Column, len(columns))
	for i, column := range columns {
		shown[i] = column.Shown()
	}
	return shown
}
