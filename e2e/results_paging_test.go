package e2e

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"penstock/internal/preview"
	"penstock/internal/sample"
)

// scroll reads all pages as the grid does: the second, which stores the rows, and then each in turn.
func (e editor) scroll(look preview.Look) (lines []string, ids []int64, edition string) {
	e.Helper()
	edition = e.page(look, preview.Limit).Edition
	for more := true; more; {
		page := e.page(look, int64(len(lines)))
		if page.Edition != edition { // the step cache stored the same rows meanwhile
			return e.scroll(look)
		}
		lines, ids, more = slices.AppendSeq(lines, strings.Lines(linesOf(page.Rows))), append(ids, page.IDs...), page.More
	}
	return lines, ids, edition
}

func distinct(lines []string) int { return len(slices.Compact(slices.Sorted(slices.Values(lines)))) }

const shuffling = `nodes:
  - grouped: {sql: 'SELECT k, min(g) AS g, count(*) AS rowid FROM t GROUP BY k'}
  - joined: {sql: 'SELECT k, q.g FROM grouped JOIN q USING (k)'}
  - drawn: {sql: 'SELECT k, g, random() AS r FROM joined'}
  - below: {sql: 'FROM drawn ORDER BY r'}
  - picked: {sql: 'SELECT DISTINCT ON (k) k, g FROM t'}
  - wide: {from: drawn, compute: {columns: {h: k % 2}}}
  - pivoted: {pivot: {by: [k, g], column: h, measures: {r: sum(r)}}}
  - file: {from: joined, export: {file: out/joined.csv}}
  - total: {sql: 'SELECT count(*) AS n, sum(k) AS k FROM picked JOIN pivoted USING (k)'}
  - summary: {export: {file: out/total.csv}}
`

func shuffled(t *testing.T) project {
	p := newProject(t, map[string]string{"pipes/p.yaml": shuffling, "data/t.csv": ""})
	const rows = "COPY (SELECT i * 7 %% 230 AS k, i %% 230 %% 3 AS g FROM range(230) t(i)) TO '%s'"
	p.duckdb(fmt.Sprintf(rows, p.path("data/t.csv")), fmt.Sprintf(rows, p.path("data/q.parquet")))
	return p
}

func TestPagesNeverRepeatOrSkipARow(t *testing.T) {
	t.Parallel()
	e, ties := shuffled(t).edited(), sample.Sample{Filter: "g < 2", Sort: []sample.Order{{Column: "g", Descending: true}}}
	for _, box := range []string{"pivoted", "below", "picked", "file", "grouped", "source:t", "source:q"} {
		all, _, edition := e.scroll(lookOf(box, sample.Sample{}))
		e.equal(box, fmt.Sprint(len(all), distinct(all)), "230 230")
		some, ids, then := e.scroll(lookOf(box, ties))
		e.equal(box+" with ties", fmt.Sprint(len(some), distinct(some), then), fmt.Sprint(154, 154, edition))
		for i, id := range ids {
			e.equal("the row of an id", some[i], all[id])
		}
	}
	e.equal("a page far past the end", len(e.page(lookOf("drawn", ties), math.MaxInt64-7).Rows), 0)

	if _, err := os.Stat(e.path("out")); err == nil {
		t.Error("looking wrote a destination")
	}
	clean := shuffled(t)
	e.run()
	clean.run()
	sorted := func(p project) string {
		return fmt.Sprint(slices.Sorted(strings.Lines(p.read("out/joined.csv") + p.read("out/total.csv"))))
	}
	e.equal("a run after all that", sorted(e.project), sorted(clean))
	below, _, _ := e.scroll(lookOf("below", sample.Sample{}))
	e.equal("the run's own draw", "k,g,r\n"+strings.ReplaceAll(strings.Join(below, ""), "|", ","), e.rows("p.below"))
}

func TestTheEditionChangesWithTheStoredFile(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"pipes/p.yaml": "nodes:\n  - n: {sql: 'SELECT i FROM range(150) t(i) GROUP BY i'}\n"})
	e, seen := p.edited(), map[string]bool{}
	each := func(change func(file string) error) func() {
		return func() {
			files, _ := filepath.Glob(e.path(".penstock/cache/results/*"))
			for _, file := range files {
				e.must(change(file))
			}
		}
	}
	restarted := func() { e.must(os.RemoveAll(e.path(".penstock"))); e.run() }
	damaged := each(func(file string) error { _ = os.Remove(file); return os.WriteFile(file, []byte("damaged"), 0o666) })
	for i, change := range []func(){func() {}, func() { e.run("--force") }, func() { e.run("--force"); e.run("--force") }, each(os.Remove), damaged, restarted, restarted} {
		change()
		page := e.page(lookOf("n", sample.Sample{}), 100)
		if len(page.Rows) != 50 || page.Edition == "" || seen[page.Edition] {
			t.Errorf("change %d: %d rows of edition %q", i, len(page.Rows), page.Edition)
		}
		seen[page.Edition] = true
	}
}

func TestANodeTooLargeForTheStepCacheCanBePaged(t *testing.T) {
	t.Parallel()
	e := newEditor(t, map[string]string{"pipes/p.yaml": "nodes:\n  - n: {sql: 'SELECT i FROM range(1100000) t(i)'}\n"})
	e.shown(boxOf("n").Subject, "n")
	e.await("the cache to give up", func() bool { return e.check(boxOf("n").Subject).Boxes["n"].TooLarge })
	few := ask[preview.Rows](e, "POST /api/previews/main", preview.Paging{Look: lookOf("n", sample.Sample{}), Offset: 5, Whole: 2})
	e.equal("a few whole rows", linesOf(few.Rows), "5\n6\n")
	last := e.page(lookOf("n", sample.Sample{}), 1_099_999)
	e.equal("the last page", fmt.Sprint(linesOf(last.Rows), last.IDs, last.More, *last.All), "1099999\n[1099999] false 1100000")
}
