package node

import (
	"fmt"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/tabular"
)

// unify converts columns that are to become one. A value that would be rounded is an error.
func (b *Builder) unify(name string, columns []column) []diag.Text {
	types := distinct(each(columns, func(c column) string { return c.Type }))
	if len(types) < 2 {
		return sqlOf(columns)
	}
	c := conversion{to: b.commonType(types)}
	if !b.sound() {
		return sqlOf(columns)
	}
	b.Note(c.to.IsText(), fmt.Sprintf("column %q holds %s, so it becomes %s", name, strings.Join(types, " and "), c.to.Type))
	return each(columns, func(from column) diag.Text {
		if !c.canFail(from) || (!from.IsNumber() && !from.IsList() && !from.Is("STRUCT") && !from.Is("MAP")) {
			return sql(from.sql, "CAST(%s AS %s)", from.sql, c.to.Type)
		}
		value := c.attempt(from)
		if from.Is("DECIMAL") && c.to.Type == "DOUBLE" {
			// A cast settles for the nearest double, but here nobody has asked for one.
			value = c.try(sql(from.sql, "CAST(%s AS VARCHAR)", from.sql))
			value = provided(value, sql(value, "TRY_CAST(CAST(%s AS VARCHAR) AS %s) = %s", value, from.Type, from.sql))
		}
		failed := c.failure(name, from)
		failed.when, failed.hint = sql(value, "%s IS NOT NULL", from.sql), "cast the columns to one type first"
		return orRaise(value, "column", []failure{failed})
	})
}

// commonType is the engine's choice within a family. Across families that would turn true into 1,
// or a number into a date, so it is text.
func (b *Builder) commonType(types []string) tabular.Column {
	typed := slices.DeleteFunc(slices.Clone(types), func(t string) bool { return t == untyped })
	if len(distinct(each(typed, family))) == 1 {
		if common := b.describe(diag.Join(each(typed, func(t string) diag.Text { return b.sql("SELECT CAST(NULL AS %s)", t) }), " UNION ALL ")); common != nil {
			return common[0]
		}
	}
	return tabular.Column{Type: "VARCHAR"}
}

func family(typeName string) string {
	switch c := (tabular.Column{Type: typeName}); {
	case c.IsList():
		return "list"
	case c.IsNumber():
		return "number"
	case isMoment(c):
		return "moment"
	}
	name, _, _ := strings.Cut(typeName, "(")
	return name
}

func distinct(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }
