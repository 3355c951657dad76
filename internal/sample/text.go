package sample

import (
	"fmt"
	"strings"

	"penstock/internal/quote"
	"penstock/internal/tabular"
)

// SQL writes the sample as a query for a person to copy, over a name that is already quoted.
// It has the filter as typed, and leaves the search out.
func (c Choice) SQL(table string, columns []tabular.Column) string {
	var keys []string
	for _, order := range c.Sort {
		key := quote.Name(order.Column)
		if at, err := (Table{Columns: columns}).Position(order.Column); err == nil {
			key = columns[at].ShownSQL(key)
		}
		keys = append(keys, order.key(key))
	}
	size, limited := c.size()
	filter := strings.TrimSpace(c.Filter)
	if c.Rows != Random {
		sql := "SELECT *\nFROM " + table + clause("\nWHERE ", filter) + clause("\nORDER BY ", strings.Join(keys, ", "))
		if limited {
			sql += fmt.Sprintf("\nLIMIT %d", size)
		}
		return sql
	}
	// A node has no rowid, so its rows are numbered, and before the filter, to draw the same ones.
	id := unused("row_index", func(name string) bool { return tabular.Has(columns, name) || mentions(filter, name) })
	return fmt.Sprintf(`SELECT * EXCLUDE (%[1]s)
FROM (
  SELECT *, row_number() OVER () - 1 AS %[1]s
  FROM %s%s
  ORDER BY %s
  LIMIT %d
)
ORDER BY %s`, id, table, clause("\n  QUALIFY ", filter), c.draw(id), size, strings.Join(append(keys, id), ", "))
}

func clause(keyword, body string) string {
	if body == "" {
		return ""
	}
	return keyword + body
}
