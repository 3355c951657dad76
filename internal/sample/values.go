package sample

import (
	"context"
	"fmt"

	"penstock/internal/duck"
)

// MaxValues is the most values that are listed at once.
const MaxValues = 200

// Values are the commonest of a column, in their own order. NULL is not among them.
type Values struct {
	Values []Value `json:"values"`
	// Distinct counts all that match, listed or not.
	Distinct int64 `json:"distinct"`
}

// Value is one as text, with the number of rows that hold it.
type Value struct {
	Text string `json:"text"`
	Rows int64  `json:"rows"`
}

// Values lists those of a column whose text holds the search, in any letter case.
func (t Table) Values(ctx context.Context, column, search string) (Values, error) {
	at, err := t.Position(column)
	if err != nil {
		return Values{}, err
	}
	found := Values{Values: []Value{}}
	sql := fmt.Sprintf(`SELECT v::VARCHAR, n, total FROM (
  SELECT v, n, count(*) OVER () AS total FROM (SELECT %s AS v, count(*) AS n FROM %s GROUP BY v)
  WHERE contains(lower(v::VARCHAR), lower($search::VARCHAR)) ORDER BY n DESC, v LIMIT %d
) ORDER BY v`, t.value(at), t.Positional(), MaxValues)
	err = t.Query(ctx, duck.Statement{SQL: sql, Values: map[string]any{"search": search}}, func(row []any) error {
		found.Values, found.Distinct = append(found.Values, Value{row[0].(string), row[1].(int64)}), row[2].(int64)
		return nil
	})
	return found, err
}
