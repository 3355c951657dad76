package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"penstock/internal/compute"
	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/plan"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newPool(t *testing.T) *Pool {
	root := t.TempDir()
	must(t, os.WriteFile(filepath.Join(root, "penstock.yaml"), []byte("name: test"), 0o666))
	pool := NewPool(root)
	t.Cleanup(func() { must(t, pool.Close()) })
	return pool
}

func engineOf(t *testing.T, pool *Pool) (engine *duck.Engine) {
	must(t, pool.Use(t.Context(), nil, func(w *Workspace) error { engine = w.engine; return nil }))
	return engine
}

type silent struct{}

func (silent) Begin(string) (func(float64), func()) { return nil, func() {} }
func (silent) Note(*plan.Step, bool, string)        {}

func TestAnEngineComesBackWithNoRowsAndNoScratchFiles(t *testing.T) {
	ctx, pool := t.Context(), newPool(t)
	engine := engineOf(t, pool)
	for _, toFile := range []bool{false, true} {
		err := pool.Use(ctx, Drafts{"pipes/p.yaml": "nodes: [n: {sql: FROM range(9)}]"}, func(w *Workspace) error {
			p, err := w.session(ctx, plan.Request{}, ofTargets(ctx, nil, false), Looking(compute.Everything), silent{})
			must(t, err)
			_, err = p.session.Bind(ctx, p.Goals[0])
			must(t, err)
			_, err = p.session.Execute(ctx, compute.Work{Hold: p.Goals, ToFile: toFile})
			must(t, err)
			return diag.Usagef("stopped midway")
		})
		if err == nil || engineOf(t, pool) != engine {
			t.Fatalf("the engine was not used again after: %v", err)
		}
		const left = "SELECT (SELECT coalesce(sum(estimated_size), 0) FROM duckdb_tables()) || ' rows, ' || count(path) || ' attached' FROM duckdb_databases()"
		must(t, engine.Query(ctx, duck.Statement{SQL: left}, func(row []any) error {
			if files, _ := filepath.Glob(filepath.Join(pool.root, ".penstock/cache/tmp/*/*")); row[0] != "0 rows, 0 attached" || len(files) > 0 {
				t.Error(row, files)
			}
			return nil
		}))
	}
}

func TestAnEngineWithTooManyAttachmentsIsReplaced(t *testing.T) {
	pool := newPool(t)
	engine := engineOf(t, pool)
	must(t, pool.Use(t.Context(), nil, func(w *Workspace) error {
		for i := range maxAttached {
			object := duck.Object{Name: fmt.Sprint("d", i), Database: true}
			must(t, w.engine.Ensure(t.Context(), object, duck.Statement{SQL: "ATTACH ':memory:' AS " + object.Name}))
		}
		return nil
	}))
	if engineOf(t, pool) == engine {
		t.Error("it serves on")
	}
}
