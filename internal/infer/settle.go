package infer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"penstock/internal/quote"
	"penstock/internal/tabular"
)

// obstacle is a value that keeps a column from a type.
type obstacle struct {
	at           sighting
	reason, hint string
}

var kindNames = [...]string{Number: "a number", Boolean: "true or false", Date: "a date", Time: "a time", Duration: "a duration"}

// settle types a column for the files with the given customs, or else makes it text.
func (p *pool) settle(table customs, usual order) (Column, error) {
	e := p.all
	c, stop := p.tryType(table, usual)
	switch {
	case stop != nil && e.declared.name != "":
		return c, &tabular.Error{
			Input: stop.at.input, Line: stop.at.line, Hint: stop.hint,
			Message: fmt.Sprintf("column %q is declared %s, but %q %s", p.name, e.declared.name, stop.at.text, stop.reason),
		}
	case stop != nil:
		c = e.asText(p.name)
		c.cause = cause{stop.at, stop.reason}
		c.warn(stop.at, "read as text, because %q %s; %s", stop.at.text, stop.reason, stop.hint)
		c.lastRemark().topic = p.name // each such value has to be named
		c.showsMark = e.numbers.readings[point].impossible.seen() || e.numbers.readings[comma].impossible.seen()
		c.showsOrder = e.moments.impossible[dayFirst].seen() || e.moments.impossible[monthFirst].seen()
	case e.declared.name != "":
		c.cause = cause{why: "declared under `columns`"}
	}
	return c, nil
}

func (p *pool) tryType(table customs, usual order) (Column, *obstacle) {
	e, name := p.all, p.name
	kind := e.declared.kind
	if e.declared.name == "" {
		kind = e.commonest()
	}
	formatted := e.formatted.spellings != nil && !e.deviant.seen() && e.storesOnly(Date) && (e.declared.name == "" || kind == Date)
	if !formatted {
		if kind <= Code || kind == Missing {
			c := e.asText(name)
			e.noteUnits(&c)
			return c, nil
		}
		if odd := e.otherThan(kind); odd.seen() {
			if e.declared.name == "" && !e.spoiledBy(odd) {
				c := e.asText(name)
				if !e.kinds[Text].seen() && !e.kinds[Code].seen() {
					c.cause = cause{odd, "is not " + kindNames[kind] + ", unlike other values"}
				}
				return c, nil
			}
			hint := "list it under `nulls` if it marks a missing value, or set the type under `columns`"
			return Column{}, &obstacle{odd, "is not " + kindNames[kind], hint}
		}
	}
	c := Column{Column: tabular.Column{Name: name, Type: "BOOLEAN"}, cause: cause{e.kinds[kind], "every value is " + kindNames[kind]}}
	e.tidy(&c)
	var stop *obstacle
	switch {
	case formatted:
		stop = e.formatted.settleFormatted(&c, e)
	case kind == Date && e.formatted.spellings != nil:
		stop = &obstacle{e.deviant, "does not match " + e.rules.dateFormat, "correct the value or `date_format`"}
	case kind == Number && e.lostSpelling().seen():
		stop = &obstacle{e.lostSpelling(), "is a text cell, and would be spelled otherwise as a number", "set the type under `columns`"}
	case kind == Number:
		stop = p.byCustoms[table].settleNumbers(&c, table, p.numbers())
	case kind == Date, kind == Time:
		stop = e.moments.settle(&c, kind, usual, e)
	case kind == Duration:
		c.Type = "INTERVAL"
	}
	if e.declared.name != "" {
		c.Type = e.declared.name
	} else if first := e.cells.first; first.seen() {
		c.note(first, "converted cells that hold text, such as %q; declare VARCHAR under `columns` to keep them", first.text)
	}
	return c, stop
}

// spoiledBy reports that the odd values are few enough to look like mistakes.
func (e *Evidence) spoiledBy(odd sighting) bool {
	return !e.kinds[Code].seen() && odd.count <= fewOddValues && odd.count*3 <= e.values()
}

func (e *Evidence) asText(name string) Column {
	c := Column{Column: tabular.Column{Name: name}, cause: cause{e.kinds[Text], "is not a number, a date or a boolean"}}
	if code := e.kinds[Code]; code.seen() && (!c.cause.at.seen() || code.before(c.cause.at)) {
		c.cause = cause{code, "would lose its leading zero or plus sign as a number"}
	} else if e.values() == 0 {
		c.cause.why = "the column has no values"
	}
	if len(e.rules.nulls) > 0 {
		c.blank(e.rules.nulls)
	}
	if c.Type = cmp.Or(e.declared.name, varchar); !c.IsText() {
		c.needCast()
		if strings.ContainsAny(c.Type, "[(") && !strings.Contains(strings.ToUpper(c.Type), "CHAR") {
			c.note(sighting{}, "cast to %s by DuckDB, with no check for rounding", c.Type)
		}
	}
	return c
}

// tidy removes padding and null markers.
func (e *Evidence) tidy(c *Column) {
	if missing := e.kinds[Missing]; missing.seen() {
		c.blank(e.markers)
		if len(e.rules.nulls) == 0 {
			markers := slices.Clone(e.markers)
			for i, marker := range markers {
				markers[i] = `"` + marker + `"`
			}
			c.note(missing, "read %s as NULL", strings.Replace(strings.Join(markers, ", "), `""`, "spaces", 1))
			c.lastRemark().counted = true
		}
	}
	if e.padded.seen() {
		c.call("trim", quote.Text(padding))
		c.note(e.padded, "ignored the spaces around values such as %q", e.padded.text)
	}
}
