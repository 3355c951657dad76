package job

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"penstock/internal/run"
)

func TestARunWritesItsExport(t *testing.T) {
	b := newBench(t)
	order := Order{Targets: []string{"sales"}, Params: map[string][]string{"floor": {"15"}}, ReuseDownloads: true}
	started, err := b.Start(order)
	must(t, err)
	state := b.ends(started.ID, run.Finished, "reading data/orders.csv took", "computing sales took",
		"sales.large finished", "sales.report wrote out/sales.csv: 2 rows", "run 1 finished in")
	b.holds("out/sales.csv", "id,amount\n2,20\n2,30\n")
	if len(state.Nodes) != 2 || state.Nodes[1].Status != run.Finished || state.Error != "" {
		t.Errorf("%+v", state)
	}
	if past := b.history("1"); past.Trigger != "editor" || past.Command != "penstock run sales --param floor=15 --reuse-downloads" {
		t.Errorf("%+v", past.Run)
	}
	again, err := b.Start(order)
	must(t, err)
	b.ends(again.ID, run.Finished, "sales.report up to date: 2 rows in out/sales.csv")
}

func TestAFailedTest(t *testing.T) {
	b := newBench(t)
	state := b.ends(b.start("tested"), run.Failed, "tested.rows failed", "pipes/tested.yaml:2", "tested.report skipped: blocked by", "1 failed, 1 skipped")
	if state.Crashed || !strings.Contains(state.Error, "fails for") || len(state.Problems) != 1 {
		t.Fatalf("%+v", state)
	}
	state.Nodes[0].Problems[0].Message, state.Problems[0].Message, state.Order.Targets[0] = "scribble", "scribble", "scribble"
	if kept, err := json.Marshal(b.States()); err != nil || strings.Contains(string(kept), "scribble") {
		t.Errorf("a copy is shared: %s %v", kept, err)
	}
}

func TestARunThatNeverBegins(t *testing.T) {
	b := newBench(t)
	lacking := b.ends(b.start("sales"), run.Failed, `needs a value for its param "floor"`)
	must(t, os.WriteFile(filepath.Join(b.root, "penstock.yaml"), []byte("name: ["), 0o666))
	for _, state := range []State{lacking, b.ends(b.start(), run.Failed, "penstock.yaml:1")} {
		encoded, err := json.Marshal(state)
		if err != nil || strings.Contains(string(encoded), "null") || state.RunID != "" || state.Crashed || state.Error == "" || len(state.Problems) == 0 {
			t.Errorf("%s %v", encoded, err)
		}
	}
}

func TestCancelLeavesTheOldExport(t *testing.T) {
	// A stopped process stands for an engine that does not heed the cancel.
	for _, stuck := range []bool{false, true} {
		b := newBench(t)
		id := b.start("slow")
		if state := b.await(id, computing); state.RunID != "1" || state.Nodes[1].Status != run.Running {
			t.Errorf("%+v", state)
		}
		if stuck {
			must(t, b.jobs[0].child.process.Process.Signal(syscall.SIGSTOP))
		}
		if !b.Cancel(id) {
			t.Fatal("it was not running")
		}
		if state := b.ends(id, run.Aborted, "2 aborted"); state.Crashed || state.Error != "" || b.Cancel(id) {
			t.Errorf("%+v", state)
		}
		b.holds("out/slow.csv", oldExport)
	}
}

func TestACrashIsAFailedRun(t *testing.T) {
	for name, signal := range map[string]syscall.Signal{"SIGSEGV": syscall.SIGSEGV, "SIGABRT": syscall.SIGABRT, "SIGKILL": syscall.SIGKILL} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			id := b.start("slow")
			b.await(id, computing)
			must(t, b.jobs[0].child.process.Process.Signal(signal))
			want := "the engine crashed (" + name
			if state := b.ends(id, run.Failed, want, "run 1 failed"); !state.Crashed || !strings.HasPrefix(state.Error, want) {
				t.Errorf("%+v", state)
			}
			if past := b.history("1"); len(past.Nodes) != 2 || len(past.Statements) != 1 {
				t.Errorf("the history does not tell what it was doing: %+v", past)
			}
			b.holds("out/slow.csv", oldExport)
		})
	}
}

func TestAWorkerEndsWithItsParent(t *testing.T) {
	b := newBench(t)
	worker := exec.CommandContext(t.Context(), b.command[0], b.command[1:]...)
	worker.Dir = b.root
	in, err := worker.StdinPipe()
	must(t, err)
	out, err := worker.StdoutPipe()
	must(t, err, worker.Start(), json.NewEncoder(in).Encode(Order{Targets: []string{"slow"}}))
	for messages, m := json.NewDecoder(out), (message{}); m.Progress == nil; {
		must(t, messages.Decode(&m))
	}
	must(t, out.Close(), in.Close())
	if err := worker.Wait(); !worker.ProcessState.Exited() {
		t.Fatal(err)
	}
	// Only a run that ended itself has a duration.
	if past := b.history("1"); past.Status != run.Aborted || past.Seconds == nil {
		t.Errorf("%+v", past.Run)
	}
}
