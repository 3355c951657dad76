package node

import (
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/quote"
)

// Hoisting tells how a costly function can move from a compute node up to before a join, where it
// runs once for each row of the small table. Columns are named in lower case.
type Hoisting struct {
	// Calls are those that the step would rather not compute, and Using is its SQL if some arrive
	// as extra columns of its input.
	Calls []Call
	Using func(arriving []Call) diag.Text
	// Offers are the columns that a join takes from its other table, and Adding is its SQL with some
	// calls on those as extra columns.
	Offers map[string]bool
	Adding func(calls []Call) diag.Text
	// Carries are the input's columns that it leaves as they are. It passes extra columns on too.
	Carries map[string]bool
}

// Call is a function of one column that never fails, and gives NULL for NULL.
type Call struct {
	Column string
	SQL    diag.Text
	// Extra names the column that holds its value on the way.
	Extra string
}

// carry declares that the SQL selects the input's * with these columns changed.
func (b *Builder) carry(changed ...string) {
	b.Hoisting.Carries = b.input().names()
	for _, name := range changed {
		delete(b.Hoisting.Carries, strings.ToLower(name))
	}
}

// offer declares a join's added columns, and returns its SQL. A renamed one is not offered, since a
// call is written with the new name.
func (b *Builder) offer(columns []column, names []string, adding func([]Call) diag.Text) diag.Text {
	b.carry()
	b.Hoisting.Offers, b.Hoisting.Adding = map[string]bool{}, adding
	for i, c := range columns {
		b.Hoisting.Offers[strings.ToLower(c.Name)] = names[i] == c.Name
	}
	return adding(nil)
}

func extraNames(calls []Call) []diag.Text {
	return each(calls, func(c Call) diag.Text { return c.SQL.Becomes(quote.Name(c.Extra)) })
}

// computing is the table with the calls as extra columns.
func (t Table) computing(calls []Call) diag.Text {
	if len(calls) == 0 {
		return t.b.sql("%s", t.from())
	}
	extra := each(calls, func(c Call) diag.Text { return named(c.SQL, c.Extra) })
	return t.b.sql("(SELECT %s FROM %s) AS %s", slices.Insert(extra, 0, t.b.sql("*")), t.Name, t.alias())
}
