package duck

import (
	"context"
	"database/sql"
	"errors"
	"strings"

	"penstock/internal/tabular"
)

// Statement is SQL with the values of its named parameters.
type Statement struct {
	SQL    string
	Values map[string]any
	// Progress, when set, is told the share of the work that is done, whenever DuckDB knows it.
	Progress func(share float64)
}

// Exec runs a statement and returns the number of rows that it wrote.
func (e *Engine) Exec(ctx context.Context, statement Statement) (rows int64, err error) {
	err = e.use(ctx, statement, func(c *conn, args []any) error {
		result, err := c.ExecContext(ctx, statement.SQL, args...)
		if err == nil {
			rows, err = result.RowsAffected()
		}
		return err
	})
	return rows, err
}

// Query runs a statement and calls each for every row. The whole result is held in memory.
func (e *Engine) Query(ctx context.Context, statement Statement, each func(row []any) error) error {
	return e.use(ctx, statement, func(c *conn, args []any) error {
		rows, err := c.QueryContext(ctx, statement.SQL, args...)
		if err != nil {
			return err
		}
		return scan(rows, each)
	})
}

func scan(rows *sql.Rows, each func(row []any) error) (err error) {
	defer func() { err = errors.Join(err, rows.Close()) }()
	names, err := rows.Columns()
	if err != nil {
		return err
	}
	for rows.Next() {
		row, cells := make([]any, len(names)), make([]any, len(names))
		for i := range row {
			cells[i] = &row[i]
		}
		if err := rows.Scan(cells...); err != nil {
			return err
		}
		if err := each(row); err != nil {
			return err
		}
	}
	return rows.Err()
}

// Columns runs a statement that gives the rows of a DESCRIBE.
func (e *Engine) Columns(ctx context.Context, describe Statement) ([]tabular.Column, error) {
	var columns []tabular.Column
	err := e.Query(ctx, describe, func(row []any) error {
		columns = append(columns, tabular.Column{Name: row[0].(string), Type: row[1].(string)})
		return nil
	})
	return columns, err
}

// Serialize returns the parse tree of sql as JSON, or the parser's error in the same form.
func (e *Engine) Serialize(ctx context.Context, sql string) (tree string, err error) {
	err = e.use(ctx, Statement{}, func(c *conn, _ []any) error {
		if c.serialize == nil {
			const call = "SELECT json_serialize_sql($1::VARCHAR, skip_null := true, skip_empty := true, skip_default := true)::VARCHAR"
			if c.serialize, err = c.PrepareContext(ctx, call); err != nil {
				return err
			}
		}
		return c.serialize.QueryRowContext(ctx, sql).Scan(&tree)
	})
	return tree, err
}

// use waits for an idle connection.
func (e *Engine) use(ctx context.Context, statement Statement, work func(c *conn, args []any) error) error {
	return e.useOneOf(ctx, e.idle, statement, work)
}

func (e *Engine) useOneOf(ctx context.Context, idle chan *conn, statement Statement, work func(c *conn, args []any) error) error {
	var c *conn
	select {
	case c = <-idle:
		defer func() { idle <- c }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if statement.Progress != nil {
		defer c.watch(statement.Progress)()
	}
	args := make([]any, 0, len(statement.Values))
	for name, value := range statement.Values {
		args = append(args, sql.Named(name, value))
	}
	err := work(c, args)
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	err = decode(err)
	if failure, ok := errors.AsType[*Error](err); ok && (strings.EqualFold(failure.Type, "fatal") || strings.EqualFold(failure.Type, "internal")) {
		e.damaged.Store(true)
	}
	return err
}
