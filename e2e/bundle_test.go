package e2e

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// host is a folder in which a bundle runs. The script, and Python's temporary folder, lie elsewhere.
type host struct {
	project
	script, temporary string
}

func (p project) bundle(pipe string, flags ...string) host {
	p.Helper()
	h := host{project{p.T, p.TempDir()}, p.TempDir() + "/pipe.py", p.TempDir()}
	p.ok(append([]string{"bundle", pipe, "-o", h.script}, flags...)...)
	return h
}

func (h host) python(env []string, args ...string) *exec.Cmd {
	command := exec.CommandContext(h.Context(), "python3", append([]string{"-B", "-W", "error"}, args...)...)
	command.Dir = h.dir
	command.Env = slices.Concat(os.Environ(), []string{"TMPDIR=" + h.temporary, "PYTHONPATH=" + strings.TrimSuffix(h.script, "pipe.py")}, env)
	return command
}

// exits returns all that Python prints, and wants that it leaves nothing behind.
func (h host) exits(status int, env []string, args ...string) string {
	h.Helper()
	command := h.python(env, args...)
	output, err := command.CombinedOutput()
	if command.ProcessState.ExitCode() != status {
		h.Fatalf("python3 %q: %v, want exit status %d\n%s", args, err, status, output)
	}
	h.isTidy()
	return string(output)
}

func (h host) isTidy() {
	h.Helper()
	for dir, prefix := range map[string]string{h.temporary: "", h.dir: ".penstock"} {
		entries, err := os.ReadDir(dir)
		h.must(err)
		if i := slices.IndexFunc(entries, func(e os.DirEntry) bool { return strings.HasPrefix(e.Name(), prefix) }); i >= 0 {
			h.Fatalf("%s was left in %s", entries[i].Name(), dir)
		}
	}
}

// carried is the definitions, as Python reads them from the script.
func (h host) carried() (files map[string]string) {
	h.Helper()
	h.must(json.Unmarshal([]byte(h.exits(0, nil, "-c", "import json, pipe; print(json.dumps(pipe.FILES))")), &files))
	return files
}

func (p project) mentions(text string, parts ...string) {
	p.Helper()
	p.holds(text, parts)
}

func TestABundleWritesWhatARunDoes(t *testing.T) {
	p := newDemo(t)
	p.ok("run", "margin", "--env", "prod")
	h := p.bundle("margin")
	p.equal("files", strings.Join(slices.Sorted(maps.Keys(h.carried())), " "),
		"penstock.yaml pipes/clean_orders.yaml pipes/margin.yaml sources/order_lines.yaml templates/tidy.yaml")
	p.mentions(h.exits(0, nil, h.script, "--help"), "data/customers.ndjson\n    data/order_lines.csv\n    data/orders.csv\n    data/products.csv\n")

	// The folder is another project, whose names clash with the bundle's.
	before := map[string]string{"penstock.yaml": "broken: [", "pipes/margin.yaml": "nodes: []", "sources/orders.yaml": "file: none.csv",
		"data/paid_orders.csv": "n\n1\n", "data/products.json": "[]"}
	for name, content := range p.filesIn("data") {
		before["data/"+name] = content
	}
	for name, content := range before {
		h.write(name, content)
	}
	p.mentions(h.exits(0, nil, h.script, "--env", "prod", "--json"), `"status": "finished"`, "sold_at_a_loss")
	for name, content := range p.filesIn("out") {
		before["out/"+name] = content
	}
	if after := h.filesIn("."); !maps.Equal(after, before) {
		t.Fatalf("the folder has other files or contents: %v", slices.Sorted(maps.Keys(after)))
	}
}

func TestABundleTellsHowItEnded(t *testing.T) {
	p := newProject(t, map[string]string{
		"data/rows.csv": "n\n1\n",
		"pipes/a.yaml":  "nodes:\n  - all: {sql: FROM rows, tests: [{unique: n}]}\n  - file: {export: out/a.csv}\n",
	})
	h := p.bundle("a")
	p.mentions(h.exits(2, nil, h.script), `"data/rows.csv" does not exist`)
	p.mentions(h.exits(2, nil, h.script, "--frobnicate"), "unknown flag")
	p.mentions(h.exits(2, nil, h.script, "--dir", "nowhere"), "nowhere is not a folder")
	p.mentions(h.exits(127, []string{"PENSTOCK=" + h.path("absent")}, h.script), "put penstock on PATH")

	// A project above the folder is not the bundle's either.
	h.write("penstock.yaml", "name: above\n")
	h.write("sub dir/data/rows.csv", "n\n7\n")
	h.exits(0, nil, h.script, "--dir", "sub dir")
	h.write("sub dir/data/rows.csv", "n\n8\n8\n")
	h.exits(1, nil, h.script, "--dir=sub dir")
	p.mentions(h.exits(1, nil, "-c", "import pipe; pipe.run(dir='sub dir')"), "pipe.Failed: the pipe a ended with exit status 1")
	p.equal("the export", h.read("sub dir/out/a.csv"), "n\n7\n")

	h.write("data/rows.csv", "n\n9\n")
	kept := []string{"PENSTOCK_STATE=" + t.TempDir()}
	p.mentions(h.exits(0, kept, "-c", "import pipe; print('gave', pipe.run(), pipe.run('--date', '2025-01-02'))"), "2 up to date", "gave 0 0")
	p.equal("the export", h.read("out/a.csv"), "n\n9\n")
}

func TestAnInterruptedBundleCleansUp(t *testing.T) {
	for name, interrupt := range map[string]func(pid int) error{
		"Ctrl+C":                  func(pid int) error { return syscall.Kill(-pid, syscall.SIGINT) },
		"SIGTERM to Python alone": func(pid int) error { return syscall.Kill(pid, syscall.SIGTERM) },
	} {
		t.Run(name, func(t *testing.T) {
			h := newProject(t, endless).bundle("long")
			h.write("out/long.csv", "old")
			var output bytes.Buffer
			process := h.python(nil, h.script, "--var", "rows=100000000000")
			process.Stderr, process.SysProcAttr = &output, &syscall.SysProcAttr{Setpgid: true}
			process.Cancel = func() error { return syscall.Kill(-process.Process.Pid, syscall.SIGKILL) }
			h.must(process.Start())
			writing := func(file string) bool { return strings.Contains(file, "/cache/tmp/") }
			for deadline := time.Now().Add(time.Minute); !slices.ContainsFunc(h.files("."), writing); time.Sleep(5 * time.Millisecond) {
				if time.Now().After(deadline) {
					t.Fatal("the run never began to write")
				}
			}
			h.must(interrupt(process.Process.Pid))
			if err := process.Wait(); process.ProcessState.ExitCode() != 130 || strings.Contains(output.String(), "Traceback") {
				t.Fatalf("%v\n%s", err, &output)
			}
			h.isTidy()
			h.equal("the export", h.read("out/long.csv"), "old")
		})
	}
}
