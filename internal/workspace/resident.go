package workspace

import (
	"context"
	"fmt"

	"penstock/internal/duck"
	"penstock/internal/quote"
	"penstock/internal/tabular"
)

// Weigh counts the rows of an attached table, and guesses from the first of them at its bytes in memory.
func (s *Shared) Weigh(ctx context.Context, table string) (rows, bytes int64, err error) {
	const cellBytes = 16
	sql := fmt.Sprintf(`SELECT (SELECT count(*) FROM %s), coalesce(avg(%d * len(cells) + coalesce(strlen(array_to_string(cells, '')), 0)), 0)::BIGINT
		FROM (SELECT [*COLUMNS(*)] AS cells FROM (SELECT CAST(COLUMNS(*) AS VARCHAR) FROM %[1]s LIMIT 2048))`, table, cellBytes)
	err = s.engine.Query(ctx, duck.Statement{SQL: sql}, func(row []any) error {
		rows, bytes = row[0].(int64), row[0].(int64)*row[1].(int64)
		return nil
	})
	return rows, bytes, err
}

// Reside copies an attached table into the engine's memory, where it stays, with each row in its place. It gets an
// index on each of the columns that it has.
func (s *Shared) Reside(ctx context.Context, name, table string, indexed []string) error {
	columns, err := s.engine.Columns(ctx, duck.Statement{SQL: "DESCRIBE " + table})
	if err != nil {
		return err
	}
	sql := "CREATE TABLE " + quote.Name(name) + " AS FROM " + table
	for i, column := range indexed {
		if tabular.Has(columns, column) {
			sql += fmt.Sprintf("; CREATE INDEX %s ON %s (%s)", quote.Name(fmt.Sprint(name, " ", i)), quote.Name(name), quote.Name(column))
		}
	}
	_, err = s.engine.Exec(ctx, duck.Statement{SQL: sql})
	return err
}
