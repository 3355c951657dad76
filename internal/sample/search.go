package sample

import (
	"strings"

	"penstock/internal/tabular"
)

// search is the condition that some cell holds the text, which is the value of the parameter.
func (t Table) search(text, parameter string) string {
	var tests []string
	for i, column := range t.Columns {
		// To write numbers and dates as text is most of a search's work.
		if letters := alphabet(column.Shown()); letters == "" || strings.Trim(strings.ToLower(text), letters) == "" {
			tests = append(tests, "contains(lower("+t.value(i)+"::VARCHAR), lower("+parameter+"))")
		}
	}
	if len(tests) == 0 {
		return "false"
	}
	return strings.Join(tests, " OR ")
}

// alphabet has every character of a column's text, in lower case. It is empty if any may occur.
func alphabet(column tabular.Column) string {
	const digits = "0123456789-"
	switch scale, exact := column.Scale(); {
	case exact && scale == "0":
		return digits
	case exact:
		return digits + "."
	case column.IsFloat():
		return digits + ".e+" + "inf" + "nan"
	case column.Is("DATE"):
		return digits + " (bc)" + "infinity"
	case column.Is("TIME"): // and timestamps
		return digits + " (bc)" + "infinity" + ":.+"
	case column.Is("BOOLEAN"):
		return "true" + "false"
	case column.Is("UUID"):
		return digits + "abcdef"
	}
	return ""
}
