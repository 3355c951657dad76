package xlsx

import (
	"archive/zip"
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	_ "github.com/duckdb/duckdb-go/v2"

	"penstock/internal/quote"
	"penstock/internal/tabular"
)

var engine = sync.OnceValues(func() (*sql.DB, error) {
	return sql.Open("duckdb", "?autoinstall_known_extensions=false&autoload_known_extensions=false")
})

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func zipped(t testing.TB, parts map[string]string) []byte {
	t.Helper()
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		part, err := w.Create(name)
		must(t, err)
		_, err = part.Write([]byte(parts[name]))
		must(t, err)
	}
	must(t, w.Close())
	return out.Bytes()
}

func inputOf(t testing.TB, content []byte, options tabular.Options) tabular.Input {
	t.Helper()
	dir := t.TempDir()
	in := tabular.Input{Path: filepath.Join(dir, "book.xlsx"), CopyPath: filepath.Join(dir, "copy"), Options: options}
	must(t, os.WriteFile(in.Path, content, 0o600))
	return in
}

func readOne(ctx context.Context, in tabular.Input) (tabular.Reading, error) {
	readings, err := ReadAll(ctx, []tabular.Input{in})
	if err != nil {
		return tabular.Reading{}, err
	}
	return readings[0], nil
}

// tableOf has DuckDB read a copy, and gives "a TYPE, b TYPE: 1|x / 2|∅".
func tableOf(t testing.TB, in tabular.Input, r tabular.Reading) string {
	t.Helper()
	var columns, values []string
	for _, c := range r.Columns {
		columns = append(columns, c.Name+" "+c.Type)
		values = append(values, "coalesce("+quote.Name(c.Name)+"::VARCHAR, '∅')")
	}
	var rows []string
	if r.Rows > 0 {
		db, err := engine()
		must(t, err)
		result, err := db.QueryContext(t.Context(), fmt.Sprintf("SELECT concat_ws('|', %s) FROM (SELECT %s FROM %s([%s]%s))",
			strings.Join(values, ", "), r.Projection, r.Function, quote.Text(quote.Unglob(in.CopyPath)), r.Arguments))
		must(t, err)
		defer func() { must(t, errors.Join(result.Err(), result.Close())) }()
		for result.Next() {
			var row string
			must(t, result.Scan(&row))
			rows = append(rows, row)
		}
	}
	if int64(len(rows)) != r.Rows || r.Copied != (r.Rows > 0) {
		t.Fatalf("DuckDB read %d rows of %+v", len(rows), r)
	}
	return strings.Join(columns, ", ") + ": " + strings.Join(rows, " / ")
}

// checkPinned reads a file again with its pinned options.
func checkPinned(t testing.TB, in tabular.Input, r tabular.Reading) {
	t.Helper()
	want := tableOf(t, in, r)
	in.Options = r.Pinned
	again, err := readOne(t.Context(), in)
	must(t, err)
	if got := tableOf(t, in, again); got != want {
		t.Errorf("pinned as %+v:\n got %.500s\nwant %.500s", r.Pinned, got, want)
	}
}

func resembles(text, pattern string) bool {
	return regexp.MustCompile("(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), "…", ".*") + "$").MatchString(text)
}

// example is a workbook and what reading it gives. In all three, … stands for any text.
type example struct {
	name    string
	file    []byte
	options tabular.Options

	table string
	notes []string
	fault string
}

func notes(patterns ...string) []string { return patterns }

func checkExamples(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			in := inputOf(t, e.file, e.options)
			r, err := readOne(t.Context(), in)
			if e.fault != "" {
				fault, ok := errors.AsType[*tabular.Error](err)
				if !ok || !resembles(fault.Error()+"; "+fault.Hint, e.fault) {
					t.Errorf("got %#v, want the fault %s", err, e.fault)
				}
				if _, err := os.Stat(in.CopyPath); err == nil {
					t.Error("a copy is left")
				}
				return
			}
			must(t, err)
			if got := tableOf(t, in, r); !resembles(got, e.table) {
				t.Errorf("table:\n got %.900q\nwant %q", got, e.table)
			}
			var told []string
			for _, n := range r.Notes {
				told = append(told, fmt.Sprintf("%s %d: %s", map[bool]string{false: "note", true: "warning"}[n.Warning], n.Line, n.Message))
			}
			if !slices.EqualFunc(told, e.notes, resembles) {
				t.Errorf("notes:\n got %q\nwant %q", told, e.notes)
			}
			checkPinned(t, in, r)
		})
	}
}
