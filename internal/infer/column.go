package infer

import (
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

	remarks []remark
	cause   cause
	// How the values are spelled, for Pin. The mark is empty if either would do.
	decimal     string
	dateFormats []string
	// A column of text may still show the others its decimal mark, or its order of day and month.
	showsMark, showsOrder bool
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

func (c *Column) blank(markers []string) {
	c.steps = append(c.steps, func(sql string) string {
		return fmt.Sprintf("CASE WHEN trim(%s, %s) NOT IN (%s) THEN %[1]s END", sql, quote.Text(padding), quote.List(markers, quote.Text))
	})
}
