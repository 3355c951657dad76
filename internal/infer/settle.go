package infer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"penstock/internal/quote"
	"penstock/internal/tabular"
)

const varchar = "VARCHAR"

// Column is a settled column, with the way from its text to its type.
type Column struct {
	tabular.Column
	Notes []tabular.Note
	steps []func(sql string) string
}

// Plain reports that DuckDB reads the column's text as its type with no help.
func (c *Column) Plain() bool {
	return len(c.steps) == 0
}

// IsText reports that the column's type can hold an empty text.
func (c *Column) IsText() bool {
	base, _, _ := strings.Cut(strings.ToUpper(c.Type), "(")
	return slices.Contains([]string{varchar, "TEXT", "STRING", "CHAR", "BPCHAR", "NVARCHAR"}, base)
}

// Convert wraps SQL that gives the column's text into SQL that gives its values.
func (c *Column) Convert(sql string) string {
	for _, step := range c.steps {
		sql = step(sql)
	}
	return "CAST(" + sql + " AS " + c.Type + ")"
}

// call adds a step that passes the value to a function, before the other arguments.
func (c *Column) call(function string, arguments ...string) {
	c.steps = append(c.steps, func(sql string) string {
		return function + "(" + strings.Join(append([]string{sql}, arguments...), ", ") + ")"
	})
}

// needCast has the text cast in SQL, which takes more than the CSV reader of DuckDB does.
func (c *Column) needCast() {
	c.steps = append(c.steps, func(sql string) string { return sql })
}

func (c *Column) note(at sighting, format string, arguments ...any) {
	message := fmt.Sprintf("column %q: ", c.Name) + fmt.Sprintf(format, arguments...)
	c.Notes = append(c.Notes, tabular.Note{Line: at.line, Message: message})
}

func (c *Column) warn(at sighting, format string, arguments ...any) {
	c.note(at, format, arguments...)
	c.Notes[len(c.Notes)-1].Warning = true
}

// obstacle is a value that keeps a column from a type.
type obstacle struct {
	at           sighting
	reason, hint string
}

// Settle gives each column of a table its type. A column that is ambiguous by itself follows the
// others; commaLikely says that the file's form suggests decimal commas. A fault is a *tabular.Error.
func Settle(names []string, evidence []*Evidence, commaLikely bool) ([]Column, error) {
	table := customsOf(evidence, commaLikely)
	columns := make([]Column, len(names))
	for i, e := range evidence {
		c, stop := e.settle(names[i], table)
		if stop != nil && e.declared.name != "" {
			return nil, &tabular.Error{
				Line:    stop.at.line,
				Message: fmt.Sprintf("column %q is declared %s, but %q %s", names[i], e.declared.name, stop.at.text, stop.reason),
				Hint:    stop.hint,
			}
		}
		if stop != nil {
			c = e.asText(names[i])
			c.warn(stop.at, "read as text, because %q %s; %s", stop.at.text, stop.reason, stop.hint)
		}
		columns[i] = c
	}
	return columns, nil
}

var kindNames = [...]string{Number: "a number", Boolean: "true or false", Date: "a date", Time: "a time"}

func (e *Evidence) settle(name string, table customs) (Column, *obstacle) {
	kind := e.declared.kind
	if e.declared.name == "" {
		kind = e.commonest()
	}
	formatted := e.formatted.spellings != nil && !e.deviant.seen() && (e.declared.name == "" || kind == Date)
	if !formatted {
		if kind <= Code || kind == Missing {
			c := e.asText(name)
			e.noteUnits(&c)
			return c, nil
		}
		if odd := e.otherThan(kind); odd.seen() {
			if e.declared.name == "" && !e.spoiledBy(odd) {
				return e.asText(name), nil
			}
			hint := "list it under `nulls` if it marks a missing value, or set the type under `columns`"
			return Column{}, &obstacle{odd, "is not " + kindNames[kind], hint}
		}
	}
	c := Column{Column: tabular.Column{Name: name, Type: "BOOLEAN"}}
	e.tidy(&c)
	var stop *obstacle
	switch {
	case formatted:
		stop = e.formatted.settleFormatted(&c, &e.declared)
	case kind == Date && e.formatted.spellings != nil:
		stop = &obstacle{e.deviant, "does not match " + e.rules.dateFormat, "correct the value or `date_format`"}
	case kind == Number:
		stop = e.settleNumbers(&c, table)
	case kind == Date, kind == Time:
		stop = e.moments.settle(&c, kind, table, &e.declared)
	}
	if e.declared.name != "" {
		c.Type = e.declared.name
	}
	return c, stop
}

// spoiledBy reports that the odd values are few enough to look like mistakes.
func (e *Evidence) spoiledBy(odd sighting) bool {
	return !e.kinds[Code].seen() && odd.count <= fewOddValues && odd.count*3 <= e.values()
}

func (e *Evidence) asText(name string) Column {
	c := Column{Column: tabular.Column{Name: name}}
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
			c.note(missing, "read %s as NULL in %s", strings.Replace(strings.Join(markers, ", "), `""`, "spaces", 1), Count(missing.count, "row"))
		}
	}
	if e.padded.seen() {
		c.call("trim", quote.Text(padding))
		c.note(e.padded, "ignored the spaces around values such as %q", e.padded.text)
	}
}

func (c *Column) blank(markers []string) {
	c.steps = append(c.steps, func(sql string) string {
		return fmt.Sprintf("CASE WHEN trim(%s, %s) NOT IN (%s) THEN %[1]s END", sql, quote.Text(padding), quote.List(markers, quote.Text))
	})
}

// Count writes a number with its noun, as in "1 row" and "2 rows".
func Count(count int64, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
