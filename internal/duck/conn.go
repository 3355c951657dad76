package duck

import (
	"context"
	"database/sql"
	"errors"
	"reflect"
	"sync"
	"time"

	"github.com/duckdb/duckdb-go/v2/mapping"
)

type conn struct {
	*sql.Conn
	handle    mapping.Connection
	serialize *sql.Stmt
	prepared  map[string]*sql.Stmt // by their SQL
}

func connect(ctx context.Context, db *sql.DB) (*conn, error) {
	pooled, err := db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	c := &conn{Conn: pooled}
	// The driver has no call for progress, so take the C handle from its private field.
	err = c.Raw(func(driverConn any) error {
		field := reflect.ValueOf(driverConn).Elem().FieldByName("conn")
		if !field.IsValid() || field.Type() != reflect.TypeFor[mapping.Connection]() {
			return errors.New("the driver no longer keeps its handle where progress is read")
		}
		c.handle = *(*mapping.Connection)(field.Addr().UnsafePointer())
		return nil
	})
	if err == nil {
		_, err = c.ExecContext(ctx, "SET errors_as_json = true; SET enable_progress_bar_print = false; SET enable_progress_bar = true")
	}
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// watch reports the running query's progress until stop is called.
func (c *conn) watch(report func(share float64)) (stop func()) {
	done := make(chan struct{})
	var watcher sync.WaitGroup
	watcher.Go(func() {
		ticker := time.NewTicker(100 * time.Millisecond)
		defer ticker.Stop()
		for {
			select {
			case <-done:
				return
			case <-ticker.C:
				progress := mapping.QueryProgress(c.handle)
				if percent, _, _ := mapping.QueryProgressTypeMembers(&progress); percent > 0 {
					report(percent / 100)
				}
			}
		}
	})
	return func() {
		close(done)
		watcher.Wait()
	}
}

func (c *conn) Close() error {
	err := c.unprepare()
	if c.serialize != nil {
		err = errors.Join(err, c.serialize.Close())
	}
	return errors.Join(err, c.Conn.Close())
}
