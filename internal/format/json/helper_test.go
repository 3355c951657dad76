package json

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	_ "github.com/duckdb/duckdb-go/v2"

	"penstock/internal/quote"
	"penstock/internal/tabular"
)

var engine = sync.OnceValues(func() (*sql.DB, error) {
	db, err := sql.Open("duckdb", "?autoinstall_known_extensions=false&autoload_known_extensions=false")
	if err == nil {
		_, err = db.ExecContext(context.Background(), "SET GLOBAL TimeZone = 'Europe/Berlin'")
	}
	return db, err
})

// tester is the part of testing.T that rapid.T has too.
type tester interface {
	Helper()
	Fatalf(format string, arguments ...any)
	Context() context.Context
}

func must(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func write(t tester, dir, name string, options tabular.Options, contents ...string) []tabular.Input {
	t.Helper()
	inputs := make([]tabular.Input, len(contents))
	for i, content := range contents {
		inputs[i] = tabular.Input{Path: filepath.Join(dir, fmt.Sprint(i, name)), Options: options, CopyPath: filepath.Join(dir, fmt.Sprint("copy", i))}
		must(t, os.WriteFile(inputs[i].Path, []byte(content), 0o600))
	}
	return inputs
}

// valuesOf has DuckDB read a file, and gives an expression over each row. It checks what holds for
// every Reading: the number of rows, and that the file's name is within reach.
func valuesOf(t tester, in tabular.Input, r tabular.Reading, expression string) []string {
	t.Helper()
	if r.Columns == nil {
		return nil
	}
	path := in.Path
	if r.Copied {
		path = in.CopyPath
	}
	statement := fmt.Sprintf("SELECT %s, _file FROM (SELECT %s, filename AS _file FROM %s([%s]%s))",
		expression, r.Projection, r.Function, quote.Text(quote.Unglob(path)), r.Arguments)
	db, err := engine()
	must(t, err)
	rows, err := db.QueryContext(t.Context(), statement)
	if err != nil {
		t.Fatalf("%v\n%.2000s", err, statement)
	}
	defer func() { must(t, rows.Close()) }()
	var values []string
	for rows.Next() {
		var value, file string
		if must(t, rows.Scan(&value, &file)); file != path {
			t.Fatalf("the name of the file is %q", file)
		}
		values = append(values, value)
	}
	if must(t, rows.Err()); int64(len(values)) != r.Rows {
		t.Fatalf("DuckDB read %d rows, and Read %d", len(values), r.Rows)
	}
	return values
}

// outcome is all that a user sees of some files.
type outcome struct{ columns, rows, notes, copied string }

func outcomeOf(t tester, inputs []tabular.Input, readings []tabular.Reading) outcome {
	t.Helper()
	var o outcome
	var rows []string
	for i, r := range readings {
		var columns, cells []string
		for _, c := range r.Columns {
			columns = append(columns, c.Name+" "+c.Type)
			cells = append(cells, "coalesce(CAST("+quote.Name(c.Name)+" AS VARCHAR), '∅')")
		}
		if columns != nil {
			o.columns = strings.Join(columns, ", ")
		}
		rows = append(rows, valuesOf(t, inputs[i], r, "concat_ws('|', "+strings.Join(cells, ", ")+")")...)
		for _, n := range r.Notes {
			o.notes += fmt.Sprintf("%s %d:%d %s\n", map[bool]string{false: "note", true: "warning"}[n.Warning], i, n.Line, n.Message)
		}
		if r.Copied {
			o.copied += fmt.Sprint(i)
		}
	}
	o.rows = strings.Join(rows, " / ")
	return o
}

// checkPinned reads the files again under their pinned options.
func checkPinned(t tester, inputs []tabular.Input, readings []tabular.Reading, want outcome) {
	t.Helper()
	for i := range inputs {
		inputs[i].Options = readings[i].Pinned
	}
	again, err := Read(t.Context(), inputs)
	must(t, err)
	if got := outcomeOf(t, inputs, again); got.columns != want.columns || got.rows != want.rows {
		t.Fatalf("pinned, the files read as\n%.500v\nrather than\n%.500v", got, want)
	}
}

// example is some files and what reading them gives. Notes and faults are matched by their parts,
// which … separates; rows are matched by their end if they start with it.
type example struct {
	name, file string
	texts      []string
	options    tabular.Options
	outcome
	fault string
}

func one(text string) []string { return []string{text} }

func declare(name, typeName string) tabular.Options {
	return tabular.Options{Types: []tabular.Column{{Name: name, Type: typeName}}}
}

func matches(got, pattern string) bool {
	for part := range strings.SplitSeq(pattern, "…") {
		var found bool
		if _, got, found = strings.Cut(got, part); !found {
			return false
		}
	}
	return pattern != "" || got == ""
}

func run(t *testing.T, examples []example) {
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			inputs := write(t, t.TempDir(), "[a]"+e.file, e.options, e.texts...)
			readings, err := Read(t.Context(), inputs)
			if fault, ok := errors.AsType[*tabular.Error](err); ok || e.fault != "" {
				if !ok || !matches(fmt.Sprintf("%d:%d %s; %s", fault.Input, fault.Line, fault.Message, fault.Hint), e.fault) {
					t.Fatalf("got the fault %#v, want %s", err, e.fault)
				}
				return
			}
			must(t, err)
			got := outcomeOf(t, inputs, readings)
			end, partial := strings.CutPrefix(e.rows, "…")
			sameRows := got.rows == e.rows || partial && strings.HasSuffix(got.rows, end)
			if got.columns != e.columns || !sameRows || !matches(got.notes, e.notes) || got.copied != e.copied {
				t.Fatalf("got  %.600q\nwant %.600q", got, e.outcome)
			}
			checkPinned(t, inputs, readings, got)
		})
	}
}
