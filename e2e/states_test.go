package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"penstock/internal/chart"
	"penstock/internal/preview"
	"penstock/internal/sample"
	"penstock/internal/stats"
)

var withStates = map[string]string{
	"data/hits.csv": "day,who,ms\n1,a,10\n1,b,30\n2,a,20\n2,a,\n2,c,9007199254740993\n3,c,\n",
	"pipes/p.yaml": `publish: daily
output: daily
nodes:
  - daily:
      sql: |
        SELECT day, countState() AS n, sumState(ms) AS total, uniqState(who) AS people, quantileState(0.5)(ms) FILTER (ms < 99) AS mid
        FROM hits GROUP BY day ORDER BY day;
        -- @test all_counted
        SELECT 1 FROM {{ output }} HAVING countMerge(n) <> 6
  - sheet: {export: {file: out/daily.xlsx}}
  - columns: {from: daily, export: {file: out/daily.parquet}}
  - whole: {from: daily, aggregate: {measures: {n: countMerge(n), total: sumMerge(total), people: uniqMerge(people), low: quantileMerge(0)(mid)}}}
  - running: {from: daily, window: {order_by: day, columns: {so_far: uniqMerge(people), mean: avgState(day)}}}
  - wide: {from: hits, pivot: {by: day, column: who, measures: {s: maxState(ms)}}}
unit_tests:
  - name: by_value
    given: {hits: [{day: 1, who: a, ms: 1}, {day: 1, who: a, ms: 2}]}
    expect: [{n: 2, people: 1, mid: 1.5}]
`,
}

const dailyStates = "day,n,total,people,mid\n1,2,40,2,20.0\n2,3,9007199254741013,2,20.0\n3,1,,1,\n"

func TestStatesMergeAndAreShownAsTheirValues(t *testing.T) {
	t.Parallel()
	p := newProject(t, withStates)
	p.ok("test")
	for range 2 { // fresh, and then stored
		p.equal("shown", p.rows("p.daily"), dailyStates)
		p.equal("merged", p.rows("p.whole"), "n,total,people,low\n6,9007199254741053,3,10.0\n")
		p.equal("in a window", p.ok("show", "p.running", "--filter", "n.value = 1", "--format", "ndjson"),
			`{"day":3,"n":1,"total":null,"people":1,"mid":null,"so_far":3,"mean":2.0}`+"\n")
		p.equal("in a pivot", p.rows("p.wide", "--filter", "day = 1"), "day,a,b,c\n1,10,30,\n")
		p.run()
	}
	p.equal("Parquet", p.rows("out/daily.parquet"), dailyStates)
	p.equal("a workbook", p.ok("query", "SELECT n, people FROM 'out/daily.xlsx'", "--format", "csv"), "n,people\n2,2\n3,2\n1,1\n")
	p.equal("a table's heading", strings.Contains(p.ok("show", "p.daily"), "bigint state"), true)
	p.equal("the type that is kept", strings.Contains(p.types("p.daily"), `n STRUCT("value" BIGINT, count_state BOOLEAN)`), true)

	var merged int
	p.must(p.duckdb().QueryRowContext(t.Context(), p.ok("sql", "p.whole")).Scan(new(any), new(any), &merged, new(any)))
	p.equal("the script in a bare engine", merged, 3)

	p.write("pipes/q.yaml", "nodes:\n  - n:\n      sql: SELECT quantileMerge(0.9)(mid), sumMerge(n) FROM daily\n")
	_, stderr, status := p.call("check")
	if status != 2 || !strings.Contains(stderr, "pipes/q.yaml:3:") || !strings.Contains(stderr, "sumMerge and sumMergeState need a state made by sumState") {
		t.Errorf("exit status %d\n%s", status, stderr)
	}
}

func TestTheEditorShowsAStatesValue(t *testing.T) {
	t.Parallel()
	e, subject := newEditor(t, withStates), preview.Subject{Pipe: "p"}
	days := func(look preview.Look) (found string) {
		for _, row := range e.page(look, 0).Rows {
			found += *row[0] + ":" + *row[1] + " "
		}
		return found
	}
	searched := lookOf("daily", sample.Sample{})
	searched.Search = "state"
	e.equal("sorted, NULL last", days(lookOf("daily", sample.Sample{Sort: []sample.Order{{Column: "total", Descending: true}}})), "2:3 1:2 3:1 ")
	e.equal("a search for what is not shown", days(searched), "")
	searched.Search = "1013"
	e.equal("a search", days(searched), "2:3 ")

	var described stats.Statistics
	e.must(json.Unmarshal([]byte(e.ok("stats", "p.daily", "--json")), &described))
	total := described.Columns[2]
	e.equal("statistics", fmt.Sprint(total.Type, total.Nulls, *total.Min, len(total.Histogram) > 0), "HUGEINT140true")
	drawn := ask[preview.Charted](e, "POST /api/figures/main", preview.Charting{Target: boxOf("daily"),
		Chart: chart.Chart{Kind: "kpi", Value: chart.Measure{Function: "sum", Column: "total"}}})
	e.equal("a chart", *drawn.Figure.Total, "9007199254741053")
	e.equal("an endpoint", e.gated("GET /v1/pipes/daily.csv", headers{"Authorization": "Bearer " + ownersToken}, 200, "").body, dailyStates)
	e.equal("the SQL tab in a bare engine", e.scalar(e.bare(e.check(subject).Script), `SELECT people FROM `+viewOf(e.check(subject).Script, "whole")), "3")
	functions := e.send("GET /api/functions", nil).body
	e.equal("completion", strings.Contains(functions, `"argMaxMergeState"`) && !strings.Contains(functions, "penstock_"), true)
}
