package e2e

import (
	"strings"
	"testing"

	"penstock/internal/chart"
	"penstock/internal/preview"
	"penstock/internal/view"
)

func freely(sql, attempt string) preview.Target {
	return preview.Target{Query: &preview.Query{SQL: sql, Attempt: attempt}}
}

// summed is the sum of k, as a gauge draws it.
func (e editor) summed(target preview.Target) (total string, sampled int) {
	e.Helper()
	gauge := chart.Chart{Kind: "gauge", Value: chart.Measure{Function: "sum", Column: "k"}}
	got := ask[preview.Charted](e, "POST /api/figures/chart", preview.Charting{Target: target, Chart: gauge})
	if got.Figure == nil {
		e.Fatalf("no figure: %s %v", messages(got.Problems), got.Unfit)
	}
	return *got.Figure.Total, len(got.Sample)
}

func TestOnlyTheEditorChartsADevelopmentSample(t *testing.T) {
	t.Parallel()
	e := newEditor(t, map[string]string{"data/t.csv": "k\n1\n2\n", "sources/t.yaml": "sample: {first: 1}"})
	e.share("p", "FROM t")
	check := func(name string, target preview.Target, want string, samples int) {
		total, sampled := e.summed(target)
		e.equal("the total of "+name, total, want)
		e.equal("the samples named by "+name, sampled, samples)
	}
	node := preview.Target{Subject: preview.Subject{Pipe: "p"}, Box: "n"}
	check("a node", node, "1", 1)
	check("a view", viewing(view.View{Source: "p"}), "3", 0)
	check("a query", freely("FROM p", ""), "3", 0)
	e.run()
	check("a valid node", node, "3", 0)
}

func TestAQueryByChanceKeepsItsAnswerForOneAttempt(t *testing.T) {
	t.Parallel()
	e := newEditor(t, nil)
	const sql = "SELECT (random() * 1e15)::BIGINT AS k"
	shown := func(attempt string) string {
		return linesOf(ask[preview.Rows](e, "POST /api/previews/main", freely(sql, attempt)).Rows)
	}
	first := shown("a")
	total, _ := e.summed(freely(sql, "a"))
	_, file := e.download(preview.Download{Look: preview.Look{Target: freely(sql, "a")}, Format: "csv"})
	e.equal("the chart", total+"\n", first)
	e.equal("the file", file.body, "\ufeffk\n"+first)
	e.equal("another attempt repeats it", shown("b") == first, false)
}

func TestAQueryOnlyReads(t *testing.T) {
	t.Parallel()
	e := newEditor(t, map[string]string{"data/t.csv": "k\n1\n"})
	for _, sql := range []string{"COPY t TO 'out.csv'", "SELECT 1; COPY t TO 'out.csv'", "CREATE TABLE u AS FROM t", "SET threads = 1", "FROM duckdb_settings()"} {
		rows := ask[preview.Rows](e, "POST /api/previews/main", freely(sql, ""))
		e.equal(sql+" is refused", len(rows.Problems) > 0 && len(rows.Columns) == 0, true)
	}
	e.equal("a file is written", strings.Contains(strings.Join(e.files("."), " "), "out.csv"), false)
}
