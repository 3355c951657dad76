package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"penstock/internal/preview"
	"penstock/internal/sample"
	"penstock/internal/server"
	"penstock/internal/stats"
)

func TestColumnsInheritDescriptionsAndKeepStatistics(t *testing.T) {
	t.Parallel()
	const pipe = "nodes:\n  - tidy: {from: base, use: {template: tidy}}\n  - n: {sql: 'SELECT id AS key, price, %s FROM tidy'}\n"
	e := newEditor(t, map[string]string{"data/t.csv": "k,amount\n1,5\n2,\n", "pipes/p.yaml": fmt.Sprintf(pipe, "id + 1 AS next"),
		"pipes/base.yaml":     "share: base\nnodes:\n  - renamed: {sql: 'SELECT k AS id, amount FROM t'}\n",
		"templates/tidy.yaml": "inputs: [rows]\nnodes:\n  - priced: {sql: 'SELECT id, amount * 2 AS price FROM rows'}\n  - kept: {filter: {where: id > 0}}\n"})
	columns := func() preview.Columns { return ask[preview.Columns](e, "POST /api/columns", boxOf("n")) }
	for _, d := range []server.Description{{Address: "source:t", Column: "K", Text: "The key"}, {Address: "template:tidy.priced", Column: "price", Text: "Doubled"}} {
		ask[struct{}](e, "PUT /api/descriptions", d)
	}
	e.run()
	var described []string
	for _, column := range columns().Columns {
		described = append(described, column.Name+"="+column.Description+"<"+column.InheritedFrom)
	}
	e.equal("descriptions", strings.Join(described, " "), "key=The key<t.k price=Doubled<p.tidy.priced.price next=<")
	e.equal("at first", fmt.Sprint(columns().Previous, columns().Statistics), "[] <nil>")

	computed := ask[stats.Statistics](e, "POST /api/statistics/stats", boxOf("n"))
	var printed stats.Statistics
	e.must(json.Unmarshal([]byte(e.ok("stats", "p.n", "--json")), &printed))
	e.equal("the editor's statistics", fmt.Sprint(printed.At.Equal(computed.At), printed.Rows, printed.Columns[1].Nulls), "true 2 1")

	e.ok("run", "--force")
	e.equal("after a forced run", fmt.Sprint(len(columns().Previous)), "3")

	e.write("pipes/p.yaml", fmt.Sprintf(pipe, "random() AS r"))
	e.equal("after an edit", fmt.Sprint(columns().Previous[2].Name, " ", columns().Statistics), "next <nil>")
	e.run()
	e.ok("stats", "p.n")
	e.equal("the command line's", fmt.Sprint(columns().Previous[2].Name, " ", columns().Statistics.Rows), "next 2")
	e.run()
	e.equal("after another draw", fmt.Sprint(columns().Previous[2].Name, " ", columns().Statistics), "r <nil>")
}

func TestTheOutcomeTellsOfFailuresAndTests(t *testing.T) {
	t.Parallel()
	e := newEditor(t, map[string]string{"data/t.csv": "k\n1\n2\n",
		"templates/tidy.yaml": "inputs: [rows]\nnodes:\n  - first: {sql: FROM rows, tests: [unique: k]}\n  - second: {filter: k > 0}\n",
		"pipes/p.yaml": `nodes:
  - tidy: {from: t, use: {template: tidy}}
  - n:
      sql: |
        FROM tidy;
        -- @test small: warning
        FROM {{ output }} WHERE k > 1;
`})
	outcome := func(box string) preview.Outcome { return ask[preview.Outcome](e, "POST /api/outcome", boxOf(box)) }
	log := func(box string) preview.Log { return ask[preview.Log](e, "POST /api/log", boxOf(box)) }
	failing := func(box, test string) string {
		target := boxOf(box)
		target.Failing = test
		e.equal("sorted", len(e.page(preview.Look{Target: target, Sample: sample.Sample{Sort: []sample.Order{{Column: "k"}}}}, 0).IDs) > 0, true)
		return e.standing(target)
	}
	e.equal("before a run", fmt.Sprint(outcome("n").Ending, outcome("n").Tests[0].Failures, log("n").Log), "<nil> <nil> <nil>")
	e.equal("what would fail", failing("n", "small"), "preview: 2")
	e.run()
	n := outcome("n")
	e.equal("a warning", fmt.Sprintln(n.Ending.Node.Status, *n.Ending.Current, n.Tests[0].Severity, *n.Tests[0].Failures, n.Tests[0].FailingSince.Run), "finished true warning 1 1\n")
	e.equal("its rows", failing("n", n.Tests[0].ID), "valid 1: 2")
	e.equal("the log", fmt.Sprint(*log("n").Current, log("n").Log.Warnings, len(log("n").Log.Statements) > 0), "true 1 true")

	e.write("data/t.csv", "k\n7\n7\n")
	e.equal("after a change", fmt.Sprint(*outcome("n").Ending.Current, outcome("n").Tests[0].Failures, *log("n").Current), "false <nil> false")
	e.call("run")
	for _, box := range []string{"tidy", "n"} {
		ending := outcome(box).Ending
		e.equal(box+" is blocked", fmt.Sprintln(ending.Node.Status, *ending.Current, ending.Cause.Name, ending.Problems[0].Box), "skipped true p.tidy.first tidy\n")
	}
	inner := outcome("tidy").Tests[0]
	e.equal("a test inside", fmt.Sprintln(inner.ID, *inner.Failures > 0, len(inner.Runs), inner.FailingSince.Run), "first: unique_k true 2 2\n")
	e.equal("its rows", failing("tidy", inner.ID), "preview: 7|2")
	e.equal("in the component's log", strings.Contains(fmt.Sprint(log("tidy").Log.Timeline), "first: test unique_k fails"), true)
	e.equal("from another output", failing("tidy.rejects", inner.ID), "preview: 7|2")

	e.write("data/t.csv", "k\n1\n")
	e.run()
	e.equal("after a good run", fmt.Sprint(len(outcome("n").Ending.Problems), outcome("tidy").Tests[0].FailingSince), "0 <nil>")
}

func TestARunLogsTheSQLOfTheRowsThatItTakesFromAPreview(t *testing.T) {
	t.Parallel()
	e := newEditor(t, map[string]string{"data/t.csv": "k\n1\n9\n", "penstock.yaml": "name: test\nvariables: {floor: {type: int, default: 5}}\n",
		"pipes/p.yaml": "nodes:\n  - first: {sql: FROM t}\n  - n: {filter: 'k > {{ var.floor }}'}\n"})
	e.page(lookOf("n", sample.Sample{Sort: []sample.Order{{Column: "k"}}}), 0)
	for _, want := range []string{"false ", "true 1"} {
		e.run()
		log := ask[preview.Log](e, "POST /api/log", boxOf("n")).Log
		e.equal("reused, and from which run", fmt.Sprint(log.Node.Reused, " ", log.ComputedIn), want)
		if len(log.Statements) != 1 || !strings.Contains(log.Statements[0].SQL, "k > (CAST('5'") || log.Statements[0].Values["var.floor"] != "5" {
			t.Errorf("the statements: %+v", log.Statements)
		}
	}
}

func TestASecretIsInNoAnswerAboutAResult(t *testing.T) {
	t.Parallel()
	e := newEditor(t, map[string]string{"penstock.yaml": "name: test\nvariables: {api_token: {default: zebra-1}}\n",
		"pipes/called.yaml": "share: called\nparams: [{name: key, default: none}]\nnodes:\n  - c: {sql: 'SELECT length({{ key }}) AS k', tests: [unique: k]}\n",
		"pipes/p.yaml": `nodes:
  - n:
      sql: |
        FROM called(key := {{ var.api_token }}) UNION ALL FROM called(key := {{ var.api_token ~ '!' }});
        -- @test other: warning
        FROM {{ output }} WHERE k::VARCHAR <> {{ var.api_token }};
  - broken: {sql: 'SELECT CAST({{ var.api_token }} || k AS INTEGER) AS k FROM n'}
  - unbound: {sql: 'FROM range(CAST({{ var.api_token }} AS INTEGER))'}
`})
	free := func(what, text string) {
		if strings.Contains(text, "zebra") {
			t.Errorf("%s: %s", what, text)
		}
	}
	e.call("run")
	free("status", e.ok("status"))
	subject := boxOf("n").Subject
	for _, call := range []string{"POST /api/draft", "POST /api/check"} {
		free(call, e.send(call, subject).body)
	}
	e.equal("calls with two secrets", e.shown(subject, "n"), "7\n8\n")
	boxes := e.check(subject).Boxes
	e.equal("boxes", len(boxes), 5)
	for id, facts := range boxes {
		if strings.HasPrefix(id, "pipe:") {
			e.equal("the run of a call", ask[preview.Log](e, "POST /api/log", boxOf(id)).Log.Node.Name, facts.Step)
		}
		for _, call := range []string{"previews/main", "columns", "outcome", "log", "sql", "statistics/stats"} {
			free(call, e.send("POST /api/"+call, boxOf(id)).body)
		}
	}
	look := lookOf("n", sample.Sample{Filter: "CAST({{ var.api_token }} || k AS INTEGER) > 0"})
	for call, body := range map[string]any{"previews/main": look, "counts/count": look, "sql": look, "downloads": preview.Download{Look: look, Format: "csv"}} {
		free(call, e.send("POST /api/"+call, body).body)
	}
}
