package table

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"penstock/internal/disk"
	"penstock/internal/duck"
	"penstock/internal/filelock"
	"penstock/internal/tabular"
)

// Segment is a durable, immutable DuckDB file of rows. It is swept away after Release, unless a commit has taken it.
type Segment struct {
	Rows int64

	name string
	lock *os.File
}

// Release must be called once it has been committed or given up. A nil Segment needs none.
func (g *Segment) Release() {
	if g != nil {
		_ = g.lock.Close() // it was opened only to be locked
	}
}

func (g *Segment) part(columns []tabular.Column) part {
	return part{rows: g.Rows, size: g.Rows, columns: columns, file: g.name}
}

// Draft lends work a folder that the engine may use. A crash leaves nothing of it for long.
func (s *Store) Draft(work func(folder string) error) error {
	for {
		path := filepath.Join(s.segments(), rand.Text()+".draft")
		if err := os.Mkdir(path, 0o777); err != nil {
			return err
		}
		lock, err := filelock.OpenLinked(path, filelock.Shared)
		if errors.Is(err, fs.ErrNotExist) {
			continue // a sweep came between
		} else if err != nil {
			return err
		}
		return errors.Join(work(path), os.RemoveAll(path), lock.Close())
	}
}

// Write makes a segment of a query's rows, in their order. Small suits up to a few million cells.
// A failure of the query is a *duck.Error.
func (s *Store) Write(ctx context.Context, engine *duck.Engine, query duck.Statement, small bool) (segment *Segment, err error) {
	err = s.Draft(func(folder string) error {
		path, file := filepath.Join(folder, "rows"), duck.Database(filepath.Base(folder))
		_, err := engine.Exec(ctx, duck.Statement{SQL: file.Creating(path, small)})
		var rows int64
		if query.SQL = "CREATE TABLE " + file.Name + ".result AS " + query.SQL; err == nil {
			err = engine.Query(ctx, query, func(row []any) error { rows = row[0].(int64); return nil })
		}
		if err == nil {
			_, err = engine.Exec(ctx, file.Finishing())
		}
		if err != nil {
			_ = engine.Drop(context.WithoutCancel(ctx), []duck.Object{file}) // the first error says more
			return err
		}
		segment, err = s.Adopt(path, rows)
		return err
	})
	return segment, err
}

// Adopt makes a segment of a finished DuckDB file, which stays where it is too.
func (s *Store) Adopt(path string, rows int64) (*Segment, error) {
	lock, err := filelock.Open(path, filelock.Shared)
	if err != nil {
		return nil, err
	}
	g := &Segment{Rows: rows, name: rand.Text(), lock: lock}
	if err := errors.Join(lock.Sync(), os.Link(path, filepath.Join(s.segments(), g.name)), disk.Sync(s.segments())); err != nil {
		g.Release()
		return nil, fmt.Errorf("keeping the rows: %w", err)
	}
	return g, nil
}

// Attach opens a segment that a table or a writer holds, and gives the name of its table.
func (s *Store) Attach(ctx context.Context, engine *duck.Engine, segment string) (string, error) {
	file := attached(segment)
	return file.Name + ".result", engine.Ensure(ctx, file, file.Reading(filepath.Join(s.segments(), segment)))
}

// Name is what Attach takes.
func (g *Segment) Name() string { return g.name }

func attached(segment string) duck.Object { return duck.Database("segment " + segment) }
