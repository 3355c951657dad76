package server

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"penstock/internal/digest"
	"penstock/internal/plan"
	"penstock/internal/table"
	"penstock/internal/workspace"
)

// TableState is how a kept table stands in one environment.
type TableState struct {
	workspace.TableInfo
	Stamp string `json:"stamp" doc:"It changes when the rows or the definition do."`
}

// Rollback asks for the rows of an earlier version.
type Rollback struct {
	Environment string `json:"environment,omitempty"`
	Name        string `json:"name"`
	Version     int64  `json:"version"`
}

type aboutTable struct {
	Named
	Environment string `query:"environment"`
}

func (s *Server) tableRoutes(api huma.API) {
	route(api, "GET /api/table", "get-table", "Tell how a kept table stands", func(ctx context.Context, in *aboutTable) (state TableState, err error) {
		err = s.previews.Use(ctx, nil, func(w *workspace.Workspace) (err error) {
			state, err = describeTable(ctx, w, in.Environment, in.Name)
			return err
		})
		return state, err
	})
	route(api, "GET /api/table/versions", "list-versions", "List a kept table's versions, newest first", func(ctx context.Context, in *aboutTable) (versions []table.Version, err error) {
		err = s.previews.Use(ctx, nil, func(w *workspace.Workspace) error {
			t, tables, err := w.StoredTable(ctx, in.Environment, in.Name)
			if err == nil {
				versions, err = tables.Versions(ctx, t.Name)
			}
			return err
		})
		return versions, err
	})
	route(api, "POST /api/table/rollbacks", "roll-back", "Give a table the rows of an earlier version, as a new one", func(ctx context.Context, in *struct{ Body Rollback }) (done, error) {
		return done{}, s.previews.Use(ctx, nil, func(w *workspace.Workspace) error {
			t, tables, err := w.StoredTable(ctx, in.Body.Environment, in.Body.Name)
			if err == nil {
				_, err = tables.Rollback(ctx, t.Name, in.Body.Version)
				s.changes.announce(tablesChanged)
			}
			return err
		})
	})
}

func describeTable(ctx context.Context, w *workspace.Workspace, environment, name string) (state TableState, err error) {
	tables, err := w.Tables(ctx, environment)
	if err != nil {
		return state, err
	}
	if state.TableInfo, err = w.DescribeTable(ctx, plan.Request{Environment: environment}, name); err != nil {
		return state, err
	}
	spec, _ := w.TableSpec(ctx, name) // what is wrong with it is among the problems
	stamp, err := tables.Stamp(ctx, spec)
	state.Stamp = digest.Of(spec, stamp)
	return state, err
}
