package node

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/quote"
	"penstock/internal/spec"
	"penstock/internal/tabular"
)

// Table is an input of a SELECT.
type Table struct {
	// Name is quoted. Alias is what the user calls it.
	Name, Alias string
	Columns     []tabular.Column
	// ByName are columns that only naming them selects, such as a pattern's _file.
	ByName []tabular.Column
	// Sorted means that its order was asked for, and must be kept.
	Sorted bool

	b    *Builder
	port Port
	// as is its alias in SQL if that differs, and number a column added to hold each row's place.
	as, number string
	hidden     []diag.Text
}

// column is a column of a table, with SQL that reads it and is placed where the user named it.
type column struct {
	tabular.Column
	sql diag.Text
}

func sqlOf(columns []column) []diag.Text {
	return each(columns, func(c column) diag.Text { return c.sql })
}

func among(columns []column, name string) bool {
	return slices.ContainsFunc(columns, func(c column) bool { return c.Name == name })
}

// called gives the table a short alias, by which its columns are then qualified.
func (t Table) called(alias string) Table {
	t.as = alias
	return t
}

func (t Table) qualified(sql string) string {
	if t.as == "" {
		return sql
	}
	return t.as + "." + sql
}

func (t Table) alias() string {
	if t.as == "" {
		return quote.Name(t.Alias)
	}
	return t.as
}

func (t Table) from() string {
	switch {
	case t.number != "":
		return fmt.Sprintf("(SELECT *, row_number() OVER () AS %s FROM %s) AS %s", t.number, t.Name, t.alias())
	case t.alias() == t.Name:
		return t.Name
	}
	return t.Name + " AS " + t.alias()
}

// numbered remembers each row's place, for a SELECT that would otherwise lose it.
func (t Table) numbered() Table {
	t.number = quote.Name(t.names().free("row number"))
	return t.hiding([]diag.Text{t.b.sql("%s", t.number)})
}

// keepingOrder is numbered if the order was asked for. Otherwise it is not worth a sort.
func (t Table) keepingOrder() Table {
	if t.Sorted {
		return t.numbered()
	}
	return t
}

func (t Table) place() string { return t.alias() + "." + t.number }

// inOrder is the clause that puts numbered rows back in their order.
func (t Table) inOrder() string {
	if t.number == "" {
		return ""
	}
	return "\nORDER BY " + t.place()
}

// hiding keeps helper columns out of star.
func (t Table) hiding(names []diag.Text) Table {
	t.hidden = slices.Concat(t.hidden, names)
	return t
}

// star selects the table's columns, some of them with new values.
func (t Table) star(replaced ...diag.Text) diag.Text {
	return t.b.sql("%s%s%s", t.qualified("*"), clause(" EXCLUDE (%s)", t.hidden), clause(" REPLACE (%s)", replaced))
}

// assign selects the table's columns and these. One that is there already changes in place.
func (t Table) assign(columns []*spec.Value) []diag.Text {
	var replaced, added []diag.Text
	for _, c := range columns {
		if old, _ := t.find(c.Key); tabular.Has(t.Columns, old.Name) {
			replaced = append(replaced, sql(c.SQL, "%s AS %s", c.SQL, quote.Name(old.Name)))
		} else {
			added = append(added, named(c.SQL, c.Key.Value))
		}
	}
	return append([]diag.Text{t.star(replaced...)}, added...)
}

func (t Table) find(name diag.Text) (column, bool) {
	known := t.Columns
	if len(t.ByName) > 0 {
		known = slices.Concat(known, t.ByName)
	}
	i := slices.IndexFunc(known, func(c tabular.Column) bool { return strings.EqualFold(c.Name, name.Value) })
	if i < 0 {
		return column{Column: tabular.Column{Name: name.Value}, sql: identifier(name)}, false
	}
	return column{Column: known[i], sql: name.Becomes(t.qualified(quote.Name(known[i].Name)))}, true
}

// column finds a column that must be there. A missing one has no type.
func (t Table) column(name diag.Text) column {
	c, ok := t.find(name)
	if !ok {
		t.b.failed(t.b.Missing(name, t.port))
	}
	return c
}

func (t Table) columns(list *spec.Value) []column {
	var columns []column
	for _, name := range list.Texts() {
		if c := t.column(name); among(columns, c.Name) {
			t.b.errorf(name, "%q is named twice", name.Value)
		} else {
			columns = append(columns, c)
		}
	}
	return columns
}

func (t Table) all() []column {
	return each(t.Columns, func(c tabular.Column) column {
		return column{Column: c, sql: t.b.Place.Becomes(t.qualified(quote.Name(c.Name)))}
	})
}

// chosen is the listed columns, or else all of them.
func (t Table) chosen(list *spec.Value) []column {
	if list.Given {
		return t.columns(list)
	}
	return t.all()
}

func except(columns, unwanted []column) []column {
	return slices.DeleteFunc(slices.Clone(columns), func(c column) bool { return among(unwanted, c.Name) })
}

var direction = regexp.MustCompile(`(?i)^(.+?)\s+(asc|desc)$`)

// order reads items such as `amount desc`. A column whose own name ends so is taken as it is.
func (t Table) order(list *spec.Value, reversed bool) []diag.Text {
	return each(list.Texts(), func(item diag.Text) diag.Text {
		descending := false
		if match := direction.FindStringSubmatch(item.Value); match != nil && !tabular.Has(t.Columns, item.Value) {
			item, descending = item.Slice(0, len(match[1])), strings.EqualFold(match[2], "desc")
		}
		if descending != reversed {
			return sql(item, "%s DESC", t.column(item).sql)
		}
		return t.column(item).sql
	})
}
