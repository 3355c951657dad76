package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"penstock/internal/chart"
	"penstock/internal/folder"
	"penstock/internal/present"
	"penstock/internal/preview"
	"penstock/internal/sample"
	"penstock/internal/server"
	"penstock/internal/view"
)

const chartedPipe = "share: numbers\nnodes:\n  - n: {sql: 'FROM range(3) t(k)'}\n"

func chartNamed(name string) server.ChartSaving {
	return server.ChartSaving{Address: "p.n", Name: name, Chart: &chart.Chart{Kind: "bars", X: "k"}}
}

func viewNamed(name, source string) server.SavedChange {
	return server.SavedChange{Shelf: present.Shelf{Folder: "Mine", Name: name}, View: &view.View{Source: source}}
}

func (e editor) charts(address string) []present.Chart {
	e.Helper()
	return ask[[]present.Chart](e, "POST /api/charts", server.Place{Address: address})
}

func (e editor) savedViews() []present.Saved {
	e.Helper()
	return ask[[]present.Saved](e, "GET /api/saved-views", nil)
}

func (e editor) refusesWith(want, call string, body any) {
	e.Helper()
	if got := e.send(call, body); got.status != http.StatusUnprocessableEntity || !strings.Contains(got.body, want) {
		e.Errorf("%s: got %d %s, want a refusal with %q", call, got.status, got.body, want)
	}
}

func TestChartsFollowTheirNode(t *testing.T) {
	t.Parallel()
	e := newEditor(t, map[string]string{"pipes/p.yaml": chartedPipe})
	const spec = `{"width":1.50,"mark":"bar","height":12345678901234567890}`
	ask[struct{}](e, "PUT /api/charts", `{"address": "p.n", "name": "Mine", "chart": {"spec": `+spec+`}}`)
	ask[struct{}](e, "PUT /api/saved-views", viewNamed("All", "numbers"))
	moves := present.Moves{"n": "m"}
	foretold := ask[[]present.Chart](e, "POST /api/charts", server.Place{Address: "p.m", Moves: map[string]present.Moves{"pipes/p.yaml": moves}})
	e.equal("before the save", fmt.Sprint(len(foretold), len(e.charts("p.n")), len(e.charts("p.m"))), "1 1 0")

	const file = " /api/file?path=pipes/p.yaml"
	base := ask[folder.File](e, "GET"+file, nil).Version
	base = ask[folder.File](e, "PUT"+file, server.Save{Text: strings.Replace(chartedPipe, "- n:", "- m:", 1), Base: base, Moves: moves}).Version
	e.equal("under the old name", len(e.charts("p.n")), 0)
	e.equal("the spec", string(e.charts("p.m")[0].Chart.Spec), spec)

	ask[struct{}](e, "DELETE"+file+"&base="+base, nil)
	e.equal("the file of a deleted pipe's charts", e.filesIn(".")["charts.json"], "")
	e.equal("the saved views", len(e.savedViews()), 1)
}

func TestASavedViewTakesNoOthersPlace(t *testing.T) {
	t.Parallel()
	e := newEditor(t, nil)
	a, b := viewNamed("A", "numbers"), viewNamed("B", "numbers")
	ask[struct{}](e, "PUT /api/saved-views", a)
	ask[struct{}](e, "PUT /api/saved-views", b)
	e.refusesWith("another source", "PUT /api/saved-views", viewNamed("a", "letters"))
	e.refusesWith("is taken", "POST /api/saved-views/moves", server.SavedMove{From: a.Shelf, To: b.Shelf})
	ask[struct{}](e, "PUT /api/saved-views", server.SavedChange{Shelf: b.Shelf})
	ask[struct{}](e, "POST /api/saved-views/moves", server.SavedMove{From: a.Shelf, To: b.Shelf})
	left := e.savedViews()
	e.equal("what is left", fmt.Sprint(len(left), left[0].Shelf), "1 {Mine B}")
}

func TestTwoEditorsLoseNoSave(t *testing.T) {
	t.Parallel()
	const rounds = 12
	p := newProject(t, nil)
	editors, contested := []editor{p.edited(), p.edited()}, make([]int, rounds)
	var saving sync.WaitGroup
	for i := range rounds {
		e, name := editors[i%2], fmt.Sprint("n", i)
		for call, body := range map[string]any{"PUT /api/charts": chartNamed(name), "PUT /api/saved-views": viewNamed(name, "numbers"),
			"PUT /api/views": server.ViewChange{Address: "p.n", Name: name, Sample: &sample.Sample{}}} {
			request := e.request(t.Context(), call, body)
			saving.Go(func() { e.equal(call, exchange(request).status, http.StatusOK) })
		}
		request := e.request(t.Context(), "PUT /api/saved-views", viewNamed("contested", name))
		saving.Go(func() { contested[i] = exchange(request).status })
	}
	saving.Wait()
	e := editors[0]
	e.equal("charts", len(e.charts("p.n")), rounds)
	e.equal("samples", len(ask[[]present.View](e, "POST /api/views", server.Place{Address: "p.n"})), rounds)
	e.equal("saved views", len(e.savedViews()), rounds+1)
	e.equal("the name's source", e.savedViews()[0].View.Source, fmt.Sprint("n", slices.Index(contested, http.StatusOK)))
	slices.Sort(contested)
	e.equal("the second to ask for it", contested[1], http.StatusUnprocessableEntity)
}

func TestChartsAndViewsCanBeEditedByHand(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		file, head, list, save string
		place, saved           any
	}{
		{"charts.json", `{"outputs": {"p.n": {`, "POST /api/charts", "PUT /api/charts", server.Place{Address: "p.n"}, chartNamed("new")},
		{"views.json", `{"folders": {"Mine": {`, "GET /api/saved-views", "PUT /api/saved-views", nil, viewNamed("new", "numbers")},
	} {
		const odd = `"broken": {"later": 1.50}`
		e := newEditor(t, map[string]string{c.file: "\ufeff" + c.head + "\r\n" + odd + "}}}\r\n"})
		ask[struct{}](e, c.save, c.saved)
		problem := c.file + `:4:18: unknown key "later"`
		listed := ask[[]struct{ Name, Problem string }](e, c.list, c.place)
		if len(listed) != 2 || !strings.HasPrefix(listed[0].Problem, problem) || listed[1].Problem != "" {
			t.Errorf("%s lists %q", c.file, listed)
		}
		e.equal("kept", strings.Contains(e.read(c.file), odd+",\r\n"), true)
		if stdout, stderr, status := e.call("check"); status == 0 || !strings.Contains(stdout+stderr, problem) {
			t.Errorf("check gave %d, %s%s", status, stdout, stderr)
		}

		conflict := c.head + "\n<<<<<<< HEAD\n" + odd + "\n=======\n>>>>>>> theirs\n}}}\n"
		e.write(c.file, conflict)
		e.refusesWith(c.file+":2:1: the file holds a merge conflict", c.list, c.place)
		e.refusesWith("merge conflict", c.save, c.saved)
		e.equal("the file in conflict", e.read(c.file), conflict)
	}
}

func TestSavingAChartOrAViewMakesNothingStale(t *testing.T) {
	t.Parallel()
	e := newEditor(t, map[string]string{"pipes/p.yaml": chartedPipe})
	e.run()
	ask[struct{}](e, "PUT /api/charts", chartNamed("Mine"))
	ask[struct{}](e, "PUT /api/saved-views", viewNamed("Mine", "numbers"))
	e.equal("the rows", e.standing(boxOf("n")), "valid 1: 0 1 2")
	e.equal("the node", e.facts(boxOf("n").Subject, "n"), "1 valid")
}

// draws wants a figure with something in it.
func (e editor) draws(name string, target preview.Target, c chart.Chart) {
	e.Helper()
	got := ask[preview.Charted](e, "POST /api/figures/chart", preview.Charting{Target: target, Chart: c})
	f := got.Figure
	if f == nil || f.Empty != "" || len(f.Points) == 0 && f.Total == nil && (f.Table == nil || len(f.Table.Rows) == 0) {
		e.Errorf("%s draws %+v: %s %v", name, f, messages(got.Problems), got.Unfit)
	}
}

func TestTheDemosChartsDraw(t *testing.T) {
	t.Parallel()
	e := newDemo(t).edited()
	var file struct{ Outputs map[string]any }
	e.must(json.Unmarshal([]byte(e.read("charts.json")), &file))
	drawn := 0
	for _, address := range slices.Sorted(maps.Keys(file.Outputs)) {
		pipe, box, _ := strings.Cut(address, ".")
		for _, saved := range e.charts(address) {
			e.equal(saved.Name, saved.Problem, "")
			e.draws(saved.Name, preview.Target{Subject: preview.Subject{Pipe: pipe}, Box: box}, saved.Chart)
			drawn++
		}
	}
	e.equal("charts", drawn, 10)
}

func TestTheDemosViewsOpen(t *testing.T) {
	t.Parallel()
	e := newDemo(t).edited()
	var sizes []string
	for _, saved := range e.savedViews() {
		e.equal(saved.Name, saved.Problem, "")
		target := preview.Target{View: &saved.View}
		rows := e.page(preview.Look{Target: target}, 0)
		sizes = append(sizes, fmt.Sprintf("%d × %d", len(rows.Rows), len(rows.Columns)))
		if saved.View.Chart != nil {
			e.draws(saved.Name, target, *saved.View.Chart)
		}
	}
	e.equal("rows and columns", strings.Join(sizes, ", "), "20 × 3, 6 × 25, 144 × 9, 5 × 8")
}
