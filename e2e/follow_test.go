package e2e

import (
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestAServerFollowsFilesAndLeavesNoTrace(t *testing.T) {
	t.Parallel()
	e := newEditor(t, map[string]string{
		"sources/sales.yaml": "file: in/*.csv\n",
		"in/1.csv":           "shop,amount\na,1\nb,2\n",
		"pipes/totals.yaml": `nodes:
  - sound: {from: sales, filter: {where: amount <> 0}, tests: [{name: positive, fail_when: amount < 0}]}
  - sums: {sql: "SELECT shop, sum(amount) AS amount, arg_max(amount, amount) AS most, now() AS made FROM sound GROUP BY shop"}
  - file: {export: {file: out/sums.csv}}
to: totals
`,
		"pipes/best.yaml": "nodes:\n  - first: {sql: 'SELECT shop, max(amount) AS amount FROM totals GROUP BY shop ORDER BY amount DESC LIMIT 1'}\nto: best_shop\n",
	})
	shows := func(what string, args ...string) {
		t.Helper()
		e.await(what, func() bool { return strings.Contains(e.ok(args...), what) })
	}
	best := []string{"query", "FROM best_shop", "--format", "csv"}
	shows("b,2", best...)
	e.write("in/2.csv", "shop,amount\na,5\n")
	shows("a,6", best...)
	e.write("in/3.csv", "shop,amount\nb,-9\nb,90\n")
	shows("test positive fails for 1 row", "table", "list")
	shows("a,6", best...)
	e.write("in/3.csv", "shop,amount\nb,90\n")
	shows("b,92", best...)
	shows("rebuilt, since totals.sums cannot be updated from new rows alone: it is volatile", "table", "versions", "totals")

	e.ok("table", "rollback", "best_shop", "1")
	shows("rebuilt, since its rows were rolled back", "table", "versions", "best_shop")
	shows("b,92", best...)

	_, exported := os.Stat(e.path("out"))
	results, err := os.ReadDir(e.path(".penstock/cache/results"))
	e.must(err)
	if runs := e.ok("history", "--json"); !os.IsNotExist(exported) || len(results) > 0 || strings.Contains(runs, "started") {
		t.Errorf("following left an export, %d results, or runs: %s", len(results), runs)
	}
}

func TestAKeptTableIsReadByAScriptAndRefusedToABundleWithNoState(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{
		"tables/notes.yaml": "columns: {n: INTEGER, text: VARCHAR}\n",
		"pipes/fill.yaml":   "nodes:\n  - one: {sql: \"SELECT 1 AS n, 'piped' AS text\"}\nto: notes\n",
		"pipes/read.yaml":   "nodes:\n  - all: {sql: \"SELECT string_agg(n || text, ' ' ORDER BY n) AS notes FROM notes\"}\n",
		"more.ndjson":       `{"n": 2, "text": "it's posted"}`,
	})
	p.ok("run")
	p.ok("append", "notes", p.path("more.ndjson"))
	var notes string
	p.must(p.duckdb().QueryRowContext(p.Context(), p.ok("sql", "read")).Scan(&notes))
	p.equal("the script's rows", notes, "1piped 2it's posted")

	p.write("read.py", p.ok("bundle", "read"))
	for _, file := range []string{"tables/notes.yaml", "pipes/fill.yaml"} {
		if !strings.Contains(p.read("read.py"), `FILES["`+file+`"]`) {
			t.Errorf("the bundle lacks %s", file)
		}
	}
	said, err := exec.CommandContext(p.Context(), "python3", p.path("read.py"), "--dir", t.TempDir()).CombinedOutput()
	if err == nil || !strings.Contains(string(said), "set PENSTOCK_STATE") {
		t.Errorf("with no state, the bundle says %s", said)
	}
}

func TestEventsAreRefusedOnceTheStateFolderIsAnother(t *testing.T) {
	t.Parallel()
	e := newEditor(t, map[string]string{"tables/t.yaml": "columns: {n: INTEGER}\n"})
	e.equal("before", e.postRows("t", `{"n": 1}`).status, http.StatusOK)
	e.write("penstock.yaml", "name: test\nstate: elsewhere\n")
	e.await("a refusal", func() bool { return e.postRows("t", `{"n": 2}`).status == http.StatusServiceUnavailable })
}
