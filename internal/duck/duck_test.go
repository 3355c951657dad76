package duck

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func open(t *testing.T) *Engine {
	t.Helper()
	engine, err := Open(t.Context(), Config{Timezone: "UTC", Connections: 1})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = engine.Close() })
	return engine
}

func TestVersionIsThatOfTheLinkedEngine(t *testing.T) {
	var linked any
	err := open(t).Query(t.Context(), Statement{SQL: "SELECT version()"}, func(row []any) error { linked = row[0]; return nil })
	if err != nil || linked != Version {
		t.Fatalf("the engine is %v (%v), but Version says %s", linked, err, Version)
	}
}

func TestProgressIsRealAndCancellingLeavesTheEngineUsable(t *testing.T) {
	engine := open(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var seen float64
	_, err := engine.Exec(ctx, Statement{SQL: "SELECT max(md5(i::VARCHAR)) FROM range(1000000000) t(i)", Progress: func(share float64) {
		seen = share
		cancel()
	}})
	if !errors.Is(err, context.Canceled) || seen <= 0 || seen >= 1 {
		t.Fatalf("progress %v, error %v", seen, err)
	}
	if _, err := engine.Exec(t.Context(), Statement{SQL: "SELECT 1"}); err != nil {
		t.Fatal(err)
	}
}

func TestACastOfAFileColumnSeesItsValueAndNotItsSpelling(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.csv")
	if err := os.WriteFile(path, []byte("a\n1.50\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	var got any
	sql := "SELECT a::VARCHAR FROM (SELECT c AS a FROM read_csv('" + path + "', columns = {c: 'DOUBLE'}, header = true))"
	if err := open(t).Query(t.Context(), Statement{SQL: sql}, func(row []any) error { got = row[0]; return nil }); err != nil || got != "1.5" {
		t.Fatalf("got %v, %v", got, err)
	}
}

func TestAConfinedEngineReadsOnlyItsFiles(t *testing.T) {
	engine, dir := open(t), t.TempDir()
	for _, name := range []string{"listed.csv", "other.csv"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("a\n1\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	cache := t.TempDir()
	if err := engine.Confine(t.Context(), []string{cache}, filepath.Join(cache, "spill"), []string{filepath.Join(dir, "listed.csv")}); err != nil {
		t.Fatal(err)
	}
	for sql, allowed := range map[string]bool{
		"FROM '" + dir + "/listed.csv'":            true,
		"FROM '" + dir + "/other.csv'":             false,
		"COPY (SELECT 1) TO '" + dir + "/new.csv'": false,
		"SET enable_external_access = true":        false,
	} {
		if _, err := engine.Exec(t.Context(), Statement{SQL: sql}); (err == nil) != allowed {
			t.Errorf("%s: %v", sql, err)
		}
	}
}

func TestASpareFolderAllowsItsLaterFilesAndNoLinkOut(t *testing.T) {
	dir := t.TempDir()
	inside, link, outside := filepath.Join(dir, "in", "new.csv"), filepath.Join(dir, "in", "link.csv"), filepath.Join(dir, "other.csv")
	engine, err := Open(t.Context(), Config{Timezone: "UTC", Connections: 1})
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close() //nolint:errcheck // it holds nothing
	confine := func(files ...string) error {
		return engine.Confine(t.Context(), []string{filepath.Join(dir, "cache")}, filepath.Join(dir, "cache", "spill"), files, filepath.Join(dir, "in")+"/")
	}
	if err := errors.Join(os.Mkdir(filepath.Dir(inside), 0o777), confine(), os.WriteFile(inside, []byte("a\n1\n"), 0o666),
		os.WriteFile(outside, []byte("a\n1\n"), 0o666), os.Symlink(outside, link)); err != nil {
		t.Fatal(err)
	}
	for file, allowed := range map[string]bool{inside: true, link: false, outside: false} {
		_, err := engine.Exec(t.Context(), Statement{SQL: "FROM '" + file + "'"})
		if (err == nil) != allowed || (confine(file) == nil) != allowed {
			t.Errorf("%s: the engine says %v, and Confine %v", filepath.Base(file), err, confine(file))
		}
	}
}
