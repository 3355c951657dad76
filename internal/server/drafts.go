package server

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"penstock/internal/edit"
	"penstock/internal/plan"
	"penstock/internal/preview"
	"penstock/internal/workspace"
)

// Change is what is open, with edits to one of its drafts.
type Change struct {
	preview.Subject
	File  string      `json:"file,omitempty"`
	Edits []edit.Edit `json:"edits,omitempty"`
}

// Bundle is a Python script that runs a pipe.
type Bundle struct {
	Script string `json:"script"`
}

type aboutSubject struct{ Body preview.Subject }

func (s *Server) draftRoutes(api huma.API) {
	route(api, "POST /api/draft", "edit-draft", "Apply edits to a draft, and give its graph", func(ctx context.Context, in *struct{ Body Change }) (preview.Draft, error) {
		return s.previews.Draft(ctx, in.Body.Subject, in.Body.File, in.Body.Edits)
	})
	route(api, "POST /api/check", "check-draft", "Validate a draft, and give its columns and its SQL", func(ctx context.Context, in *aboutSubject) (preview.Checked, error) {
		return s.previews.Check(ctx, in.Body)
	})
	route(api, "POST /api/bundle", "bundle", "Export a pipe as a Python script", func(ctx context.Context, in *aboutSubject) (bundle Bundle, err error) {
		err = s.previews.Use(ctx, in.Body.Drafts, func(w *workspace.Workspace) error {
			script, err := w.Bundle(ctx, plan.Request{Environment: in.Body.Environment}, in.Body.Pipe)
			bundle.Script = string(script)
			return err
		})
		return bundle, err
	})
}
