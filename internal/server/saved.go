package server

import (
	"context"
	"os"

	"github.com/danielgtaylor/huma/v2"

	"penstock/internal/chart"
	"penstock/internal/present"
	"penstock/internal/view"
)

// ChartSaving saves a chart or, with none, deletes it.
type ChartSaving struct {
	Address string       `json:"address"`
	Name    string       `json:"name"`
	Chart   *chart.Chart `json:"chart,omitempty"`
}

// SavedChange saves a view of the Viewer or, with none, deletes it.
type SavedChange struct {
	present.Shelf
	View *view.View `json:"view,omitempty"`
}

// SavedMove gives a saved view another folder or name, which must be free.
type SavedMove struct {
	From present.Shelf `json:"from"`
	To   present.Shelf `json:"to"`
}

func (s *Server) savedRoutes(api huma.API) {
	route(api, "POST /api/charts", "list-charts", "List an output's saved charts", func(_ context.Context, in *struct{ Body Place }) ([]present.Chart, error) {
		return present.ReadCharts(os.DirFS(s.config.Root), in.Body.Moves, in.Body.Address)
	})
	route(api, "PUT /api/charts", "save-chart", "Save or delete a chart", func(_ context.Context, in *struct{ Body ChartSaving }) (done, error) {
		return done{}, s.folder.SaveChart(in.Body.Address, in.Body.Name, in.Body.Chart)
	})
	route(api, "GET /api/saved-views", "list-saved-views", "List the Viewer's saved views", func(context.Context, *struct{}) ([]present.Saved, error) {
		return present.ReadSaved(os.DirFS(s.config.Root))
	})
	route(api, "PUT /api/saved-views", "save-saved-view", "Save or delete a view of the Viewer", func(_ context.Context, in *struct{ Body SavedChange }) (done, error) {
		return done{}, s.folder.Shelve(in.Body.Shelf, in.Body.View)
	})
	route(api, "POST /api/saved-views/moves", "move-saved-view", "Move or rename a view of the Viewer", func(_ context.Context, in *struct{ Body SavedMove }) (done, error) {
		return done{}, s.folder.Reshelve(in.Body.From, in.Body.To)
	})
}
