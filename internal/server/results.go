package server

import (
	"context"
	"mime"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"penstock/internal/handout"
	"penstock/internal/preview"
	"penstock/internal/sample"
	"penstock/internal/stats"
)

// InPanel names a place that waits for one answer at a time. A call cancels the panel's older one.
type InPanel struct {
	Panel string `path:"panel" maxLength:"100"`
}

type aboutTarget struct{ Body preview.Target }

func (s *Server) resultRoutes(api huma.API) {
	route(api, "POST /api/previews/{panel}", "preview", "Give a page of a box's rows", func(ctx context.Context, in *struct {
		InPanel
		Body preview.Paging
	}) (preview.Rows, error) {
		return s.previews.Rows(ctx, in.Panel, in.Body)
	})
	route(api, "GET /api/previews/{panel}", "get-progress", "Tell how far a panel's work is", func(_ context.Context, in *InPanel) (preview.Progress, error) {
		return s.previews.Progress(in.Panel), nil
	})
	route(api, "POST /api/counts/{panel}", "count", "Count the rows of a sample", func(ctx context.Context, in *struct {
		InPanel
		Body preview.Look
	}) (preview.Matches, error) {
		return s.previews.Count(ctx, in.Panel, in.Body)
	})
	route(api, "POST /api/sql", "sample-sql", "Give a sample as SQL", func(ctx context.Context, in *struct{ Body preview.Look }) (preview.Section, error) {
		return s.previews.SQL(ctx, in.Body)
	})
	route(api, "POST /api/statistics/{panel}", "compute-statistics", "Compute the statistics of a box's columns", func(ctx context.Context, in *struct {
		InPanel
		Body preview.Target
	}) (stats.Statistics, error) {
		return s.previews.Statistics(ctx, in.Panel, in.Body)
	})
	route(api, "POST /api/figures/{panel}", "draw-chart", "Work out a chart over all of a box's rows", func(ctx context.Context, in *struct {
		InPanel
		Body preview.Charting
	}) (preview.Charted, error) {
		return s.previews.Chart(ctx, in.Panel, in.Body)
	})
	route(api, "POST /api/values/{panel}", "list-values", "List the commonest values of a column", func(ctx context.Context, in *struct {
		InPanel
		Body preview.Listing
	}) (sample.Values, error) {
		return s.previews.Values(ctx, in.Panel, in.Body)
	})
	route(api, "POST /api/view-pipe", "view-as-pipe", "Write a view as a pipe", func(ctx context.Context, in *aboutTarget) (preview.Written, error) {
		return s.previews.PipeOf(ctx, in.Body)
	})
	route(api, "POST /api/columns", "describe-columns", "List a box's columns with their descriptions", func(ctx context.Context, in *aboutTarget) (preview.Columns, error) {
		return s.previews.Columns(ctx, in.Body)
	})
	route(api, "POST /api/outcome", "get-outcome", "Tell how a node's last run ended, and how its tests stand", func(ctx context.Context, in *aboutTarget) (preview.Outcome, error) {
		return s.previews.Outcome(ctx, in.Body)
	})
	route(api, "POST /api/log", "get-log", "Give a node's part in its latest run", func(ctx context.Context, in *aboutTarget) (preview.Log, error) {
		return s.previews.Log(ctx, in.Body)
	})
}

func (s *Server) downloadRoutes(api huma.API) {
	route(api, "POST /api/downloads", "prepare-download", "Prepare a file; past three at once, a call with a token waits and a browser gets 429", func(ctx context.Context, in *struct {
		Token string `header:"Authorization" hidden:"true"`
		Body  preview.Download
	}) (handout.Ticket, error) {
		_, queue := bearer(in.Token)
		return s.downloads.Prepare(ctx, queue, func() (handout.File, error) { return s.previews.Prepare(ctx, in.Body) })
	})
	fetch := huma.Operation{Method: http.MethodGet, Path: "/api/downloads/{id}", OperationID: "fetch-download", Summary: "Fetch a prepared file, once"}
	huma.Register(api, fetch, func(_ context.Context, in *byID) (*huma.StreamResponse, error) {
		file, ok := s.downloads.Take(in.ID)
		if !ok {
			return nil, &Failure{status: http.StatusNotFound, Message: "this download has been fetched, or has expired", Hint: "prepare it again"}
		}
		return &huma.StreamResponse{Body: func(call huma.Context) {
			defer file.Close() //nolint:errcheck // it has been read
			r, w := humago.Unwrap(call)
			w.Header().Set("Content-Type", "application/octet-stream")
			w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": file.Name}))
			http.ServeContent(w, r, "", time.Time{}, file.File)
		}}, nil
	})
}
