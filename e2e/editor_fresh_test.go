package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"penstock/internal/job"
	"penstock/internal/preview"
	"penstock/internal/sample"
)

func TestAPreviewFollowsEveryChangeAroundIt(t *testing.T) {
	t.Parallel()
	const settings = "name: test\nvariables: {v: {type: int, default: 1}}\nenvironments: {dev: {}, prod: {variables: {v: 2}}}\n"
	e := newEditor(t, map[string]string{"penstock.yaml": settings, "pipes/p.yaml": `params: [{name: x, default: a}]
nodes:
  - all_rows: {sql: 'SELECT k, {{ var.v }} AS v, {{ x }} AS x, hour(to_timestamp(0)) AS h FROM t'}
  - n: {sql: 'SELECT sum(k) AS k, v, x, h FROM all_rows GROUP BY ALL'}
`})
	subject, moment := preview.Subject{Pipe: "p"}, time.Now().Add(-time.Hour)
	rewrite := func(content string) func() {
		return func() {
			e.write("data/t.csv", content)
			e.must(os.Chtimes(e.path("data/t.csv"), moment, moment))
		}
	}
	link := func(target, content string) func() {
		return func() {
			e.write(target, content)
			e.must(os.RemoveAll(e.path("latest.csv")))
			e.must(os.Symlink(target, e.path("latest.csv")))
			e.write("sources/t.yaml", "file: latest.csv")
			e.must(os.RemoveAll(e.path("data")))
		}
	}
	keys := map[string]bool{}
	for _, c := range []struct {
		name   string
		change func()
		want   string
	}{
		{"the start", rewrite("k\n1\n2\n"), "3|1|a|0"},
		{"a source of the same size and time", rewrite("k\n3\n4\n"), "7|1|a|0"},
		{"a variable", func() { e.write("penstock.yaml", strings.Replace(settings, "default: 1", "default: 5", 1)) }, "7|5|a|0"},
		{"the environment", func() { subject.Environment = "prod" }, "7|2|a|0"},
		{"a param", func() { subject.Params = map[string][]string{"x": {"b"}} }, "7|2|b|0"},
		{"the time zone", func() { e.write("penstock.yaml", settings+"timezone: Asia/Tokyo\n") }, "7|2|b|9"},
		{"a sample", func() { e.write("sources/t.yaml", "sample: {first: 1}") }, "3|2|b|9"},
		{"a source's type", func() { e.write("sources/t.yaml", "columns: {k: DOUBLE}") }, "7.0|2|b|9"},
		{"a link", link("in/1.csv", "k\n10\n"), "10|2|b|9"},
		{"a link to another file", link("in/2.csv", "k\n20\n"), "20|2|b|9"},
		{"a pattern", func() { e.write("sources/t.yaml", "file: in/*.csv") }, "30|2|b|9"},
		{"a new file in the pattern", func() { e.write("in/3.csv", "k\n30\n") }, "60|2|b|9"},
	} {
		c.change()
		e.equal(c.name, e.shown(subject, "n"), c.want+"\n")
		e.equal(c.name+", from the cache", e.kept(subject, "n"), c.want+"\n")
		key := e.look(subject, "n").Key
		e.equal(c.name+" gives a new key, which the check knows", !keys[key] && key == e.check(subject).Boxes["n"].Key, true)
		keys[key] = true
	}
}

func TestAConfinedEngineIsNoBarToNewFiles(t *testing.T) {
	t.Parallel()
	e := newEditor(t, nil)
	e.kept(querying("SELECT 1"), "n")
	for file, table := range map[string]string{"data/new.csv": "new", "loose/[1] it's.csv": "'loose/[1] it''s.csv'"} {
		e.write(file, "a\n"+file+"\n")
		e.equal(table, e.kept(querying("FROM "+table), "n"), file+"\n")
	}
}

func TestTheStateMayBeDeletedWhileServing(t *testing.T) {
	t.Parallel()
	for _, folder := range []string{".penstock", ".penstock/cache", ".penstock/cache/results"} {
		t.Run(folder, func(t *testing.T) {
			t.Parallel()
			s := serve(t, "/t.csv")
			s.send("n\n1\n")
			e, subject := s.edited(), preview.Subject{Pipe: "p"}
			e.equal("the run", e.runJob(job.Order{}).Error, "")
			e.equal("before", e.kept(subject, "n"), "1\n")
			s.send("n\n2\n")
			e.must(os.Rename(e.path(folder), e.path(".gone"))) // at one stroke, as the cache may be at work
			e.equal("after", e.kept(subject, "n"), "2\n")
			e.equal("the next run", e.runJob(job.Order{}).Error, "")
			e.equal("the export", e.read("out/p.csv"), "n\n2\n")
			e.equal("valid", e.check(subject).Boxes["file"].Valid, true)
			e.equal("the editor's history is the command line's", ask[[]any](e, "GET /api/runs", nil)[0].(map[string]any)["id"], fmt.Sprint(e.report("history", "last").ID))
		})
	}
}

func TestPreviewsHoldExactValuesFreshAndCached(t *testing.T) {
	t.Parallel()
	e := newEditor(t, map[string]string{
		"data/c.csv": "c1,c0,rowid,search,huge,fine,zip,day,at,zoned,clock,yes,text\n" +
			"9007199254740993,1.5,7,x,12345678901234567890,0.12345678901234567891,00731,2024-02-29,2024-01-02 03:04:05.678901,2026-01-01T12:00:00+02:00,23:59:58,true,\"\"\n,,3,y,,,,,,,,,\n",
		"data/j.ndjson": `{"n": 9007199254740993, "s": {"a b": [1, null], "it's": {"x": 0.1}}, "any": 1, "none": null, "empty": []}` + "\n" + `{"any": {"a": "b"}}`,
	})
	for _, table := range []string{"c", "j", "test_all_types()"} {
		first := e.look(querying("FROM "+table), "n")
		e.equal("digits of "+table, strings.HasPrefix(linesOf(first.Rows), "9007199254740993|"), len(table) == 1)
		e.equal("the stored node over "+table, e.kept(querying("FROM "+table), "n"), linesOf(first.Rows))
		again := e.look(querying("FROM "+table+" WHERE true"), "n")
		e.equal("rows of the copy of "+table, linesOf(again.Rows), linesOf(first.Rows))
		e.equal("types of the copy of "+table, typesOf(again), typesOf(first))
	}
}

func TestSearchAndSortCoverTheWholeResult(t *testing.T) {
	t.Parallel()
	e := newEditor(t, nil)
	subject := querying(`SELECT i AS c1, -i AS c0, i % 2 AS rowid, if(i = 500, 'It''s 100%', '') COLLATE NOCASE AS search FROM range(1000) t(i)`)
	by := func(column string, descending bool) sample.Sample {
		return sample.Sample{Sort: []sample.Order{{Column: column, Descending: descending}}}
	}
	for _, c := range []struct {
		look  preview.Look
		first string
		rows  int
		more  bool
	}{
		{preview.Look{}, "0|0|0|", 100, true},
		{preview.Look{Sample: by("c0", false)}, "999|-999|1|", 100, true},
		{preview.Look{Sample: by("c1", true), Search: "-99"}, "999|-999|1|", 11, false},
		{preview.Look{Sample: by(`c0" DESC --`, false)}, "", 0, false},
		{preview.Look{Search: "iT'S 100%"}, "500|-500|0|It's 100%", 1, false},
		{preview.Look{Search: "_"}, "", 0, false},
	} {
		c.look.Subject, c.look.Box = subject, "n"
		rows := ask[preview.Rows](e, "POST /api/previews/main", c.look)
		first, _, _ := strings.Cut(linesOf(rows.Rows), "\n")
		e.equal(fmt.Sprint(c.look.Search, c.look.Sample), fmt.Sprint(first, len(rows.Rows), rows.More, rows.Problems), fmt.Sprint(c.first, c.rows, c.more, []int{}))
	}
	e.equal("more than exactly 100 rows", e.look(querying("FROM range(100); -- note"), "n").More, false)
	e.equal("a long cell", e.shown(querying("SELECT repeat('é', 20000)"), "n"), strings.Repeat("é", preview.Clip+1)+"\n")
}
