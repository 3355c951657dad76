package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"penstock/internal/preview"
	"penstock/internal/sample"
	"penstock/internal/server"
)

func TestAFilterIsOneConditionOnItsOwnRows(t *testing.T) {
	t.Parallel()
	e := newEditor(t, map[string]string{"data/t.csv": "k,rowid\n1,it's\n2,7\n3,c\n", "data/other.csv": "k\n1\n",
		"penstock.yaml": "name: test\nvariables: {word: {default: \"it's\"}}\n",
		"pipes/p.yaml":  "nodes:\n  - n: {sql: FROM t}\n  - broken: {sql: 'SELECT rowid::INTEGER AS k FROM t'}\n"})
	count := func(box, filter string) preview.Matches {
		return ask[preview.Matches](e, "POST /api/counts/count", lookOf(box, sample.Sample{Filter: filter}))
	}
	page := func(box, filter string) preview.Rows {
		return ask[preview.Rows](e, "POST /api/previews/main", lookOf(box, sample.Sample{Filter: filter}))
	}
	for _, box := range []string{"n", "source:t"} {
		for _, filter := range []string{"rowid::INTEGER > 0", "nope > 1", "k >", "k IN (FROM other)", "other.k = 1", "EXISTS (FROM 'data/other.csv')", "true; SELECT 1",
			"true) UNION ALL (SELECT 1, 'a'", "k = $k", "k = ?", "sum(k) > 1", "row_number() OVER () = 1", "k = {{ var.nope }}", "k, k", "random() < 0.5", "-- nothing"} {
			if matches, rows := count(box, filter), page(box, filter); matches.Unfit == nil || rows.Unfit == nil || len(rows.Problems)+len(rows.Rows) > 0 || len(rows.Columns) != 2 {
				t.Errorf("%s where %s: %+v and %+v", box, filter, matches, rows)
			}
		}
	}
	for filter, ids := range map[string]string{"rowid = {{ var.word }}": "[0]", "n.k > 1 -- a comment": "[1 2]", "{{ run.date }} > DATE '2000-01-01' AND k = 3": "[2]",
		"now() > current_date - k::INTEGER AND k < 3": "[0 1]", " ": "[0 1 2]"} {
		rows := page("n", filter)
		e.equal(filter, fmt.Sprint(rows.IDs, count("n", filter).Rows), fmt.Sprint(ids, " ", len(rows.Rows)))
	}
	if rows := page("broken", "k > 0"); rows.Unfit != nil || len(rows.Problems) != 1 || rows.Problems[0].Box != "broken" {
		t.Errorf("a node that fails: %+v", rows)
	}
	e.equal("its count", e.send("POST /api/counts/count", lookOf("broken", sample.Sample{Filter: "k > 0"})).status, http.StatusUnprocessableEntity)
}

func TestASampleIsTheSameEverywhere(t *testing.T) {
	t.Parallel()
	const pipe = `nodes:
  - n: {sql: 'SELECT i AS k, i % 7 AS "the g" FROM range(300) t(i)'}
  - typed: {sql: 'FROM wide(most := 250)'}
  - drawn: {sql: 'SELECT k, random() AS "the g" FROM n'}
`
	e := newEditor(t, map[string]string{"pipes/p.yaml": pipe, "penstock.yaml": "name: test\nvariables: {floor: {type: int, default: 200}}\n",
		"pipes/wide.yaml": "share: wide\nparams: [{name: most, type: int, default: 1}]\nnodes:\n  - w: {sql: 'SELECT i AS k, -i AS \"the g\" FROM range({{ most }}) t(i)'}\n"})
	order := []sample.Order{{Column: "the g", Descending: true}, {Column: "k"}}
	for _, chosen := range []sample.Sample{{Rows: "random", Limit: 9, Seed: 7, Filter: "k > {{ var.floor }} -- large"}, {Rows: "first", Limit: 9, Sort: order}} {
		for _, box := range []string{"drawn", "n", "pipe:wide(most=250)"} {
			look := lookOf(box, chosen)
			e.equal("the count", ask[preview.Matches](e, "POST /api/counts/count", look).Rows, int64(9))
			_, file := e.download(preview.Download{Look: look, Format: "csv"})
			page := e.page(look, 0)
			csv := "k,the g\n" + strings.ReplaceAll(linesOf(page.Rows), "|", ",")
			e.equal("the download", file.body, "\ufeff"+csv)
			if box != "drawn" {
				sql := ask[preview.Section](e, "POST /api/sql", look).SQL
				e.equal(sql, e.shown(drafted(pipe+fmt.Sprintf("  - pasted: {sql: %q}\n", sql)), "pasted"), linesOf(page.Rows))
			}
			if !strings.Contains(box, ":") {
				ask[struct{}](e, "PUT /api/views", server.ViewChange{Address: page.Address, Name: "Mine", Sample: &chosen})
				e.equal("the view", e.rows("p."+box, "--view", "mine"), csv)
			}
		}
	}
}

func TestAVolatileNodeIsDrawnOnceForAllWhoLook(t *testing.T) {
	t.Parallel()
	e := newEditor(t, map[string]string{"views.json": `{"outputs": {"p.viewed": {"all": {}}}}`,
		"pipes/p.yaml": "nodes:\n  - viewed: {sql: 'SELECT random() AS r'}\n  - fetched: {sql: 'SELECT random() AS r'}\n  - counted: {sql: 'FROM range(90) WHERE random() < 0.5'}\n"})
	e.equal("a view", e.rows("p.viewed", "--view", "all"), "r\n"+e.shown(boxOf("viewed").Subject, "viewed"))
	_, file := e.download(preview.Download{Look: lookOf("fetched", sample.Sample{}), Format: "csv"})
	e.equal("a download", file.body, "\ufeffr\n"+e.shown(boxOf("fetched").Subject, "fetched"))
	count := ask[preview.Matches](e, "POST /api/counts/count", lookOf("counted", sample.Sample{})).Rows
	e.equal("a count", int(count), len(slices.Collect(strings.Lines(e.shown(boxOf("counted").Subject, "counted")))))
}
