package e2e

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"penstock/internal/run"
)

// endless writes rows until it is stopped, when var.rows is huge.
var endless = map[string]string{
	"penstock.yaml":   "name: test\nvariables: {rows: {type: int, default: 2}}\n",
	"data/seed.csv":   "n\n1\n",
	"pipes/long.yaml": "nodes:\n  - many: {sql: 'SELECT md5(i::VARCHAR) AS hash FROM range({{ var.rows }}) t(i)'}\n  - file: {export: {file: out/long.csv}}\n",
}

func (p project) process(args ...string) *exec.Cmd {
	return exec.CommandContext(p.Context(), "penstock", append([]string{"-C", p.dir}, args...)...)
}

// files lists the regular files below a folder, as paths relative to it.
func (p project) files(folder string) (files []string) {
	_ = fs.WalkDir(os.DirFS(p.path(folder)), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files = append(files, path)
		}
		return nil
	})
	return files
}

// startWriting starts a run, and returns once it has begun to write its export.
func (p project) startWriting() (*exec.Cmd, *bytes.Buffer) {
	var stdout bytes.Buffer
	process := p.process("run", "--json", "--var", "rows=100000000000")
	process.Stdout = &stdout
	p.must(process.Start())
	for deadline := time.Now().Add(time.Minute); len(p.files(".penstock/cache/tmp")) == 0; time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.Fatal("the run never began to write")
		}
	}
	return process, &stdout
}

func TestAnInterruptedExportLeavesTheOldFileOrNone(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGINT} {
		for _, hasOld := range []bool{false, true} {
			t.Run(fmt.Sprint(signal, " with an old file: ", hasOld), func(t *testing.T) {
				p := newProject(t, endless)
				if hasOld {
					p.run()
				}
				process, stdout := p.startWriting()
				p.must(process.Process.Signal(signal))
				exit, _ := errors.AsType[*exec.ExitError](process.Wait())
				if signal == syscall.SIGINT {
					p.equal("exit status", exit.ExitCode(), 130)
					p.equal("the JSON says aborted", strings.Count(stdout.String(), `"status": "aborted"`), 3)
				}
				if hasOld {
					p.equal("lines of the old file", strings.Count(p.read("out/long.csv"), "\n"), 3)
				} else {
					p.equal("files in out/", len(p.files("out")), 0)
				}
				last := p.report("history", "last")
				p.equal("the run in the history", last.Status, run.Aborted)
				p.run()
				p.equal("files in out/ after the next run", strings.Join(p.files("out"), " "), "long.csv")
				p.equal("scratch files after the next run", len(p.files(".penstock/cache/tmp")), 0)
			})
		}
	}
}

func TestProcessesShareAProjectWithoutLockErrorsOrHalfFiles(t *testing.T) {
	// The tiny cache makes every process try to evict what the others are using.
	p := newProject(t, map[string]string{
		"penstock.yaml": "name: test\nvariables: {n: {type: int, default: 0}}\nsettings: {cache_size: 1kB}\n",
		"pipes/p.yaml": `nodes:
  - numbers: {sql: 'SELECT i, {{ var.n }} AS n FROM range(20000) t(i) ORDER BY i LIMIT 20000', tests: [unique: i]}
  - file: {export: {file: out/p.csv}}
`})
	var all sync.WaitGroup
	for worker := range 4 {
		all.Go(func() {
			for round := range 4 {
				n := fmt.Sprint("n=", (worker+round)%2)
				for _, args := range [][]string{{"run", "--var", n}, {"show", "p.numbers", "--var", n}, {"history"}}[:2+round%2] {
					if output, err := p.process(args...).CombinedOutput(); err != nil || bytes.Contains(output, []byte("warning")) {
						t.Errorf("%v: %v\n%s", args, err, output)
					}
				}
				written, err := os.ReadFile(p.path("out/p.csv"))
				zeros, ones := bytes.Count(written, []byte(",0\n")), bytes.Count(written, []byte(",1\n"))
				if err != nil || max(zeros, ones) != 20000 || min(zeros, ones) != 0 {
					t.Errorf("the export mixes versions: %d and %d rows, %v", zeros, ones, err)
				}
			}
		})
	}
	all.Wait()
	p.equal("runs in the history", p.report("history", "last").ID, int64(16))
}

func TestASourceRewrittenWithTheSameSizeAndTimeIsReadAgain(t *testing.T) {
	p := newProject(t, map[string]string{"pipes/p.yaml": "nodes:\n  - file: {from: n, export: {file: out/n.csv}}\n"})
	moment := time.Now().Add(-time.Hour)
	for _, content := range []string{"n\n1\n", "n\n2\n", "n\n3\n"} {
		p.write("data/n.csv", content)
		p.must(os.Chtimes(p.path("data/n.csv"), moment, moment))
		p.run()
		p.equal("the export", p.read("out/n.csv"), content)
	}
}

func TestADamagedResultIsComputedAgain(t *testing.T) {
	p := newProject(t, map[string]string{"pipes/p.yaml": "nodes:\n  - n: {sql: SELECT 7 AS n}\n"})
	p.run()
	stored := p.files(".penstock/cache/results")
	p.equal("stored results", len(stored), 1)
	p.write(filepath.Join(".penstock/cache/results", stored[0]), "not a database")
	p.equal("rows", p.rows("p"), "n\n7\n")
}

func TestWorkBeyondTheMemoryLimitSpillsToDisk(t *testing.T) {
	p := newProject(t, map[string]string{
		"penstock.yaml": "name: test\nsettings: {memory_limit: 120MB}\n",
		"pipes/p.yaml": `nodes:
  - wide: {sql: 'SELECT i, repeat(md5(i::VARCHAR), 3) AS text FROM range(2500000) t(i)'}
  - ranked: {sql: 'SELECT max(place) AS places, count(*) FILTER (text LIKE ''%zz%'') AS odd FROM (SELECT text, rank() OVER (PARTITION BY i % 1000 ORDER BY text) AS place FROM wide)'}
`,
		"pipes/q.yaml": "nodes:\n  - whole: {sql: 'SELECT list(md5(i::VARCHAR)) AS hashes FROM range(10000000) t(i)'}\n",
	})
	p.run("p")
	p.equal("rows", p.rows("p"), "places,odd\n2500,0\n")
	// One list cannot spill, which shows that the limit is in force.
	if _, stderr, status := p.call("run", "q"); status != 1 || !strings.Contains(stderr, "memory_limit") {
		t.Fatalf("exit status %d\n%s", status, stderr)
	}
}

func TestOrderSurvivesSharingAtScale(t *testing.T) {
	p := newProject(t, map[string]string{"pipes/p.yaml": `nodes:
  - sorted: {sql: 'SELECT i FROM range(1000000) t(i) ORDER BY i DESC', tests: [not_null: i]}
  - all: {export: {file: out/all.csv}}
  - thirds: {sql: FROM sorted WHERE i % 3 = 0}
  - some: {export: {file: out/some.parquet}}
  - top: {sql: FROM sorted LIMIT 2}
`})
	p.run()
	db := p.duckdb()
	for _, file := range []string{"out/all.csv", "out/some.parquet"} {
		p.equal("rows out of order in "+file, p.scalar(db, fmt.Sprintf(
			"SELECT count(*) FROM (SELECT i, lag(i) OVER () AS before FROM '%s') WHERE before < i", p.path(file))), "0")
	}
	p.equal("the first rows", p.rows("p.top"), "i\n999999\n999998\n")
}

func TestALargeResultKeepsItsOrderOnDiskAndFeedsItsReaders(t *testing.T) {
	p := newProject(t, map[string]string{"pipes/p.yaml": `nodes:
  - numbered: {sql: 'SELECT *, row_number() OVER (ORDER BY i) AS n FROM big ORDER BY i DESC', tests: [not_null: n]}
  - file: {export: {file: out/p.csv}}
`})
	p.write("data/README", "")
	p.duckdb(fmt.Sprintf("COPY (SELECT i, md5(i::VARCHAR) AS text FROM range(400000) t(i)) TO '%s'", p.path("data/big.parquet")))
	p.run()
	p.equal("written straight to its file", strings.Contains(p.report("history", "last").Statements[0].SQL, "INSERT INTO \"draft"), true)
	p.equal("the stored rows are the exported ones", p.rows("p") == p.read("out/p.csv"), true)
	p.equal("the first row", strings.HasPrefix(p.read("out/p.csv"), "i,text,n\n399999,"), true)
}

func TestEveryTypeSurvivesTheCache(t *testing.T) {
	p := newProject(t, map[string]string{"pipes/p.yaml": "nodes:\n  - all: {sql: FROM test_all_types()}\n"})
	types, rows := p.types("p"), p.rows("p")
	p.run()
	p.equal("stored results", len(p.files(".penstock/cache/results")), 1)
	p.equal("types", p.types("p"), types)
	p.equal("rows", p.rows("p"), rows)
}

func TestTypesHoldForEveryRowOfACSV(t *testing.T) {
	for _, c := range []struct{ usual, last, kind string }{
		{"12", "1.5", "DOUBLE"},
		{"12345", "00731", "VARCHAR"},
		{"2024-01-02", "2024-01-02 03:04:05", "TIMESTAMP"},
	} {
		p := newProject(t, map[string]string{"data/t.csv": "x\n" + strings.Repeat(c.usual+"\n", 30000) + c.last + "\n"})
		p.equal("type", p.types("t"), "x "+c.kind)
		p.equal("the last value", strings.HasSuffix(p.rows("t"), "\n"+c.last+"\n"), true)
	}
}

func TestTheScriptGivesTheSameRowsInABareEngine(t *testing.T) {
	p := newProject(t, map[string]string{
		"data/t.csv": "name,n\nit's,1\nother,2\n",
		"pipes/p.yaml": `params: [{name: names, type: list}]
nodes:
  - chosen: {sql: 'FROM t WHERE name IN ({{ names }})'}
  - file: {export: {file: p.csv}}
`})
	p.run("--param", "names=it's")
	want := p.read("p.csv")
	p.equal("rows", want, "name,n\nit's,1\n")
	p.must(os.Remove(p.path("p.csv")))
	p.duckdb(p.ok("sql", "p.file", "--param", "names=it's"))
	p.equal("the file that the script wrote", p.read("p.csv"), want)
}
