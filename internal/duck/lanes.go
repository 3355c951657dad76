package duck

import (
	"context"
	"database/sql"
	"errors"
)

// maxPrepared bounds the statements that one connection keeps.
const maxPrepared = 128

// Lanes are more connections of an engine, for statements that run many times. Each keeps those prepared.
type Lanes struct {
	engine *Engine
	idle   chan *conn
}

// Lanes must be called before the engine is confined. They close with it.
func (e *Engine) Lanes(ctx context.Context, count int) (*Lanes, error) {
	l := &Lanes{engine: e, idle: make(chan *conn, count)}
	for range count {
		c, err := connect(ctx, e.db)
		if err != nil {
			return nil, err
		}
		e.all = append(e.all, c)
		if _, err := c.ExecContext(ctx, "SET enable_progress_bar = false"); err != nil {
			return nil, err
		}
		l.idle <- c
	}
	return l, nil
}

// Query is as Engine.Query. A statement that writes gives one row, with the count of those written.
func (l *Lanes) Query(ctx context.Context, statement Statement, each func(row []any) error) error {
	return l.engine.useOneOf(ctx, l.idle, statement, func(c *conn, args []any) error {
		prepared, err := c.prepare(ctx, statement.SQL)
		if err != nil {
			return err
		}
		rows, err := prepared.QueryContext(ctx, args...)
		if err != nil {
			return err
		}
		return scan(rows, each)
	})
}

func (c *conn) prepare(ctx context.Context, text string) (prepared *sql.Stmt, err error) {
	if prepared = c.prepared[text]; prepared != nil {
		return prepared, nil
	}
	// Most are of plans that have gone, and the rest cost one more parse each.
	if len(c.prepared) >= maxPrepared || c.prepared == nil {
		if err := c.unprepare(); err != nil {
			return nil, err
		}
	}
	if prepared, err = c.PrepareContext(ctx, text); err == nil {
		c.prepared[text] = prepared
	}
	return prepared, err
}

func (c *conn) unprepare() (err error) {
	for _, prepared := range c.prepared {
		err = errors.Join(err, prepared.Close())
	}
	c.prepared = map[string]*sql.Stmt{}
	return err
}
