package e2e

import (
	"database/sql"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestACachedAnswerIsNeverStale(t *testing.T) {
	t.Parallel()
	p := newPublisher(t, map[string]string{"data/one.csv": "n\n1\n", "in/a/1.csv": "n\n1\n", "in/a/0.csv": "n\n5\n",
		"sources/all.yaml": "file: in/**/*.csv\nsample: {first: 1}\n", "sources/newest.yaml": "file: in/*/*.csv\nfiles: latest\n",
		"pipes/file.yaml":    publishedAs("file", "", "SELECT sum(n) AS n FROM one"),
		"pipes/pattern.yaml": publishedAs("pattern", "", "SELECT sum(n) AS n FROM \"all\""),
		"pipes/latest.yaml":  publishedAs("latest", "", "FROM newest")})
	p.serves("file.csv", "n\n1\n", "miss")
	p.serves("FILE.csv", "n\n1\n", "hit")
	before, err := os.Stat(p.path("data/one.csv"))
	p.must(err)
	p.write("data/one.csv", "n\n2\n")
	p.must(os.Chtimes(p.path("data/one.csv"), time.Time{}, before.ModTime()))
	p.serves("file.csv", "n\n2\n", "miss")

	p.serves("pattern.csv", "n\n6\n", "miss")
	p.serves("pattern.csv", "n\n6\n", "hit")
	p.write("in/a/2.csv", "n\n10\n")
	p.serves("pattern.csv", "n\n16\n", "miss")
	p.write("in/b/c/3.csv", "n\n100\n")
	p.serves("pattern.csv", "n\n116\n", "miss")
	p.must(os.Remove(p.path("in/a/1.csv")))
	p.serves("pattern.csv", "n\n115\n", "miss")

	p.serves("latest.csv", "n\n10\n", "miss")
	p.write("in/a/0.csv", "n\n7\n")
	p.serves("latest.csv", "n\n7\n", "miss")

	p.write("data/one.csv", "n,m\n1,2\n1,2\n1,2,3\n")
	p.refuses("file.csv", 503, "data/one.csv:4")
	p.must(os.Remove(p.path("data/one.csv")))
	p.refuses("file.csv", 503, "one.csv")
	p.write("data/one.csv", "n\n3\n")
	p.equal("the mended file", p.text("file.csv"), "n\n3\n")

	p.must(os.RemoveAll(p.path(".penstock/cache")))
	p.equal("without the cache folder", p.text("file.ndjson"), "{\"n\":3}\n")
	p.equal("a file without the cache folder", p.text("pattern.csv"), "n\n117\n")
}

// Each new file replaces the engine that the plans run on, and each save the plans.
func TestEndpointsStayRightWhileFilesAndPipesChange(t *testing.T) {
	t.Parallel()
	pipe := publishedAs("p", "{name: n, type: int}", "SELECT count(*) + {{ n }} AS n FROM parts")
	p := newPublisher(t, map[string]string{"in/0.csv": "n\n1\n", "sources/parts.yaml": "file: in/*.csv\n", "pipes/p.yaml": pipe})
	const files = 5
	var begun, written atomic.Int64
	var readers sync.WaitGroup
	for reader := range int64(4) {
		readers.Go(func() {
			for n, least := reader, int64(0); least < files; n = (n + 1) % 30 {
				least = written.Load()
				got, count := p.get(fmt.Sprint("p.ndjson?n=", n)), int64(0)
				if _, err := fmt.Sscanf(got.body, `{"n":%d}`, &count); err != nil || count-n-1 < least || count-n-1 > begun.Load() {
					t.Errorf("n=%d after %d more files: %d %s", n, least, got.status, got.body)
					return
				}
			}
		})
	}
	replace := func(name, text string) {
		p.write("next", text)
		p.must(os.Rename(p.path("next"), p.path(name)))
	}
	for i := range files {
		p.text("p.csv?n=0")
		replace("pipes/p.yaml", pipe+[]string{"", "oops: 1\n"}[i%2])
		begun.Add(1)
		replace(fmt.Sprintf("in/%d.csv", i+1), "n\n1\n")
		written.Add(1)
	}
	readers.Wait()
}

func TestVolatileEndpointsBypassTheCache(t *testing.T) {
	t.Parallel()
	p := newPublisher(t, map[string]string{
		"pipes/draw.yaml":  "nodes:\n  - a: {sql: 'SELECT uuid() AS u'}\n  - b: {sql: 'SELECT x.u, x.u = y.u AS same FROM a x, a y'}\npublish: draw\n",
		"pipes/clock.yaml": publishedAs("clock", "", "SELECT now() AS t"),
		"pipes/coin.yaml":  "nodes:\n  - a:\n      sql: SELECT random() < 0.5 AS heads\n      tests: [{fail_when: heads}]\npublish: coin\n",
		"pipes/wide.yaml": "nodes:\n  - a:\n      sql: SELECT 1 AS k, 'x' AS c, (random() < 0.5)::INT AS heads\n  - b:\n      pivot: {by: [k], column: c, measures: {n: sum(heads)}}\n" +
			"  - c:\n      sql: SELECT x = 1 OR random() < 0.3 AS heads FROM b\n      tests: [{fail_when: heads}]\npublish: wide\n"})
	p.call("run") // whose draws are stored
	for _, address := range []string{"draw.csv", "clock.ndjson"} {
		first, second := p.get(address), p.get(address)
		p.equal("the cache at "+address, second.header.Get("Penstock-Cache"), "bypass")
		p.equal("two answers are the same at "+address, first.body == second.body || strings.Contains(first.body, "false"), false)
	}
	// The rows that are served are the very ones that were tested.
	for _, address := range []string{"coin.csv", "wide.csv"} {
		for seen := map[int]int{}; seen[200] < 8 || seen[503] == 0; {
			got := p.get(address)
			if seen[got.status]++; got.status != 503 {
				p.equal(address, got.body, "heads\nfalse\n")
			}
		}
	}
}

func TestErrorTestsGuardAnEndpoint(t *testing.T) {
	t.Parallel()
	p := newPublisher(t, map[string]string{"data/sales.csv": salesCSV,
		"pipes/clean.yaml": "nodes:\n  - a:\n      sql: FROM sales\n      tests: [{unique: id}, {not_null: region, severity: warning}]\n  - file: {export: {file: out/x.csv}}\nshare: clean\n",
		"pipes/inner.yaml": "params: [{name: r}]\nnodes:\n  - a:\n      sql: FROM clean WHERE region = {{ r }}\n      tests: [{name: cheap, fail_when: amount > 25}]\nshare: priced\n",
		"pipes/p.yaml":     publishedAs("p", "{name: place}", "SELECT id FROM priced(r := {{ place }})")})
	p.serves("p.csv?place=South", "id\n2\n", "miss")
	if got := p.refuses("p.json?place=North", 503, "inner.a", "test cheap fails for 1 row"); strings.Contains(got.body, "South") {
		t.Errorf("another caller's value shows: %s", got.body)
	}
	p.write("data/sales.csv", salesCSV+"1,West,1,2025-01-01\n")
	for _, address := range []string{"p.csv?place=South", "p.parquet?place=West"} {
		p.refuses(address, 503, "clean.a", "unique_id")
	}
	p.write("data/sales.csv", salesCSV)
	p.serves("p.csv?place=South", "id\n2\n", "miss")
	p.equal("queries with no plan", p.figure("unprepared_queries_total"), 0)
	if _, err := os.Stat(p.path("out")); err == nil {
		t.Error("an endpoint ran an export")
	}
}

func TestAnEndpointSeesEachAcknowledgedEvent(t *testing.T) {
	t.Parallel()
	p := newPublisher(t, map[string]string{"tables/logs.yaml": "columns: {who: INTEGER}\n",
		"pipes/seen.yaml":   publishedAs("seen", "{name: who, type: int}", "SELECT count(*) AS n FROM logs WHERE who = {{ who }}"),
		"pipes/fill.yaml":   "nodes:\n  - a:\n      sql: SELECT 1 AS n\n      tests: [{fail_when: n = 1}]\nto: filled\n",
		"pipes/reader.yaml": publishedAs("reader", "", "FROM filled")})
	var writers sync.WaitGroup
	for who := range 4 {
		writers.Go(func() {
			for n := 1; n <= 10; n++ {
				posted := exchange(p.asking(t.Context(), http.MethodPost, "/v1/events/logs", fmt.Sprintf(`{"who": %d}`, who), "Content-Type", "application/x-ndjson"))
				if got := p.get(fmt.Sprint("seen.csv?who=", who)); got.body != fmt.Sprintf("n\n%d\n", n) {
					t.Errorf("after post %d (%s): %s", n, posted.body, got.body)
				}
			}
		})
	}
	writers.Wait()
	p.text("seen.csv?who=0")
	p.serves("seen.csv?who=0", "n\n10\n", "hit")
	p.equal("queries with no plan", p.figure("unprepared_queries_total"), 0)

	p.refuses("reader.json", 503, `table "filled" has not been filled by pipe "fill"`)
	p.write("pipes/fill.yaml", "nodes:\n  - a: {sql: SELECT 2 AS n}\nto: filled\n")
	p.run("fill")
	p.equal("once it is filled", p.text("reader.csv"), "n\n2\n")
}

func TestAnEndpointReadsTheLastCopyOfAURL(t *testing.T) {
	t.Parallel()
	remote := serve(t, "/rows.csv")
	remote.answer(http.NotFound)
	remote.write("pipes/e.yaml", publishedAs("e", "", "FROM remote"))
	p := remote.publishing("")
	p.refuses("e.csv", 503, "download failed")
	remote.send("n\n1\n")
	p.equal("the first copy", p.text("e.csv"), "n\n1\n")
	remote.send("n\n2\n")
	p.equal("before a run", p.text("e.csv"), "n\n1\n")
	p.run("p")
	p.equal("after a run", p.text("e.csv"), "n\n2\n")
}

func TestRequestsLeaveNothingInTheCacheFolder(t *testing.T) {
	t.Parallel()
	const tested = "params: [{name: n, type: int}]\nnodes:\n  - a:\n      sql: FROM sales WHERE id <= {{ n }} LIMIT 100\n      tests: [{unique: id}]\n"
	p := newPublisher(t, map[string]string{"data/sales.csv": salesCSV, "pipes/quick.yaml": tested + "publish: quick\n",
		"pipes/wide.yaml": tested + "  - b: {pivot: {by: [day], column: region, measures: {total: sum(amount)}}}\npublish: wide\n"})
	held := func(first int) (found []string) {
		for n := first; n < first+4; n++ {
			p.text(fmt.Sprint("quick.csv?n=", n))
			p.text(fmt.Sprint("wide.json?n=", n))
		}
		p.must(filepath.WalkDir(p.path(".penstock/cache"), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && !strings.HasPrefix(entry.Name(), "facts") {
				found = append(found, path)
			}
			return nil
		}))
		facts, err := sql.Open("sqlite", p.path(".penstock/cache/facts-1.db"))
		p.must(err)
		defer func() { p.must(facts.Close()) }()
		var count string
		p.must(facts.QueryRowContext(t.Context(), "SELECT count(*) FROM facts").Scan(&count))
		return append(found, count)
	}
	p.equal("files and facts", fmt.Sprint(held(1)), fmt.Sprint(held(10)))
}
