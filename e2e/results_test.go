package e2e

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"penstock/internal/preview"
	"penstock/internal/sample"
)

// boxOf is a box of the saved pipe p.
func boxOf(id string) preview.Target {
	return preview.Target{Subject: preview.Subject{Pipe: "p"}, Box: id}
}

func lookOf(id string, chosen sample.Sample) preview.Look {
	return preview.Look{Target: boxOf(id), Sample: chosen}
}

// page is one that must come with no complaint.
func (e editor) page(look preview.Look, offset int64) preview.Rows {
	e.Helper()
	rows := ask[preview.Rows](e, "POST /api/previews/main", preview.Paging{Look: look, Offset: offset})
	if len(rows.Problems) > 0 || rows.Unfit != nil {
		e.Fatalf("no page of %s: %s %v", look.Box, messages(rows.Problems), rows.Unfit)
	}
	return rows
}

// standing tells what a target's rows are, which run gave them, and the rows.
func (e editor) standing(target preview.Target) string {
	e.Helper()
	rows := e.page(preview.Look{Target: target}, 0)
	if rows.Run != nil {
		rows.State += " " + strconv.FormatInt(rows.Run.ID, 10)
	}
	return rows.State + ": " + strings.Join(strings.Fields(linesOf(rows.Rows)), " ")
}

func (e editor) facts(subject preview.Subject, id string) string {
	e.Helper()
	f := e.check(subject).Boxes[id]
	words := []string{f.Run, f.Draft}
	for _, flag := range []struct {
		word string
		set  bool
	}{{"valid", f.Valid}, {"stale", f.Stale}, {"full", f.Full}} {
		if flag.set {
			words = append(words, flag.word)
		}
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

func stale(target preview.Target) preview.Target {
	target.Stale = true
	return target
}

func TestRowsAreValidOnlyIfARunGaveThem(t *testing.T) {
	t.Parallel()
	const pipe = `nodes:
  - typed: {from: t, cast: {columns: {k: INTEGER}, on_error: reject}}
  - n: {sql: 'SELECT sum(k) * {{ var.rate }} AS total FROM typed'}
  - file: {from: typed, export: {file: out/p.csv}}
`
	e := newEditor(t, map[string]string{"pipes/p.yaml": pipe, "data/t.csv": "k\n1\n2\nx\n",
		"penstock.yaml": "name: test\nvariables: {rate: {type: int, default: 1}}\nenvironments: {dev: {}, prod: {variables: {rate: 10}}}\n"})
	saved := boxOf("n").Subject
	e.equal("a source", e.standing(boxOf("source:t")), "source: 1 2 x")
	e.kept(saved, "n")
	e.equal("a stored preview", e.standing(boxOf("n"))+e.facts(saved, "n"), "preview: 3")
	e.run()
	e = e.edited() // a new server knows only what is on disk
	e.equal("after a run", e.standing(boxOf("n")), "valid 1: 3")
	e.equal("an export", e.standing(boxOf("file")), "valid 1: 1 2")
	e.equal("rejects", e.standing(boxOf("typed.rejects"))[:10], "valid 1: x")
	e.run()
	e.equal("a run that reused it", e.facts(saved, "n"), "1 valid")
	e.equal("a valid result is never called stale", e.standing(stale(boxOf("n"))), "valid 1: 3")

	prod := boxOf("n")
	prod.Environment = "prod"
	e.equal("another environment", e.standing(prod)+e.facts(prod.Subject, "n"), "preview: 30")

	draft := preview.Target{Subject: drafted(strings.Replace(pipe, "sum", "max", 1) + "  - more: {sql: FROM n}\n"), Box: "n"}
	e.equal("a draft", e.standing(draft), "preview: 2")
	e.equal("its facts", e.facts(draft.Subject, "typed")+", "+e.facts(draft.Subject, "n")+", "+e.facts(draft.Subject, "more"), "1 valid, edited stale, new")

	e.write("data/t.csv", "k\n5\nx\n")
	e.equal("a changed source", e.standing(boxOf("n")), "preview: 5")
	e.equal("its last good result", e.standing(stale(boxOf("n"))), "stale 1: 3")
	e.equal("the columns of that", ask[preview.Columns](e, "POST /api/columns", stale(boxOf("n"))).Columns[0].Name, "total")
	e.equal("a sample of that", len(e.page(preview.Look{Target: stale(boxOf("n")), Sample: sample.Sample{Filter: "n.total = 3"}}, 0).Rows), 1)
	e.equal("the rejects", e.standing(boxOf("typed.rejects"))[:10], "preview: x")
	e.run()
	e.run("--force")
	e.equal("a forced run", e.standing(boxOf("n")), "valid 4: 5")
}

func TestAComponentsOutputIsValidOnlyIfItsOwnNodeIs(t *testing.T) {
	t.Parallel()
	const template = "inputs: [rows]\nnodes:\n  - low: {sql: FROM rows WHERE k < 2}\n  - high: {sql: FROM rows WHERE k > %d}\noutputs: [low, high]\n"
	e := newEditor(t, map[string]string{"data/t.csv": "k\n1\n2\n3\n", "templates/split.yaml": fmt.Sprintf(template, 1),
		"pipes/p.yaml": "nodes:\n  - n: {from: t, use: {template: split}}\n"})
	saved := boxOf("n").Subject
	e.run()
	e.equal("after a run", e.standing(boxOf("n.high")), "valid 1: 2 3")
	e.write("templates/split.yaml", fmt.Sprintf(template, 2))
	e.equal("the unchanged output", e.standing(boxOf("n")), "valid 1: 1")
	e.equal("the changed one", e.standing(boxOf("n.high")), "preview: 3")
	e.equal("its facts", e.check(saved).Boxes["n.high"].Valid, false)
	e.run()
	e.equal("after the next", e.standing(boxOf("n.high"))+", "+e.facts(saved, "n.high"), "valid 2: 3, 2 valid")
}

func TestAFullRunTakesThePlaceOfASample(t *testing.T) {
	t.Parallel()
	e := newEditor(t, map[string]string{"raw/t.csv": "k\n1\n2\n3\n", "sources/t.yaml": "file: raw/t.csv\nsample: {first: 2}\n",
		"pipes/p.yaml": "nodes:\n  - n: {sql: SELECT sum(k) AS k FROM t, tests: [unique: k]}\n"})
	state := func() string {
		return fmt.Sprint(e.standing(boxOf("n")), ", ", e.facts(boxOf("n").Subject, "n"), ", ", len(e.page(lookOf("n", sample.Sample{}), 0).Sample))
	}
	e.equal("at first", state(), "preview: 3, , 1")
	ticket, _ := e.download(preview.Download{Look: lookOf("n", sample.Sample{}), Format: "csv"})
	e.equal("a download says so", strings.Contains(fmt.Sprint(ticket.Notes), "development sample"), true)
	e.run("--sample")
	e.equal("after a sampled run", state(), "valid 1: 3, 1 valid, 1")
	e.run()
	e.equal("after a full run", state(), "valid 2: 6, 2 valid full, 0")
	e.write("raw/t.csv", "k\n5\n5\n5\n")
	e.equal("after a change", state(), "preview: 10, stale, 1")
	e.equal("the newer of the two results", e.standing(stale(boxOf("n"))), "stale 2: 6")
}

func TestDetachingChangesOnlyTheDraft(t *testing.T) {
	t.Parallel()
	const saved = "nodes:\n  - first: {sql: FROM t}\n"
	e := newEditor(t, map[string]string{"data/t.csv": "k\n1\n2\n", "pipes/p.yaml": saved,
		"templates/big.yaml": "inputs: [rows]\nnodes:\n  - kept: {sql: FROM rows WHERE k > 1}\n"})
	draft := ask[preview.Draft](e, "POST /api/draft", map[string]any{"pipe": "p", "file": "pipes/p.yaml",
		"drafts": map[string]string{"pipes/p.yaml": saved + "  - n: {use: {template: big}}\n"}, "edits": []any{map[string]string{"op": "detach", "node": "n"}}})
	e.equal("the use is gone", strings.Contains(draft.Text, "template:"), false)
	e.equal("the rows", e.shown(drafted(draft.Text), "n"), "2\n")
	e.equal("the file", e.read("pipes/p.yaml"), saved)
}
