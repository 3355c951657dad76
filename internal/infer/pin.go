package infer

import (
	"cmp"
	"slices"

	"penstock/internal/tabular"
)

// Pin adds to the options what was worked out about the columns' values. The decimal mark and the
// date format hold for a whole file, so each is left out unless it suits every column. The markers
// of missing values are left out as well, since `nulls` would apply them to text too.
func Pin(options tabular.Options, columns []Column) tabular.Options {
	var marks, formats []string
	mixed := false
	for _, c := range columns {
		if c.decimal != "" {
			marks = append(marks, c.decimal)
		}
		if mixed = mixed || len(c.dateFormats) > 1; len(c.dateFormats) == 1 && c.dateFormats[0] != isoDate && c.dateFormats[0] != "" {
			formats = append(formats, c.dateFormats[0])
		}
	}
	options.Decimal = cmp.Or(options.Decimal, onlyOne(marks))
	if !mixed {
		options.DateFormat = cmp.Or(options.DateFormat, onlyOne(formats))
	}
	options.Types = nil
	for _, c := range columns {
		// The values of a declared text column are not looked at, so they could settle nothing.
		needed := c.showsMark && options.Decimal == "" && len(marks) > 0 || c.showsOrder && options.DateFormat == "" && (mixed || len(formats) > 0)
		if !needed {
			options.Types = append(options.Types, c.Column)
		}
	}
	return options
}

func onlyOne(values []string) string {
	if values = slices.Compact(slices.Clone(values)); len(values) == 1 {
		return values[0]
	}
	return ""
}
