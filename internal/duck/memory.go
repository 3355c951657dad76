package duck

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"penstock/internal/digest"
	"penstock/internal/tabular"
)

// memory holds answers that cannot change, so that an engine which serves one draft after another
// works only on what differs.
type memory struct {
	answers        sync.Map
	size, attached atomic.Int64
}

// Remember asks only once, for as long as the engine lives, unless asking fails.
func Remember[T any](e *Engine, question string, ask func() (T, error)) (T, error) {
	m := &e.memory
	if answer, known := m.answers.Load(question); known {
		return answer.(T), nil
	}
	answer, err := ask()
	if err == nil {
		m.answers.Store(question, answer)
		m.size.Add(1)
	}
	return answer, err
}

// Shape is Columns for a statement over tables whose names are hashes of their columns.
func (e *Engine) Shape(ctx context.Context, describe Statement) ([]tabular.Column, error) {
	columns, err := Remember(e, "shape "+describe.Hash(), func() ([]tabular.Column, error) { return e.Columns(ctx, describe) })
	return slices.Clone(columns), err
}

// Hash identifies the statement with its values.
func (s Statement) Hash() string { return digest.Of(s.SQL, fmt.Sprint(s.Values)) }

// Object is a table or an attached database, named by a hash of what it is.
type Object struct {
	Name     string
	Database bool
	// Edition changes when a database's file has been replaced.
	Edition string
}

// Ensure runs the statement that makes an object, unless that is there already.
func (e *Engine) Ensure(ctx context.Context, object Object, create Statement) error {
	edition, err := Remember(e, "object "+object.Name, func() (string, error) {
		if object.Database {
			e.memory.attached.Add(1)
		}
		_, err := e.Exec(ctx, create)
		return object.Edition, err
	})
	if err != nil || edition == object.Edition {
		return err
	}
	if err := e.Drop(ctx, []Object{object}); err != nil {
		return err
	}
	return e.Ensure(ctx, object, create)
}

// Drop removes objects, of which some may never have been made.
func (e *Engine) Drop(ctx context.Context, objects []Object) error {
	if len(objects) == 0 {
		return nil
	}
	var sql strings.Builder
	for _, object := range objects {
		if _, made := e.memory.answers.LoadAndDelete("object " + object.Name); made && object.Database {
			e.memory.attached.Add(-1)
		}
		if object.Database {
			sql.WriteString("DETACH DATABASE IF EXISTS " + object.Name + ";")
		} else {
			sql.WriteString("DROP TABLE IF EXISTS " + object.Name + ";")
		}
	}
	_, err := e.Exec(ctx, Statement{SQL: sql.String()})
	return err
}

// Gathered counts the answers that the engine has remembered, and the databases attached to it now.
func (e *Engine) Gathered() (remembered, attached int64) {
	return e.memory.size.Load(), e.memory.attached.Load()
}
