package job

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"penstock/internal/run"
	"penstock/internal/workspace"
)

// TestMain makes the test binary its own worker.
func TestMain(m *testing.M) {
	if len(os.Args) != 2 || os.Args[1] != "worker" {
		os.Exit(m.Run())
	}
	signal.Ignore(syscall.SIGPIPE) // as the command line does
	if err := Work(context.Background(), ".", os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

const oldExport = "the last good version\n"

var files = map[string]string{
	"penstock.yaml":   "name: test\n",
	"data/orders.csv": "id,amount\n1,10\n2,20\n2,30\n",
	"out/slow.csv":    oldExport,
	"pipes/sales.yaml": `params: [{name: floor, type: int}]
nodes:
  - large: {sql: "SELECT * FROM orders WHERE amount > {{ floor }}"}
  - report: {export: {file: out/sales.csv}}
`,
	"pipes/tested.yaml": `nodes:
  - rows: {sql: SELECT * FROM orders, tests: [{unique: [id]}]}
  - report: {export: {file: out/tested.csv}}
`,
	"pipes/slow.yaml": `nodes:
  - endless: {sql: SELECT sum(hash(range)) AS total FROM range(1000000000000000)}
  - report: {export: {file: out/slow.csv}}
`,
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// bench is a runner on a project of its own.
type bench struct {
	*Runner
	t       *testing.T
	changed chan struct{}
}

// newBench uses a real worker, unless it is given another command.
func newBench(t *testing.T, command ...string) *bench {
	t.Setenv("PENSTOCK_STATE", "")
	root := t.TempDir()
	for path, text := range files {
		path = filepath.Join(root, path)
		must(t, os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666))
	}
	if command == nil {
		self, err := os.Executable()
		must(t, err)
		command = []string{self, "worker"}
	}
	b := &bench{t: t, changed: make(chan struct{}, 1)}
	b.Runner = NewRunner(root, command, func() {
		select {
		case b.changed <- struct{}{}:
		default:
		}
	})
	t.Cleanup(b.Close)
	return b
}

func (b *bench) start(targets ...string) string {
	b.t.Helper()
	state, err := b.Start(Order{Targets: targets})
	must(b.t, err)
	return state.ID
}

func (b *bench) await(id string, reached func(State) bool) State {
	b.t.Helper()
	for {
		states := b.States()
		state := states[slices.IndexFunc(states, func(s State) bool { return s.ID == id })]
		if reached(state) {
			return state
		} else if ended(state) {
			b.t.Fatalf("it ended early: %+v", state)
		}
		select {
		case <-b.changed:
		case <-time.After(time.Minute):
			b.t.Fatalf("it is stuck: %+v", state)
		}
	}
}

func ended(s State) bool { return s.Status != run.Running }

func computing(s State) bool {
	return slices.ContainsFunc(s.Activity, func(a Activity) bool { return a.Label == "computing slow" })
}

func (b *bench) holds(path, want string) {
	b.t.Helper()
	if got, err := os.ReadFile(filepath.Join(b.root, path)); err != nil || string(got) != want {
		b.t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func (b *bench) history(id string) *run.Report {
	b.t.Helper()
	w, err := workspace.Open(b.t.Context(), b.root)
	must(b.t, err)
	report, err := w.Report(b.t.Context(), "", id)
	must(b.t, err, w.Close())
	return report
}

// ends waits for a job's status and for lines in its log, in order. The history must agree.
func (b *bench) ends(id, status string, lines ...string) State {
	b.t.Helper()
	state := b.await(id, ended)
	if state.Status != status || state.Seconds == nil || len(state.Activity) > 0 {
		b.t.Fatalf("want %s, got %+v", status, state)
	}
	for _, line := range state.Log {
		if len(lines) > 0 && strings.Contains(line.Node+" "+line.Message, lines[0]) {
			lines = lines[1:]
		}
	}
	if len(lines) > 0 {
		b.t.Errorf("the log lacks %q: %v", lines[0], state.Log)
	}
	if state.RunID != "" {
		report := b.history(state.RunID)
		// The summary is left out, since the history rounds the run's time.
		past, live := run.LogOf(report), state.Log
		if report.Status != status || report.Seconds == nil || !slices.Equal(past[:len(past)-1], live[:len(live)-1]) {
			b.t.Errorf("the history says %s and %v, and the job %v", report.Status, past, live)
		}
	}
	return state
}
