package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"penstock/internal/job"
	"penstock/internal/preview"
)

func TestEditingTheLastNodeComputesOnlyThatNode(t *testing.T) {
	t.Parallel()
	e := newEditor(t, map[string]string{"data/t.csv": "k\n1\n2\n"})
	ending := func(last string) preview.Subject {
		return drafted("nodes:\n  - total: {sql: SELECT max(k) AS k FROM t}\n  - n: {sql: SELECT " + last + " FROM total}\n")
	}
	e.equal("rows", e.kept(ending("k + 1"), "n"), "3\n")
	boxes := e.check(ending("k + 2")).Boxes
	e.equal("stored", fmt.Sprint(boxes["source:t"].Stored, boxes["total"].Stored, boxes["n"].Stored), "true true false")

	// A number that no computation gives can only have come from the stored input.
	e.duckdb(fmt.Sprintf("ATTACH '%s' AS forged; CREATE TABLE forged.result AS SELECT 40::BIGINT AS k; DETACH forged", e.path("forged.db")))
	e.must(os.Rename(e.path("forged.db"), e.path(".penstock/cache/results/"+boxes["total"].Key)))
	e.equal("rows after the edit", e.edited().shown(ending("k + 2"), "n"), "42\n")
}

func TestOnlyATextSourceIsStoredBeyondAMillionRows(t *testing.T) {
	t.Parallel()
	// The wide source is known to be costly, and is counted first. The narrow one is found out by trying.
	e := newEditor(t, map[string]string{"data/narrow.csv": "k\n" + strings.Repeat("1\n", 1_000_001), "data/wide.csv": "k\n" + strings.Repeat("12345678901234567\n", 1_000_001)})
	for _, name := range []string{"narrow", "wide"} {
		subject := drafted("nodes:\n  - over: {sql: FROM " + name + "}\n  - n: {sql: SELECT count(*) FROM over}\n")
		e.equal(name, e.kept(subject, "n"), "1000001\n")
		boxes := e.check(subject).Boxes
		e.equal(name+" is stored", boxes["source:"+name].Stored, true)
		e.equal("the node over "+name+" is stored, and too large", fmt.Sprint(boxes["over"].Stored, boxes["over"].TooLarge), "false true")
	}
	million := querying("FROM range(1000000)")
	e.kept(million, "n")
	e.equal("rows of the largest that is stored", *e.check(million).Boxes["n"].Rows, int64(1_000_000))
}

func TestATinyCacheEvictsAndStaysRight(t *testing.T) {
	t.Parallel()
	e := newEditor(t, map[string]string{"penstock.yaml": "name: test\nsettings: {cache_size: 1kB}\n", "data/t.csv": "k\n10\n"})
	for i := range 6 {
		e.equal("rows", e.kept(querying(fmt.Sprintf("SELECT k + %d FROM t", i%3)), "n"), fmt.Sprintln(10+i%3))
	}
	if results := e.files(".penstock/cache/results"); len(results) > 3 {
		t.Errorf("%d results are left of 4", len(results))
	}
}

func TestAWarningOutlivesTheFirstPreview(t *testing.T) {
	t.Parallel()
	e := newEditor(t, map[string]string{"data/t.csv": "day\n03/04/2024\n05/06/2024\n", "data/u.csv": "k\n1\n"})
	subject := drafted("nodes:\n  - both: {from: t, union: {with: u}}\n  - n: {select: [day]}\n")
	first := fmt.Sprint(e.look(subject, "n").Notes)
	e.equal("the source's warning and the node's", strings.Contains(first, "date_format") && strings.Contains(first, "NULL in those rows"), true)
	e.kept(subject, "n")
	e.equal("notes from the cache", fmt.Sprint(e.look(subject, "n").Notes), first)
}

func TestALooksDrawHoldsUntilARunMakesItsOwn(t *testing.T) {
	t.Parallel()
	e, subject := newEditor(t, map[string]string{"pipes/p.yaml": `nodes:
  - drawn: {sql: 'SELECT i, (random() * 1e15)::BIGINT AS r, i % 3 AS g FROM range(20) t(i)'}
  - low: {filter: r < 5e14}
  - file: {export: {file: out/low.csv}}
  - picked: {from: drawn, dedupe: g}
  - wide: {from: drawn, pivot: {by: g, column: i, measures: {r: max(r)}}}
`}), preview.Subject{Pipe: "p"}
	agree := func(when string) (low string) {
		wide := e.kept(subject, "wide")
		drawn := e.kept(subject, "drawn")
		for _, box := range []string{"low", "picked"} {
			e.equal(when+": "+box+" and its rejects", sortedLines(e.kept(subject, box)+e.shown(subject, box+".rejects")), sortedLines(drawn))
		}
		first := strings.Split(sortedLines(wide), "|")[1]
		e.equal(when+": the pivot is of the same draw", strings.HasPrefix(drawn, "0|"+first+"|"), true)
		return e.shown(subject, "low")
	}
	key := e.look(subject, "low").Key
	looked := agree("before a run")
	for id, facts := range e.check(subject).Boxes {
		e.equal(id+" is valid", facts.Valid, false)
	}
	e.equal("the key, for all the draws", e.look(subject, "low").Key, key)
	e.equal("the command line finds a valid node", strings.Contains(e.ok("status", "--json"), `"valid"`), false)
	e.equal("files that looking wrote", len(e.files("out")), 0)

	for range 2 {
		e.equal("the run", e.runJob(job.Order{}).Error, "")
		exported := strings.ReplaceAll(strings.TrimPrefix(e.read("out/low.csv"), "i,r,g\n"), ",", "|")
		e.equal("the export is an older draw", exported == looked, false)
		looked = agree("after a run")
		e.equal("the preview", looked, exported)
		e.equal("valid", e.check(subject).Boxes["file"].Valid, true)
	}
}

func TestARunStillTestsWhatALookStored(t *testing.T) {
	t.Parallel()
	e, subject := newEditor(t, map[string]string{"pipes/p.yaml": `nodes:
  - n: {sql: 'SELECT unnest([1, 1]) AS k', tests: [unique: k]}
  - file: {export: {file: out/p.csv}}
`}), preview.Subject{Pipe: "p"}
	e.kept(subject, "n")
	e.equal("valid", e.check(subject).Boxes["n"].Valid, false)
	e.equal("the run", e.runJob(job.Order{}).Status, "failed")
	e.equal("failed", e.check(subject).Boxes["n"].Failed, true)
	e.equal("exports", len(e.files("out")), 0)
}

func TestASampleNeverReachesAFullRun(t *testing.T) {
	t.Parallel()
	e := newEditor(t, map[string]string{"data/t.csv": "k\n1\n2\n", "sources/t.yaml": "sample: {first: 1}",
		"pipes/p.yaml": "nodes:\n  - n: {sql: FROM t}\n  - file: {export: {file: out/p.csv}}\n"})
	e.equal("the preview", e.kept(preview.Subject{Pipe: "p"}, "n"), "1\n")
	e.equal("samples named", len(e.look(preview.Subject{Pipe: "p"}, "n").Sample), 1)
	e.run()
	e.equal("the export", e.read("out/p.csv"), "k\n1\n2\n")
}
