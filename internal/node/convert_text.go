package node

import (
	"regexp"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/quote"
)

func lacks(x diag.Text, pattern string) diag.Text {
	return sql(x, "NOT regexp_matches(%s, %s)", x, quote.Text(pattern))
}

func (c conversion) fromText(x diag.Text) diag.Text {
	switch {
	case isMoment(c.to):
		return c.momentFromText(x)
	case c.to.IsNumber():
		return c.numberFromText(x)
	case c.to.Is("TIME") && c.dateFormat != "":
		return c.try(sql(x, "try_strptime(%s, %s)", x, quote.Text(c.dateFormat)))
	case c.to.Type == "TIME":
		// The engine would pass over a date before the time, and an offset or "pm" after it.
		fraction := `\d{1,6}0*`
		if c.rounds {
			fraction = `\d+`
		}
		return provided(c.try(x), sql(x, "regexp_full_match(%s, %s)", x, quote.Text(`\s*\d+:\d+(:\d+(\.`+fraction+`)?)?\s*`)))
	}
	return c.try(x)
}

func (c conversion) numberFromText(x diag.Text) diag.Text {
	if c.decimalComma {
		x = sql(x, `CASE WHEN regexp_full_match(%s, '\s*[+-]?(\d+|[1-9]\d{0,2}([.\p{Zs}]\d{3})+)(,\d+)?\s*') THEN replace(regexp_replace(%s, '[.\p{Zs}]', '', 'g'), ',', '.') END`, x, x)
	}
	// The engine reads the code 2025_01 as 202501, and 0x10 as 16.
	const code = `[_xXbB]`
	v, double := c.try(x), sql(x, "TRY_CAST(%s AS DOUBLE)", x)
	switch scale, exact := c.to.Scale(); {
	case !exact:
		return provided(c.narrowed(v, double), lacks(x, code), sql(x, "(isfinite(%s) OR %s)", v, lacks(x, `\d`)))
	case c.rounds:
		return provided(v, lacks(x, code))
	default:
		// The patterns see digits that a double has no room for, and the double sees an exponent.
		const beyondDouble = `[1-9](\.?\d){14,}\.?[1-9]0*[eE]|[eE]-0*[1-9]\d\d`
		return provided(v, lacks(x, code+`|\.\d{`+scale+`}0*[1-9]\d*\s*$|`+beyondDouble), nearly(v, double, "DOUBLE"))
	}
}

// coarseType finds the types inside a nested type to which the engine would round.
var coarseType = regexp.MustCompile(`(^|[ (])(U?(?:TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)|DECIMAL\(\d+,\d+\)|DATE)([,)\[]|$)`)

// nestedFromText keeps a list or a struct only if reading the text with finer types gives the same.
func (c conversion) nestedFromText(v, x diag.Text) diag.Text {
	fine := coarseType.ReplaceAllStringFunc(c.to.Type, func(found string) string {
		if strings.Contains(found, "DATE") {
			return coarseType.ReplaceAllString(found, "${1}TIMESTAMP$3")
		}
		return coarseType.ReplaceAllString(found, "${1}DOUBLE$3")
	})
	if fine == c.to.Type {
		return v
	}
	return provided(v, sql(x, "TRY_CAST(%s AS %s) IS NOT DISTINCT FROM TRY_CAST(%s AS %s)", v, fine, x, fine))
}

func (c conversion) momentFromText(x diag.Text) diag.Text {
	widest := "TIMESTAMP"
	if strings.HasSuffix(c.to.Type, "TIME ZONE") || c.to.Type == "TIMESTAMP_NS" {
		widest = c.to.Type
	}
	moment := sql(x, "TRY_CAST(%s AS %s)", x, widest)
	var conditions []diag.Text
	if c.dateFormat != "" {
		if strings.Contains(strings.ToLower(c.dateFormat), "%z") && !strings.HasSuffix(widest, "TIME ZONE") {
			return c.try(x.Becomes("NULL")) // every value has an offset, and the type has no room for one
		}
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
