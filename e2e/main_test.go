// Package e2e tests Penstock as its users call it, on the real engine.
package e2e

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	_ "github.com/duckdb/duckdb-go/v2"
	"github.com/rogpeppe/go-internal/testscript"

	"penstock/internal/cli"
	"penstock/internal/plan"
	"penstock/internal/run"
	"penstock/internal/workspace"
)

var update = flag.Bool("update", false, "rewrite the expected output in the scripts")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"penstock": func() { os.Exit(cli.Main()) }})
}

// Each file in testdata holds a case's commands, inputs and expected output.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           "testdata",
		UpdateScripts: *update,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// exits STATUS ARGS… runs penstock, and wants that very status.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				status := 0
				err := ts.Exec("penstock", args[1:]...)
				if exit, ok := errors.AsType[*exec.ExitError](err); ok {
					status = exit.ExitCode()
				} else {
					ts.Check(err)
				}
				if strconv.Itoa(status) != args[0] {
					ts.Fatalf("exit status %d, want %s", status, args[0])
				}
			},
			// edit FILE OLD NEW replaces text that must be there.
			"edit": func(ts *testscript.TestScript, _ bool, args []string) {
				before := []byte(ts.ReadFile(args[0]))
				if !bytes.Contains(before, []byte(args[1])) {
					ts.Fatalf("%s does not hold %q", args[0], args[1])
				}
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), bytes.ReplaceAll(before, []byte(args[1]), []byte(args[2])), 0o666))
			},
		},
	})
}

// project is a folder in which a test calls Penstock, inside the test's own process.
type project struct {
	*testing.T
	dir string
}

func newProject(t *testing.T, files map[string]string) project {
	t.Helper()
	p := project{t, t.TempDir()}
	p.write("penstock.yaml", "name: test\n")
	for name, content := range files {
		p.write(name, content)
	}
	return p
}

func (p project) path(name string) string { return filepath.Join(p.dir, name) }

func (p project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p project) write(name, content string) {
	p.Helper()
	p.must(os.MkdirAll(filepath.Dir(p.path(name)), 0o777))
	p.must(os.WriteFile(p.path(name), []byte(content), 0o666))
}

func (p project) read(name string) string {
	p.Helper()
	content, err := os.ReadFile(p.path(name))
	p.must(err)
	return string(content)
}

func (p project) call(args ...string) (stdout, stderr string, status int) {
	var out, notes bytes.Buffer
	status = cli.Execute(p.Context(), append([]string{"-C", p.dir}, args...), &out, &notes)
	return out.String(), notes.String(), status
}

// ok returns the standard output of a call that must succeed.
func (p project) ok(args ...string) string {
	p.Helper()
	stdout, stderr, status := p.call(args...)
	if status != 0 {
		p.Fatalf("penstock %q: exit status %d\n%s", args, status, stderr)
	}
	return stdout
}

func (p project) rows(target string, args ...string) string {
	p.Helper()
	return p.ok(append([]string{"show", target, "--limit", "0", "--format", "csv"}, args...)...)
}

// types lists a target's columns with their exact types, which a printed table abbreviates.
func (p project) types(target string) string {
	p.Helper()
	w, err := workspace.Open(p.Context(), p.dir)
	p.must(err)
	defer func() { p.must(w.Close()) }()
	rows, err := w.Look(p.Context(), plan.Request{}, target, plan.View{}, quiet{})
	p.must(err)
	var columns []string
	for _, column := range rows.Columns {
		columns = append(columns, column.Name+" "+column.Type)
	}
	return strings.Join(columns, ", ")
}

type quiet struct{}

func (quiet) Begin(string) (func(float64), func()) { return nil, func() {} }
func (quiet) Note(*plan.Step, bool, string)        {}

// run returns the nodes of a run that must succeed, by name.
func (p project) run(args ...string) map[string]run.Node {
	p.Helper()
	nodes := map[string]run.Node{}
	for _, node := range p.report(append([]string{"run"}, args...)...).Nodes {
		nodes[node.Name] = node
	}
	return nodes
}

func (p project) report(args ...string) (report run.Report) {
	p.Helper()
	p.must(json.Unmarshal([]byte(p.ok(append(args, "--json")...)), &report))
	return report
}

func (p project) equal(what string, got, want any) {
	p.Helper()
	if got != want {
		p.Fatalf("%s:\n%v\nwant:\n%v", what, got, want)
	}
}

// duckdb is the engine with no Penstock around it, to make inputs and the right answers.
func (p project) duckdb(statements ...string) *sql.DB {
	p.Helper()
	db, err := sql.Open("duckdb", "?autoinstall_known_extensions=false&autoload_known_extensions=false")
	p.must(err)
	db.SetMaxOpenConns(1)
	p.Cleanup(func() { p.must(db.Close()) })
	p.exec(db, "SET TimeZone = 'UTC'")
	p.exec(db, statements...)
	return db
}

func (p project) exec(db *sql.DB, statements ...string) {
	p.Helper()
	for _, statement := range statements {
		if _, err := db.ExecContext(p.Context(), statement); err != nil {
			p.Fatalf("%s: %v", statement, err)
		}
	}
}

func (p project) scalar(db *sql.DB, query string) (text string) {
	p.Helper()
	if err := db.QueryRowContext(p.Context(), "SELECT coalesce(("+query+")::VARCHAR, 'NULL')").Scan(&text); err != nil {
		p.Fatalf("%s: %v", query, err)
	}
	return text
}

// shared finds a folder of outside test files, which lie beside the repository.
func shared(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("..", "..", "shared", name))
	if _, missing := os.Stat(path); err != nil || missing != nil {
		t.Skipf("../shared/%s is not beside the repository", name)
	}
	return path
}
