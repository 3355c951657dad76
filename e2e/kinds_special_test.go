package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestSampleDependsOnRowsAndSeedAlone(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	nodes := `  - up: {sql: "SELECT i FROM range(4000) t(i)"}
  - down: {sql: "SELECT i FROM range(4000) t(i) ORDER BY i DESC"}
  - repeats: {sql: "SELECT (i < 1000)::INT AS i FROM range(4000) t(i)"}
`
	sizes := map[string]string{"rows": "rows: 400", "percent": "percent: 10"}
	for by, size := range sizes {
		for name, draw := range map[string][2]string{"up": {"up", "1"}, "down": {"down", "1"}, "reseeded": {"up", "2"}, "repeats": {"repeats", "1"}} {
			nodes += fmt.Sprintf("  - %s_%s: {from: %s, sample: {%s, seed: %s}}\n", by, name, draw[0], size, draw[1]) + exportOf(by+"_"+name)
		}
	}
	p.runCleanly(nodes)
	db := p.duckdb()
	for by := range sizes {
		drawn := func(name string) []string { _, rows := p.exported(db, by+"_"+name); return rows }
		// Each bound is about five standard deviations from the mean.
		within := func(what string, got, low, high int) {
			if got < low || got > high {
				t.Errorf("by %s, %s: %d, want %d to %d", by, what, got, low, high)
			}
		}
		up, repeats := drawn("up"), drawn("repeats")
		if within("rows", len(up), 305, 495); by == "rows" {
			p.equal("rows", fmt.Sprint(len(up), len(repeats)), "400 400")
		}
		p.equal("sample of a sorted input", strings.Join(drawn("down"), ","),
			p.scalar(db, "SELECT string_agg(i, ',' ORDER BY i DESC) FROM unnest(["+strings.Join(up, ",")+"]) t(i)"))
		within("rows that another seed picks too", len(slices.DeleteFunc(drawn("reseeded"), func(row string) bool { return !slices.Contains(up, row) })), 10, 72)
		ones := strings.Count(strings.Join(repeats, ""), "1")
		within("draws among 1000 equal rows", ones, 53, 147)
		within("draws among 3000 equal rows", len(repeats)-ones, 218, 382)
	}
}

func TestPivotAddsAtMost500Columns(t *testing.T) {
	t.Parallel()
	pivot := func(values int, settings string) string {
		return fmt.Sprintf("  - t: {sql: FROM range(%d) t(i)}\n  - wide: {pivot: {column: i, %s}}\n", values, settings)
	}
	const one, two = "measures: {n: sum(i)}", "measures: {n: sum(i), m: count(*)}"
	numbers := make([]string, 501)
	for i := range numbers {
		numbers[i] = fmt.Sprint(i)
	}
	p := newProject(t, map[string]string{"pipes/p.yaml": "nodes:\n" + pivot(500, one)})
	line := strings.Join(numbers[:500], ",") + "\n"
	p.equal("500 columns", p.rows("p.wide"), line+line)
	for nodes, want := range map[string]string{
		pivot(501, one): `column "i" has more than 500 values`,
		pivot(251, two): `column "i" has more than 250 values`,
		pivot(1, one+", values: ["+strings.Join(numbers, ", ")+"]"): "the pivot would add 501 columns",
	} {
		p.write("pipes/p.yaml", "nodes:\n"+nodes)
		if _, stderr, status := p.call("show", "p.wide"); status == 0 || !strings.Contains(stderr, want) {
			t.Errorf("exit status %d, and no %q in:\n%s", status, want, stderr)
		}
	}
}

// Small inputs pass through one thread, where any order survives.
func TestOrderSurvivesSeveralThreads(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"penstock.yaml": "name: x\nvariables: {listed: {default: [1, 2, 3]}}\n"})
	db := p.duckdb()
	p.exec(db, "CREATE TABLE t AS SELECT i, i % 10 AS k, CASE WHEN i % 1000 = 0 THEN i END AS start FROM range(400000) t(i)")
	p.exec(db, copyTables(p, "parquet", "t")...)
	nodes := "  - sorted: {from: t, sort: i}\n  - tens: {sql: SELECT range AS k FROM range(10)}\n"
	kinds := map[string]string{
		"long_list":  `from: sorted, filter: "k IN (1, 2, 3, 4, 5, 6, 7)"`,
		"list_value": `from: sorted, compute: {columns: {x: "k IN {{ var.listed }}"}}`,
		"many_ors":   `from: t, filter: k = 1 OR k = 2 OR k = 3 OR k = 4 OR k = 5 OR k = 6 OR k = 7`,
		"short_list": `from: t, compute: {columns: {x: "k IN (1, 2, 3, 4)"}}`,
		"looked_up":  "from: sorted, lookup: {with: tens, match: k}",
		"filled":     "from: t, fill_nulls: {down: start}",
	}
	for name, kind := range kinds {
		nodes += fmt.Sprintf("  - %s: {%s}\n  - %[1]s_file: {export: out/%[1]s.csv}\n", name, kind)
	}
	p.runCleanly(nodes)
	for name := range kinds {
		p.equal("rows out of order in "+name, p.scalar(db, fmt.Sprintf("SELECT count(*) FROM (FROM '%s' QUALIFY lag(i) OVER () > i)", p.path("out/"+name+".csv"))), "0")
	}
	p.equal("wrongly filled rows", p.scalar(db, fmt.Sprintf("SELECT count(*) FROM '%s' WHERE start IS DISTINCT FROM i - i %% 1000", p.path("out/filled.csv"))), "0")
	p.equal("rows in the list", p.scalar(db, fmt.Sprintf("SELECT count_if(x) FROM '%s'", p.path("out/list_value.csv"))), "120000")
}

func TestRelyingOnAnOrderThatIsNotFixedWarns(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"data/t.csv": "k,n\n1,1\n", "pipes/p.yaml": `nodes:
  - first: {from: t, limit: 1}
  - total: {aggregate: {by: k}}
  - kept: {filter: k > 0}
  - any: {limit: 1}
  - sorted: {sort: k}
  - joined: {join: {with: t, match: k}}
  - top: {mapping: [{name: place, generate: sequence}, {name: id, generate: uuid}]}
`})
	_, notes, _ := p.call("check")
	p.equal("notes", notes, "warning: p.any: its rows depend on the order of its input, which is not fixed after node \"total\"; put a `sort` before it\nno problems in 7 nodes\n")
	p.run()
	first := p.rows("p.top")
	p.equal("a uuid between runs", p.rows("p.top"), first)
	if p.run(); p.rows("p.top") == first {
		t.Error("a second run gave the same uuid")
	}
}

// A Parquet file is screened apart from the run's statement, first by its order and then by its keys.
func TestJoinWithParquetTellsOfMultipliedRows(t *testing.T) {
	t.Parallel()
	for keys, multiplies := range map[string]bool{
		"1, 2, 3": false, "3, -1, 2, 1, NULL, NULL": false, "1, 2, 9, 9": false,
		"1, 2, 2": true, "2, NULL, 2": true, "2, 1, 34, 2": true, "'2', '02'": true, "2.0, 3.5, 2.0": true,
	} {
		p := newProject(t, map[string]string{"data/t.csv": "k\n1\n2\n", "pipes/p.yaml": "nodes: [{n: {from: t, join: {with: u, match: k}}}]"})
		p.duckdb(fmt.Sprintf("COPY (SELECT unnest([%s]) AS k) TO '%s'", keys, p.path("data/u.parquet")))
		for _, run := range []string{"first", "second"} {
			p.equal(run+" run warns for "+keys, strings.Contains(fmt.Sprint(p.report("run").Log), "turns 1 of its input's rows into 2"), multiplies)
		}
	}
}

func TestLookupRefusesAKeyThatMatchesLoosely(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"pipes/p.yaml": `nodes:
  - codes: {sql: "SELECT unnest(['a', 'A']) AS k, 1 AS v"}
  - loose_codes: {sql: "SELECT k COLLATE NOCASE AS k, v FROM codes"}
  - rows: {sql: "SELECT 'a' COLLATE NOCASE AS k"}
  - both: {lookup: {with: loose_codes, match: k}}
  - one: {from: rows, lookup: {with: codes, match: k}}
  - mapped: {from: rows, mapping: [{name: k, lookup: {with: codes, match: k, field: v}}]}
`})
	p.equal("with one collation", p.rows("p.both"), "k,v\na,1\n")
	_, problems, _ := p.call("check")
	p.equal("refusals in "+problems, strings.Count(problems, "has a collation that"), 2)
}
