package folder

import (
	"testing"

	"penstock/internal/chart"
	"penstock/internal/present"
	"penstock/internal/view"
)

func TestWatchTellsOfChartsAndViews(t *testing.T) {
	f := newFolder(t)
	_, await := watch(t, f)
	must(t, f.SaveChart("p.a", "c", &chart.Chart{Kind: "kpi"}))
	await("charts.json")
	must(t, f.Shelve(present.Shelf{Name: "v"}, &view.View{Source: "s"}))
	await("views.json")
	must(t, f.SaveChart("p.a", "c", nil)) // which removes the file
	await("charts.json")
	f.put(t, "views.json", "edited by hand")
	await("views.json")
}
