package workspace

import (
	"context"
	"fmt"

	"penstock/internal/duck"
	"penstock/internal/quote"
)

// Reside puts rows in a table in the engine's memory, with an index on each of some columns. It stays until the engine closes.
func (s *Shared) Reside(ctx context.Context, table, rows string, indexed []string) error {
	sql := "CREATE OR REPLACE TABLE " + quote.Name(table) + " AS " + rows
	for i, column := range indexed {
		sql += fmt.Sprintf("; CREATE INDEX %s ON %s (%s)", quote.Name(fmt.Sprint(table, " ", i)), quote.Name(table), quote.Name(column))
	}
	_, err := s.engine.Exec(ctx, duck.Statement{SQL: sql})
	return err
}
