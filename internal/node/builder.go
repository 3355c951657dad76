package node

import (
	"errors"
	"fmt"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/quote"
	"penstock/internal/tabular"
)

// Engine answers the questions that come up while SQL is written. An error that is the
// definition's fault is a *diag.Diagnostic.
type Engine interface {
	// Describe binds a SELECT over the step's tables.
	Describe(sql diag.Text) ([]tabular.Column, error)
	// Texts runs a SELECT of one text column, which reads no table.
	Texts(sql diag.Text) ([]*string, error)
	// Survey is Texts over the rows of the step's first table.
	Survey(sql diag.Text) ([]*string, error)
	// Missing explains that a table lacks a column.
	Missing(column diag.Text, port Port) *diag.Diagnostic
	Note(warning bool, message string)
}

// Builder writes one SELECT. It goes on past a problem, so that all of them are reported.
type Builder struct {
	Engine
	// Name is that of the step, and no other has it.
	Name   string
	Tables map[Port]Table
	// Place is where problems in the generated parts are shown.
	Place diag.Text
	// Today is run.date, as SQL.
	Today string
	// Hoisting is set by Build.
	Hoisting Hoisting

	fits     []fit
	problems diag.List
	failure  error
}

// Build writes the SQL. The error is a diag.List unless the engine itself failed.
func (b *Builder) Build(s Select) (diag.Text, error) {
	sql := s.SQL(b)
	b.checkFits()
	if b.failure == nil && len(b.problems) > 0 {
		return sql, b.problems.Sorted()
	}
	return sql, b.failure
}

func (b *Builder) table(port Port) Table {
	t := b.Tables[port]
	t.b, t.port = b, port
	return t.hiding(each(t.ByName, func(c tabular.Column) diag.Text { return b.sql("%s", quote.Name(c.Name)) }))
}

func (b *Builder) input() Table { return b.table(Input) }

func (b *Builder) sound() bool { return len(b.problems) == 0 && b.failure == nil }

func (b *Builder) errorf(at diag.Text, format string, args ...any) *diag.Diagnostic {
	b.problems = append(b.problems, at.Errorf(diag.Bind, format, args...))
	return b.problems[len(b.problems)-1]
}

// failed records an error of the engine, and reports whether there was one.
func (b *Builder) failed(err error) bool {
	if problems := diag.In(err); problems != nil {
		b.problems = append(b.problems, problems...)
	} else {
		b.failure = errors.Join(b.failure, err)
	}
	return err != nil
}

// describe gives nil after any problem, since the SQL is then likely to be wrong.
func (b *Builder) describe(sql diag.Text) []tabular.Column {
	if !b.sound() {
		return nil
	}
	columns, err := b.Describe(sql)
	b.failed(err)
	return columns
}

func (b *Builder) sql(layout string, parts ...any) diag.Text { return sql(b.Place, layout, parts...) }

// sql fills each %s of the layout with a part, which is SQL already. A list is joined with commas.
func sql(at diag.Text, layout string, parts ...any) diag.Text {
	texts := make([]diag.Text, len(parts))
	for i, part := range parts {
		switch part := part.(type) {
		case diag.Text:
			texts[i] = part
		case []diag.Text:
			texts[i] = commas(part)
		case string:
			texts[i] = at.Becomes(part)
		default:
			panic(fmt.Sprintf("%T is not SQL", part))
		}
	}
	return at.Format(layout, texts...)
}

// commas puts the items of a long list on lines of their own.
func commas(items []diag.Text) diag.Text {
	const width = 100
	if joined := diag.Join(items, ", "); len(joined.Value) <= width {
		return joined
	}
	return diag.Join(items, ",\n  ")
}

// clause is empty if there are no items.
func clause(layout string, items []diag.Text) diag.Text {
	if len(items) == 0 {
		return diag.Text{}
	}
	return sql(items[0], layout, items)
}

// named leaves AS out for a column that has the name already.
func named(value diag.Text, name string) diag.Text {
	if strings.TrimPrefix(value.Value, "r.") == quote.Name(name) {
		return value
	}
	return sql(value, "%s AS %s", value, quote.Name(name))
}

func each[T, U any](items []T, change func(T) U) []U {
	changed := make([]U, len(items))
	for i, item := range items {
		changed[i] = change(item)
	}
	return changed
}
