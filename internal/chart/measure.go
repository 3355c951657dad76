package chart

import (
	"cmp"
	"fmt"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/sample"
)

// function is one way to aggregate.
type function struct {
	name string
	// state is its SQL over the rows' values. The number is worked out from that.
	state string
	// merge makes the state of several groups from their own. Without one, it takes their rows.
	merge    string
	numeric  bool
	additive bool
}

// The engine's own average and median round an integer to a DOUBLE, and its median of a DECIMAL drops
// the last half. So these states hold the exact parts, and Go divides.
var functions = []function{
	{name: "count", state: "count(%s)", merge: "coalesce(sum(%s), 0)", additive: true},
	{name: "sum", state: "sum(%s)", merge: "sum(%s)", numeric: true, additive: true},
	{name: "average", state: "{total: sum(%s), size: count(%[1]s)}", merge: "{total: sum(%s.total), size: sum(%[1]s.size)}", numeric: true},
	{name: "minimum", state: "min(%s)", merge: "min(%s)", numeric: true},
	{name: "maximum", state: "max(%s)", merge: "max(%s)", numeric: true},
	{name: "median", state: "quantile_disc(%s, [0.5, 0.500000000001])", numeric: true}, // the two middle values
	{name: "distinct", state: "count(DISTINCT %s)"},
}

func (f function) String() string { return f.name }

func (m Measure) function() (f function, known bool) {
	return named(functions, cmp.Or(m.Function, "count"))
}

// measure is a Measure of a table's column.
type measure struct {
	function
	of column
}

func (m Measure) resolve(table sample.Table) (measure, error) {
	f, _ := m.function()
	if m.Column == "" {
		return measure{f, column{cell: "*"}}, nil
	}
	of, err := findColumn(table, m.Column)
	if err == nil && f.numeric && !of.IsNumber() {
		err = misfit(diag.Usagef("the function %s needs numbers, and column %q is %s", f, of.Name, of.Type).
			Hintf("choose a column of numbers, or use count or distinct"))
	}
	return measure{f, of}, err
}

// floating reports whether the numbers may be inexact, NaN or infinite.
func (m measure) floating() bool { return m.numeric && m.of.IsFloat() }

// aggregate gives the state of a group of rows.
func (m measure) aggregate() string {
	if m.numeric && m.of.Type == "UHUGEINT" {
		return fmt.Sprintf(m.state, m.of.cell+"::BIGNUM") // or its sum would be a DOUBLE
	}
	return fmt.Sprintf(m.state, m.of.cell)
}

// size has the sign and the order of a state's number. Equal numbers tie, which 0.3 / 3 and 0.1 would not.
func (m measure) size(state string) string {
	scale, exact := m.of.Scale()
	switch {
	case m.name == "average" && exact:
		return fmt.Sprintf("(round(%s.total::DOUBLE * 1e%s) / %[1]s.size)", state, scale)
	case m.name == "average":
		return fmt.Sprintf("(%s.total / %[1]s.size)", state)
	case m.name == "median" && exact:
		return fmt.Sprintf("coalesce(try(%s[1]::DECIMAL(38, %s) + %[1]s[2]::DECIMAL(38, %[2]s))::DOUBLE, %[1]s[1]::DOUBLE + %[1]s[2]::DOUBLE)", state, scale)
	case m.name == "median":
		return fmt.Sprintf("(%s[1]::DOUBLE / 2 + %[1]s[2]::DOUBLE / 2)", state)
	}
	return state
}

// finite is a state's size, or NULL if it cannot be drawn. The engine ranks NaN above every number.
func (m measure) finite(state string) string {
	if !m.floating() {
		return m.size(state)
	}
	return fmt.Sprintf("if(isfinite(%s), %[1]s, NULL)", m.size(state))
}

// text spells a state as its terms, with spaces between, and then any divisor: "1.01 1.02/2".
func (m measure) text(state string) string {
	switch m.name {
	case "average":
		return fmt.Sprintf("%s.total::VARCHAR || '/' || %[1]s.size", state)
	case "median":
		return fmt.Sprintf("%s[1]::VARCHAR || ' ' || %[1]s[2]::VARCHAR || '/2'", state)
	}
	return state + "::VARCHAR"
}

// number works out what text has spelled, or else tells why there is no number.
func (m measure) number(text *string) (*string, verdict) {
	if text == nil {
		return nil, null
	}
	if strings.Contains(*text, "nan") || strings.Contains(*text, "inf") {
		return nil, infinite
	}
	terms, divisor, divided := strings.Cut(*text, "/")
	if !divided {
		return text, drawable
	}
	sum := rational("0")
	for term := range strings.FieldsSeq(terms) {
		sum.Add(sum, rational(term))
	}
	return new(spell(sum.Quo(sum, rational(divisor)), !m.floating())), drawable
}
