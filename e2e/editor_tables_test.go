package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"penstock/internal/preview"
	"penstock/internal/sample"
	"penstock/internal/server"
	"penstock/internal/view"
)

// click posts so many events, numbered from the first.
func (e editor) click(first, count int) {
	e.Helper()
	var body strings.Builder
	for n := range count {
		fmt.Fprintf(&body, "{\"n\": %d}\n", first+n)
	}
	e.equal("a post", exchange(e.request(e.Context(), "POST /v1/events/clicks", body.String())).status, http.StatusOK)
}

func (e editor) tableState(name string) server.TableState {
	e.Helper()
	return ask[server.TableState](e, "GET /api/table?name="+name, nil)
}

func TestTheEditorDescribesATableAndRollsItBack(t *testing.T) {
	t.Parallel()
	e := newEditor(t, map[string]string{"penstock.yaml": "name: t\nenvironments: {dev: {}, prod: {}}\n", "more.csv": "n\n7\n8\nmany\n",
		"pipes/tally.yaml": "nodes:\n  - a: {sql: 'SELECT n % 2 AS odd, countState() AS seen FROM clicks GROUP BY ALL'}\nto: tallies\n"})
	ask[any](e, "PUT /api/file?path=tables/clicks.yaml", server.Save{Text: "columns: {n: INTEGER}\n"})
	e.click(1, 3)
	first := e.tableState("clicks")
	e.ok("append", "clicks", "more.csv")
	second := e.tableState("clicks")
	e.equal("rows, quarantined, versions", fmt.Sprint(*second.Rows, second.Quarantined, len(ask[[]any](e, "GET /api/table/versions?name=clicks", nil)), second.Stamp != first.Stamp), "5 1 2 true")
	e.equal("another environment", *e.tableState("clicks&environment=prod").Rows, int64(0))

	e.await("the table that follows", func() bool { return e.tableState("tallies").Writers[0].Current })
	often := view.View{Source: "tallies", Filters: []view.Filter{{Column: "seen", Operator: "above", Values: []string{"2"}}}}
	e.equal("a state is filtered by its value", fmt.Sprint(e.viewed(often).Columns[1].Type, len(e.viewed(often).Rows)), "BIGINT1")

	e.refusesWith("no version 9", "POST /api/table/rollbacks", server.Rollback{Name: "clicks", Version: 9})
	ask[any](e, "POST /api/table/rollbacks", server.Rollback{Name: "clicks", Version: first.Version})
	e.equal("rolled back", e.shown(preview.Subject{}, "clicks"), "1\n2\n3\n")
	e.equal("an unknown one", e.send("GET /api/table?name=nothing", nil).status, http.StatusNotFound)

	address := e.look(preview.Subject{}, "clicks").Address
	ask[any](e, "PUT /api/views", server.ViewChange{Address: address, Name: "Odd", Sample: &sample.Sample{Filter: "n % 2 = 1"}})
	e.mentions(e.read("views.json"), `"table:clicks"`)
}

func TestPagesOfAChangingTableFitTogether(t *testing.T) {
	t.Parallel()
	e := newEditor(t, map[string]string{"tables/clicks.yaml": "columns: {n: INTEGER}\n"})
	look := preview.Look{Target: preview.Target{Box: "clicks"}, Sample: sample.Sample{Sort: []sample.Order{{Column: "n", Descending: true}}}}
	e.click(0, 300)
	top := e.page(look, 0)
	e.equal("a first page is live, and not stored", fmt.Sprint(top.Live, top.Held == ""), "true true")
	look.Held = e.page(look, 100).Held
	e.click(300, 50)
	held := e.page(look, 200)
	e.equal("the version that is held", fmt.Sprint(*held.Rows[0][0], " of ", *held.Total), "99 of 300")

	latest := look
	latest.Held = ""
	for i := range 5 {
		e.click(350+i, 1)
		e.page(latest, 100)
	}
	e.equal("copies", len(e.files(".penstock/cache/results")), 2)
	lost := e.page(look, 200)
	e.equal("once that is gone, the latest under its own name", fmt.Sprint(*lost.Total, lost.Held != look.Held), "355 true")
}

func TestTheStepCacheLeavesAStreamingTableAlone(t *testing.T) {
	t.Parallel()
	e := newEditor(t, map[string]string{"tables/clicks.yaml": "columns: {n: INTEGER}\n",
		"pipes/p.yaml": "nodes:\n  - live: {sql: SELECT n + 1 AS m FROM clicks}\n  - still: {sql: SELECT 1 AS one}\n"})
	subject := preview.Subject{Pipe: "p"}
	stored := func(box string) func() bool { return func() bool { return e.check(subject).Boxes[box].Stored } }
	e.click(0, 1)
	e.look(subject, "live")
	e.await("the rows of a table that has stood still", stored("live"))
	for i := range 8 {
		e.click(1+i, 1)
		e.look(subject, "live")
		e.check(subject)
	}
	// The cache takes its wishes in order.
	e.look(subject, "still")
	e.await("the other node", stored("still"))
	e.equal("results", len(e.files(".penstock/cache/results")), 2)
}
