package node

import (
	"penstock/internal/diag"
	"penstock/internal/quote"
	"penstock/internal/spec"
	"penstock/internal/tabular"
)

var decimalMarks = []string{".", ","}

// conversion changes a value's type. DuckDB's own casts round 1.5 to 2, drop a time of day or an
// offset, and read 03-04-24 as the year 3, all without a word. Here such a value becomes NULL.
type conversion struct {
	to           tabular.Column
	dateFormat   string
	decimalComma bool
	// rounds accepts the loss of decimals, or of a time of day.
	rounds bool
}

// conversionFields are the settings that conversionIn reads.
var conversionFields = []spec.Field{
	{Key: "date_format", Type: spec.Text, Doc: "How text spells dates and times, such as `%d/%m/%Y`. By default it is ISO 8601."},
	{Key: "decimal", Type: spec.Choice, Choices: decimalMarks, Default: ".", Doc: "The decimal mark in text. With `,`, dots or spaces may group thousands."},
	{Key: "round", Type: spec.Flag, Default: "false", Doc: "Lets a number lose decimals, and a timestamp its time of day."},
}

func conversionIn(settings *spec.Value, to string) conversion {
	return conversion{to: tabular.Column{Type: to}, dateFormat: settings.Get("date_format").Text.Value,
		decimalComma: settings.Is("decimal", ","), rounds: settings.On("round")}
}

// canFail reports whether attempt may give NULL for a value of the column.
func (c conversion) canFail(from column) bool {
	return from.Type != c.to.Type && !c.to.IsText()
}

// attempt is the converted value, or NULL if there is none that means the same.
func (c conversion) attempt(from column) diag.Text {
	x := from.sql
	nested := c.to.IsList() || c.to.Is("STRUCT") || c.to.Is("MAP") || c.to.Is("UNION")
	switch {
	case from.Type == c.to.Type:
		return x
	case c.to.IsText() && c.dateFormat != "" && isMoment(from.Column):
		return sql(x, "strftime(%s, %s)", x, quote.Text(c.dateFormat))
	case c.to.IsText() && c.decimalComma && from.IsNumber():
		return sql(x, "replace(CAST(%s AS VARCHAR), '.', ',')", x)
	case c.to.IsText():
		return sql(x, "CAST(%s AS VARCHAR)", x)
	case from.Is("JSON") && !nested:
		return c.fromText(sql(x, "(%s ->> '$')", x))
	case from.Is("ENUM"), from.IsNumber() && isMoment(c.to) && c.dateFormat != "":
		return c.fromText(sql(x, "CAST(%s AS VARCHAR)", x))
	case from.IsText() && !nested:
		return c.fromText(x)
	}
	toScale, toExact := c.to.Scale()
	scale, fromExact := from.Scale()
	v := c.try(x)
	if nested {
		v = sql(x, "TRY(CAST(%s AS %s))", x, c.to.Type) // TRY_CAST would only blank the items that fail
	}
	switch {
	case c.rounds, c.to.Is("JSON"), from.Type == untyped:
		return v
	case from.IsText(), from.Is("JSON"):
		return c.nestedFromText(v, x)
	case c.to.IsFloat() && (from.IsFloat() || (fromExact && scale != "0")):
		return c.narrowed(v, sql(x, "CAST(%s AS DOUBLE)", x))
	case from.IsFloat() && toExact && toScale == "0":
		// In a large float the last bit is worth a half, which is no noise.
		return provided(v, nearly(v, x, from.Type), sql(x, "abs(CAST(%s AS DOUBLE) - %s) < 0.1", v, x))
	case from.IsFloat() && toExact:
		return provided(v, nearly(v, x, from.Type))
	}
	return provided(v, sql(x, "TRY_CAST(%s AS %s) = %s", v, from.Type, x))
}

func (c conversion) try(x diag.Text) diag.Text { return sql(x, "TRY_CAST(%s AS %s)", x, c.to.Type) }

func provided(value diag.Text, conditions ...diag.Text) diag.Text {
	if len(conditions) == 0 {
		return value
	}
	return sql(value, "CASE WHEN %s THEN %s END", diag.Join(conditions, " AND "), value)
}

// nearly forgives the last bits of a float, so that 0.1 + 0.2 fits two decimals.
func nearly(exact, float diag.Text, floatType string) diag.Text {
	noise := map[string]string{"DOUBLE": "1e-15", "FLOAT": "1e-7"}[floatType]
	return sql(exact, "abs(CAST(%s AS DOUBLE) - %s) <= abs(%s) * %s", exact, float, float, noise)
}

// narrowed keeps a FLOAT only if it equals the double that it came from, or is spelled the same.
func (c conversion) narrowed(v, double diag.Text) diag.Text {
	if c.to.Type != "FLOAT" || c.rounds {
		return v
	}
	return provided(v, sql(v, "%s IN (CAST(%s AS DOUBLE), CAST(CAST(%s AS VARCHAR) AS DOUBLE))", double, v, v))
}

func isMoment(c tabular.Column) bool { return c.Is("DATE") || c.Is("TIMESTAMP") }
