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
