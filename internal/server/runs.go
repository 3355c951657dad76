package server

import (
	"context"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"penstock/internal/job"
	"penstock/internal/run"
	"penstock/internal/store"
	"penstock/internal/workspace"
)

// PastRun is a run from the history.
type PastRun struct {
	Run         store.Run  `json:"run"`
	Fingerprint string     `json:"fingerprint"`
	Nodes       []run.Node `json:"nodes"`
	Log         []run.Log  `json:"log"`
}

type ofPipe struct {
	Pipe string `query:"pipe"`
}

type byID struct {
	ID string `path:"id"`
}

func (s *Server) runRoutes(api huma.API) {
	route(api, "POST /api/jobs", "start-job", "Start a run of what is saved", func(_ context.Context, in *struct{ Body job.Order }) (job.State, error) {
		return s.jobs.Start(in.Body)
	})
	route(api, "GET /api/jobs", "list-jobs", "List the runs that this server started", func(_ context.Context, in *ofPipe) ([]job.State, error) {
		return slices.DeleteFunc(append([]job.State{}, s.jobs.States()...), func(state job.State) bool { return in.Pipe != "" && !state.Order.StartsIn(in.Pipe) }), nil
	})
	route(api, "POST /api/jobs/{id}/cancel", "cancel-job", "Cancel a run, if it still runs", func(_ context.Context, in *byID) (done, error) {
		s.jobs.Cancel(in.ID)
		return done{}, nil
	})
	route(api, "DELETE /api/jobs", "clear-jobs", "Forget the logs of ended runs; the history keeps them", func(_ context.Context, in *ofPipe) (done, error) {
		s.jobs.Clear(in.Pipe)
		return done{}, nil
	})
	route(api, "GET /api/runs", "list-runs", "List past runs, newest first", func(ctx context.Context, in *struct {
		Environment string `query:"environment"`
		Pipe        string `query:"pipe"`
		Limit       int    `query:"limit" default:"200" minimum:"1"`
	}) (runs []workspace.ListedRun, err error) {
		err = s.previews.Use(ctx, nil, func(w *workspace.Workspace) (err error) {
			runs, err = s.outcomes.List(ctx, w, store.Filter{Environment: in.Environment, Pipe: in.Pipe, Limit: in.Limit})
			return err
		})
		return runs, err
	})
	route(api, "GET /api/runs/{id}", "get-run", "Give a past run's nodes and log", func(ctx context.Context, in *byID) (past PastRun, err error) {
		err = s.previews.Use(ctx, nil, func(w *workspace.Workspace) error {
			report, err := w.Report(ctx, "", in.ID)
			if err == nil {
				past = PastRun{Run: report.Run, Fingerprint: report.Fingerprint, Nodes: report.Nodes, Log: append([]run.Log{}, run.LogOf(report)...)}
			}
			return err
		})
		return past, err
	})
	for _, name := range []string{"StoreRun", "WorkspaceListedRun"} {
		api.OpenAPI().Components.Schemas.Map()[name].Properties["id"] = &huma.Schema{Type: "string"} // huma overlooks `json:",string"`
	}
}
