package infer

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"penstock/internal/quote"
)

const widerType = "choose a type under `columns` that holds it"

// Programs write an exponent as 1e3, 1E+03 or 1.0E3, while 12E3 is more often a part number.
var codeLike = regexp.MustCompile(`^\d+E\d+$`)

var markNames = [...]string{point: "a decimal point", comma: "a decimal comma"}

// settleNumbers spells the numbers of e, in a type that holds those of the whole column, r.
func (e *Evidence) settleNumbers(c *Column, table customs, r *numberReading) *obstacle {
	decimal, declared := e.decimalMark(c, table), &e.declared
	if r.impossible.seen() {
		return &obstacle{r.impossible, "is not a number with the column's decimal mark", "correct the value or set `decimal`"}
	}
	if r.misfit.seen() {
		return &obstacle{r.misfit, "does not fit that type exactly", widerType}
	}
	e.numbers.respell(c, decimal, e.rules.decimal == unknownMark)
	if declared.name != "" {
		if declared.floatBits == 0 && (r.scientific || r.fractional.seen() && declared.scale == 0) {
			c.needCast()
		}
		return nil
	}
	switch {
	case !r.fractional.seen() && !r.beyondBigint.seen():
		c.Type, c.cause.why = "BIGINT", "every value is a whole number"
	case !r.fractional.seen() && r.wholeDigits <= decimalDigits:
		c.Type, c.cause = "HUGEINT", cause{r.beyondBigint, "too large for BIGINT"}
	case r.fractional.seen() && !r.beyondDouble.seen():
		c.Type, c.cause = "DOUBLE", cause{r.fractional, "not written as a whole number"}
		if codeLike.MatchString(r.fractional.text) {
			c.warn(r.fractional, "read %q as a number with an exponent; declare VARCHAR under `columns` if it is a code", r.fractional.text)
		}
	case r.wholeDigits+r.scale <= decimalDigits:
		c.Type = fmt.Sprintf("DECIMAL(%d,%d)", decimalDigits, r.scale)
		c.cause = cause{r.beyondDouble, "has more digits than DOUBLE keeps"}
	default:
		return &obstacle{r.beyondDouble, "leaves no number type that keeps every digit of the column", "cast it in SQL to round it"}
	}
	return nil
}

func (e *Evidence) decimalMark(c *Column, table customs) mark {
	if e.rules.decimal != unknownMark {
		return e.rules.decimal
	}
	return e.numbers.chooseMark(c, table, e.kinds[Number].count)
}

// chooseMark goes by the column's own values, then by the other columns, then by the file's form.
func (e *numberEvidence) chooseMark(c *Column, table customs, count int64) mark {
	notPoint, notComma := e.readings[point].impossible, e.readings[comma].impossible
	switch {
	case notComma.seen() && (!notPoint.seen() || notComma.before(notPoint)):
		return point
	case notPoint.seen():
		return comma
	case !e.ambiguous.seen():
		return point
	case table.decimal != unknownMark:
		return table.decimal
	}
	// Where decimal commas are likely, 1.200 is still taken at face value unless it stands beside 35.
	hasComma := e.readings[point].groups&1 != 0
	decimal := point
	if table.commaLikely && (hasComma || e.ambiguous.count < count) {
		decimal = comma
	}
	if hasComma || table.commaLikely {
		c.warnOfMark(e.ambiguous, decimal)
	}
	return decimal
}

func (c *Column) warnOfMark(at sighting, decimal mark) {
	c.warn(at, "%q can be read two ways, and was read as in a file with %s; set `decimal` to settle it", at.text, markNames[decimal])
}

// noteUnits explains why a column of amounts such as $5 or 12% is text.
func (e *Evidence) noteUnits(c *Column) {
	first := e.kinds[Text]
	bare := strings.TrimFunc(first.text, func(r rune) bool { return r == '%' || unicode.Is(unicode.Sc, r) })
	if bare != first.text && e.rules.KindOf([]byte(bare)) == Number {
		c.warn(first, "read as text, because %q has a unit; remove it in SQL, or declare VARCHAR under `columns`", first.text)
	}
}

// respell rewrites the numbers as SQL spells them.
func (e *numberEvidence) respell(c *Column, decimal mark, guessed bool) {
	r := &e.readings[decimal]
	if e.ambiguous.seen() || e.readings[1-decimal].impossible.seen() {
		c.decimal = decimalMarks[decimal]
	}
	for i, group := range groupMarks[decimal] {
		if r.groups&(1<<i) != 0 {
			c.call("replace", quote.Text(group), "''")
		}
	}
	if r.grouped.seen() {
		c.note(r.grouped, "removed thousands separators, as in %q", r.grouped.text)
	}
	if decimal == comma && r.fractional.seen() {
		c.call("replace", "','", "'.'")
		if guessed {
			c.note(r.fractional, "read the comma as a decimal mark, as in %q", r.fractional.text)
		}
	}
	if e.typeset {
		c.call("replace", quote.Text(minusSign), "'-'")
	}
}
