package node

import (
	"slices"
	"strings"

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
	case c.to.IsText() && c.dateFormat != "" && (from.Is("DATE") || from.Is("TIMESTAMP")):
		return sql(x, "strftime(%s, %s)", x, quote.Text(c.dateFormat))
	case c.to.IsText():
		return sql(x, "CAST(%s AS VARCHAR)", x)
	case from.Is("JSON") && !nested:
		return c.fromText(sql(x, "(%s ->> '$')", x))
	case from.Is("ENUM"):
		return c.fromText(sql(x, "CAST(%s AS VARCHAR)", x))
	case from.IsText() && !nested:
		return c.fromText(x)
	}
	_, toExact := c.to.Scale()
	scale, fromExact := from.Scale()
	v := c.try(x)
	if nested {
		v = sql(x, "TRY(CAST(%s AS %s))", x, c.to.Type) // TRY_CAST would only blank the items that fail
	}
	switch {
	case c.rounds, from.IsText(), from.Is("JSON"), c.to.Is("JSON"), c.to.IsFloat() && (from.IsFloat() || (fromExact && scale != "0")):
		return v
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

func lacks(x diag.Text, pattern string) diag.Text {
	return sql(x, "NOT regexp_matches(%s, %s)", x, quote.Text(pattern))
}

func (c conversion) fromText(x diag.Text) diag.Text {
	if c.to.Is("DATE") || c.to.Is("TIMESTAMP") {
		return c.momentFromText(x)
	}
	if c.decimalComma && c.to.IsNumber() {
		x = sql(x, `CASE WHEN regexp_full_match(%s, '\s*[+-]?(\d+|[1-9]\d{0,2}([.\p{Zs}]\d{3})+)(,\d+)?\s*') THEN replace(regexp_replace(%s, '[.\p{Zs}]', '', 'g'), ',', '.') END`, x, x)
	}
	v := c.try(x)
	switch scale, exact := c.to.Scale(); {
	case c.to.IsFloat():
		return provided(v, sql(x, "(isfinite(%s) OR %s)", v, lacks(x, `\d`)))
	case exact && !c.rounds:
		// The pattern sees digits that a double has no room for, and the double sees an exponent.
		return provided(v, lacks(x, `\.\d{`+scale+`}0*[1-9]\d*\s*$`), nearly(v, sql(x, "TRY_CAST(%s AS DOUBLE)", x), "DOUBLE"))
	case c.to.Is("TIME") && c.dateFormat != "":
		return c.try(sql(x, "try_strptime(%s, %s)", x, quote.Text(c.dateFormat)))
	}
	return v
}

func (c conversion) momentFromText(x diag.Text) diag.Text {
	widest := "TIMESTAMP"
	if strings.HasSuffix(c.to.Type, "TIME ZONE") || c.to.Type == "TIMESTAMP_NS" {
		widest = c.to.Type
	}
	moment := sql(x, "TRY_CAST(%s AS %s)", x, widest)
	var conditions []diag.Text
	if c.dateFormat != "" {
		moment = sql(x, "CAST(try_strptime(%s, %s) AS %s)", x, quote.Text(c.dateFormat), widest)
	} else if !strings.HasSuffix(widest, "TIME ZONE") {
		conditions = append(conditions, lacks(x, `:\d\d(\.\d+)?\s*([+-]\d|[A-Za-z])`)) // an offset
	}
	conditions = append(conditions, sql(x, "(year(%s) > 999 OR contains(%s, printf('%04d', year(%s))))", moment, x, moment))
	if !c.rounds && widest != "TIMESTAMP_NS" {
		conditions = append(conditions, lacks(x, `:\d\d\.\d{6}0*[1-9]`))
	}
	if widest == c.to.Type {
		return provided(moment, conditions...)
	} else if !c.rounds {
		conditions = append(conditions, sql(x, "%s = %s", c.try(moment), moment))
	}
	return provided(c.try(moment), conditions...)
}

// fit is a constant that has to be a value of a type.
type fit struct {
	constant diag.Text
	conversion
}

// constantAs gives a constant a type. Build then makes sure that it fits, before any row is computed.
func (b *Builder) constantAs(v *spec.Value, c conversion) diag.Text {
	if !v.Given {
		return sql(v.Text, "CAST(NULL AS %s)", c.to.Type)
	}
	text := v.Text.Becomes(quote.Text(v.Text.Value))
	if v.Bound {
		text = sql(v.Text, "CAST(%s AS VARCHAR)", v.SQL)
	}
	if c.to.IsText() || c.to.Type == "" {
		return text
	}
	// The author's own constant is spelled as in SQL, however the data is.
	b.fits = append(b.fits, fit{v.Text, conversion{to: c.to, rounds: c.rounds}})
	return sql(v.Text, "CAST(%s AS %s)", text, c.to.Type)
}

func asTypeOf(c column) conversion { return conversion{to: tabular.Column{Type: c.Type}} }

// checkFits asks once for each type, since binding a conversion costs more than running it.
func (b *Builder) checkFits() {
	for len(b.fits) > 0 && b.failure == nil {
		c := b.fits[0].conversion
		var alike []diag.Text
		b.fits = slices.DeleteFunc(b.fits, func(f fit) bool {
			if f.conversion == c {
				alike = append(alike, f.constant)
			}
			return f.conversion == c
		})
		misfits, err := b.Texts(b.sql("SELECT x FROM unnest([%s]) AS t(x) WHERE %s IS NULL",
			quote.List(each(alike, func(t diag.Text) string { return t.Value }), quote.Text),
			c.attempt(column{tabular.Column{Type: "VARCHAR"}, b.sql("x")})))
		b.failed(err)
		for _, constant := range alike {
			if slices.ContainsFunc(misfits, func(text *string) bool { return *text == constant.Value }) {
				b.errorf(constant, "%q is not a value of type %s", constant.Value, c.to.Type)
			}
		}
	}
}
