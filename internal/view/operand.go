package view

import (
	"math/big"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/jinja"
	"penstock/internal/tabular"
)

// operand is a filter's value as a constant of the column's own type, so that the engine rounds neither side.
type operand struct {
	// subject is the SQL that is compared with sql: the column, its text or its day.
	subject, sql string
	// cast is the subject's type, unless that is text.
	cast string
	// lies tells where the value is. If the type cannot hold it, sql is a neighbour that it can.
	lies side
	// also is another form in which a row may equal the value.
	also []operand

	// first and last are the ends of what the value covers. They are nil for text, which has only its spelling.
	first, last *big.Rat
	text        string
	// zoned means that those are counted in UTC, rather than by the project's clock.
	zoned bool
}

type side int

const (
	at side = iota
	justAbove
	justBelow
)

// signs holds an operator's for each side.
var signs = map[string][3]string{
	"above":    {">", ">", ">="},
	"at_least": {">=", ">", ">="},
	"below":    {"<", "<=", "<"},
	"at_most":  {"<=", "<=", "<"},
}

func (o operand) compare(operator string) string {
	return o.subject + " " + signs[operator][o.lies] + " " + o.sql
}

// after reports whether all of the value is known to come after all of the other.
func (o operand) after(other operand) bool {
	if o.first == nil {
		return o.text > other.text
	}
	return o.zoned == other.zoned && o.first.Cmp(other.last) > 0
}

// read takes text for a value of the column.
func read(c tabular.Column, text string) (operand, *diag.Diagnostic) {
	var parse func(tabular.Column, string) (o operand, expected string)
	switch _, exact := c.Scale(); {
	case exact:
		parse = readExact
	case c.IsFloat():
		parse = readFloat
	case c.Type == "BOOLEAN":
		parse = readBoolean
	case c.Type == "DATE", c.Is("TIMESTAMP"):
		parse = readMoment
	case c.Type == "TIME", c.Type == "TIME_NS":
		parse = readTime
	case c.Type == "INTERVAL":
		parse = readInterval
	default:
		return asText(c, text), nil
	}
	o, expected := parse(c, strings.TrimSpace(text))
	if expected != "" {
		return o, diag.Usagef("column %q cannot be compared with %q", c.Name, text).Hintf("write %s", expected)
	}
	return o, nil
}

func typed(c tabular.Column, sql string, rank *big.Rat) operand {
	return operand{subject: jinja.Identifier(c.Name), sql: sql, cast: c.Type, first: rank, last: rank}
}

func asText(c tabular.Column, text string) operand {
	return operand{subject: textOf(c), sql: literal(text), text: text}
}

func textOf(c tabular.Column) string {
	if c.IsText() {
		return jinja.Identifier(c.Name)
	}
	return jinja.Identifier(c.Name) + "::VARCHAR"
}

func readBoolean(c tabular.Column, text string) (operand, string) {
	if text = strings.ToLower(text); text != "true" && text != "false" {
		return operand{}, "true or false"
	}
	return operand{subject: jinja.Identifier(c.Name), sql: text, cast: c.Type, text: text}, ""
}
