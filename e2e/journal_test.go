package e2e

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"penstock/internal/compute"
	"penstock/internal/journal"
	"penstock/internal/plan"
	"penstock/internal/run"
	"penstock/internal/store"
	"penstock/internal/workspace"
)

const journalledPipe = `nodes:
  - rows:
      sql: |
        SELECT * FROM t;
        -- @test small: warning
        SELECT * FROM {{ output }} WHERE k > 2;
        -- @message
        SELECT count(*) || ' rows seen' AS message FROM {{ output }};
      tests: [{unique: k}]
  - twice: {sql: 'SELECT 2 * k AS k FROM rows'}
  - total: {sql: 'SELECT sum(k) AS k FROM twice'}
  - file: {export: out/total.csv}
`

// journalled is a project whose history is open.
type journalled struct {
	project
	history *store.History
}

func newJournalled(t *testing.T) journalled {
	t.Parallel()
	p := newProject(t, map[string]string{
		"penstock.yaml": "name: test\nenvironments: {dev: {}, prod: {}}\n", "pipes/p.yaml": journalledPipe,
		"sources/t.yaml": "sample: {first: 1}\n", "data/t.csv": "sep=;\nk;v\n1;a\n2;b\n3;c\n",
	})
	state, err := store.Open(t.Context(), p.path(".penstock"))
	p.must(err)
	t.Cleanup(func() { p.must(state.Close()) })
	return journalled{p, state.History}
}

func (p journalled) of(node string) journal.Journal {
	return journal.Journal{History: p.history, Environment: "dev", Node: node}
}

func (p journalled) latest(node string) *journal.Ending {
	p.Helper()
	ending, err := p.of(node).Latest(p.Context())
	p.must(err)
	return ending
}

var took = regexp.MustCompile(`took (under )?[\d.]+ s`)

func (p journalled) tells(node string, want ...string) *journal.Log {
	p.Helper()
	log, err := p.of(node).Log(p.Context())
	p.must(err)
	var lines []string
	for _, entry := range log.Timeline {
		lines = append(lines, fmt.Sprintf("%s %s: %s", entry.Level, entry.Kind, took.ReplaceAllString(entry.Message, "took T")))
	}
	p.equal("the timeline of "+node, strings.Join(lines, "\n"), strings.Join(want, "\n"))
	return log
}

func TestTheLogOfANodeTellsItsRun(t *testing.T) {
	p := newJournalled(t)
	p.equal("before any run", p.latest("p.rows") == nil, true)
	p.ok("run")
	first := p.tells("P.Rows",
		"info input: t, from data/t.csv: 3 rows",
		`info note: data/t.csv:1: took the delimiter ";" from the line sep=, and skipped that line`,
		"info output: rows not counted; took T in one statement with 3 other nodes",
		"info message: 3 rows seen",
		"info test: test unique_k passed",
		"warning test: test small fails for 1 row",
		"info publication: not stored, since it can be derived again")
	p.equal("its heading", fmt.Sprint(first.Node.Name, first.Warnings, len(first.Statements), first.Variables["run.date"] != ""), "p.rows1 1 true")
	p.tells("p.total", "info input: p.twice", "info output: 1 row; took T in one statement with 3 other nodes", "info publication: stored in the cache")
	p.tells("p.file", "info input: p.total: 1 row", "info output: 1 row; took T in one statement with 3 other nodes", "info publication: wrote out/total.csv with 1 row")

	p.ok("run", "--env", "prod", "--force")
	p.equal("after a run elsewhere", p.latest("p.total").Run.ID, int64(1))
	p.ok("run")
	reused := p.tells("p.total", "info input: p.twice", "info output: 1 row; not computed again", "info publication: up to date since run 1")
	p.equal("the run of its statements", reused.ComputedIn, "1")
	p.equal("those", reused.Statements[0].SQL, first.Statements[0].SQL)

	p.ok("run", "--sample")
	p.tells("p.file", "info input: p.total", "info note: skipped: out/total.csv is not written, since t is sampled")
}

func TestABlockedNodeNamesTheFailureFarAbove(t *testing.T) {
	p := newJournalled(t)
	p.write("data/t.csv", "k\n1\n1\n")
	p.call("run")
	p.tells("p.rows",
		"info input: t, from data/t.csv: 2 rows",
		"info output: rows not counted; took T in one statement with 3 other nodes",
		"info message: 2 rows seen",
		"error test: test unique_k fails for 1 repeated value",
		"info test: test small passed",
		"error error: not published, since test unique_k fails for 1 repeated value")
	cause := p.latest("p.file").Cause
	p.equal("the cause", fmt.Sprint(cause.Name, " ", cause.Problems[0].File, ":", cause.Problems[0].Line), "p.rows pipes/p.yaml:9")

	p.write("data/t.csv", "k\n\"1\n")
	p.call("run")
	p.equal("a source as the cause", p.latest("p.file").Cause.Name, "t")

	p.write("data/t.csv", "k\n1\n")
	p.ok("run")
	p.equal("after a good run", p.latest("p.file").Cause == nil, true)
}

func TestATestsPastGoesBackToItsFirstFailure(t *testing.T) {
	p := newJournalled(t)
	p.write("data/t.csv", "k\n1\n")
	p.ok("run")
	p.write("data/t.csv", "k\n3\n4\n")
	for range 11 {
		p.ok("run", "p.rows")
	}
	p.ok("run", "--env", "prod")
	p.write("data/t.csv", "other\n1\n") // no test is judged
	p.call("run")
	pasts, err := p.of("p.rows").Tests(t.Context())
	p.must(err)
	small := pasts["small"]
	p.equal("the runs", fmt.Sprintf("%d, from %s to %s", len(small.Runs), small.Runs[9].Run, small.Runs[0].Run), "10, from 3 to 12")
	p.equal("the first failure", fmt.Sprintf("%s %s %d", small.FailingSince.Run, small.FailingSince.Severity, small.FailingSince.Failures), "2 warning 2")
	p.equal("a test that passes", pasts["unique_k"].FailingSince == nil, true)
}

func TestAVersionFollowsTheNodeAndItsTests(t *testing.T) {
	p := newJournalled(t)
	p.ok("run")
	for edit, same := range map[[2]string]bool{
		{"nodes:", "# a comment\nnodes:"}: true, {"2 * k", "3 * k"}: true,
		{"FROM t;", "FROM t WHERE k > 0;"}: false, {"k > 2", "k > 1"}: false, {"small:", "tiny:"}: false, {": warning", ": error"}: false,
	} {
		p.write("pipes/p.yaml", strings.Replace(journalledPipe, edit[0], edit[1], 1))
		w, err := workspace.Open(t.Context(), p.dir)
		p.must(err)
		compiler, err := w.Compiler(plan.Request{})
		p.must(err)
		steps, err := compiler.Targets(t.Context(), []string{"p.rows"}, true)
		p.must(err)
		session, err := w.Session(t.Context(), steps, workspace.Looking(compute.Everything), quiet{})
		p.must(err)
		p.equal("the same after "+edit[1], run.VersionOf(session, steps.Goals[0]) == p.latest("p.rows").Version, same)
		p.must(w.Close())
	}
}

func TestCallsOfAPipeKeepTheirOwnJournals(t *testing.T) {
	p := newJournalled(t)
	p.write("pipes/q.yaml", "share: q\nparams: [{name: v, default: x}]\nnodes:\n  - n: {sql: 'FROM t WHERE v = {{ v }}', tests: [{name: none, fail_when: true, severity: warning}]}\n")
	p.write("pipes/r.yaml", "nodes:\n  - n: {sql: \"FROM q(v := 'a') UNION ALL FROM q(v := 'A')\"}\n")
	p.ok("run", "r")
	p.equal("one call", p.latest("q(v := 'a').n").Node.Tests[0].Failures, int64(1))
	p.equal("the other", p.latest("q(v := 'A').n").Node.Tests[0].Failures, int64(0))
	p.equal("the pipe itself", p.latest("q.n") == nil, true)
}

// interrupter acts when a run begins to compute.
type interrupter struct{ act func() }

func (interrupter) Event(run.Event) {}

func (i interrupter) Begin(label string) (func(float64), func()) {
	if strings.HasPrefix(label, "computing") {
		i.act()
	}
	return nil, func() {}
}

func TestANodeInARunThatIsCancelled(t *testing.T) {
	p := newJournalled(t)
	p.ok("run")
	w, err := workspace.Open(t.Context(), p.dir)
	p.must(err)
	defer func() { p.must(w.Close()) }()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var log *journal.Log
	var latest *journal.Ending
	_, _ = w.Run(ctx, plan.Request{}, []string{"p.total"}, run.Options{Force: true, Watcher: interrupter{func() {
		log, _ = p.of("p.total").Log(ctx)
		latest, _ = p.of("p.total").Latest(ctx)
		cancel()
	}}})
	p.equal("the log meanwhile", fmt.Sprint(log.Run.ID, log.Run.Status), "2running")
	p.equal("the ending meanwhile", latest.Run.ID, int64(1))
	p.equal("its status", p.tells("p.total", "warning error: the run was cancelled before this node had ended").Node.Status, run.Aborted)
	p.equal("its ending", p.latest("P.TOTAL").Node.Name, "p.total")
	p.equal("a node that the run was not for", p.latest("p.file").Run.ID, int64(1))
}
