package preview

import (
	"context"
	"errors"

	"penstock/internal/diag"
	"penstock/internal/explore"
	"penstock/internal/plan"
	"penstock/internal/quote"
	"penstock/internal/sample"
	"penstock/internal/workspace"
)

// Matches tells how many rows a look has.
type Matches struct {
	Rows  int64            `json:"rows"`
	Unfit *diag.Diagnostic `json:"unfit,omitempty"`
}

// Count counts a look's rows, and stops what the panel asked for before.
func (s *Service) Count(ctx context.Context, panel string, look Look) (matches Matches, err error) {
	if look.View != nil { // the engine would sort the rows only to count them
		unsorted := *look.View
		look.View, unsorted.Sort = &unsorted, nil
	}
	err = s.withRows(ctx, panel, look, func(ctx context.Context, sc *scene, rows *explore.Rows) error {
		return s.sampling(ctx, sc, rows, func(ctx context.Context) (err error) {
			matches.Rows, err = rows.Count(ctx)
			return err
		})
	})
	if unfit, ok := errors.AsType[*explore.Unfit](err); ok {
		matches.Unfit, err = unfit.Diagnostic, nil
	}
	return matches, err
}

func (s *Service) withRows(ctx context.Context, panel string, look Look, work func(context.Context, *scene, *explore.Rows) error) error {
	return s.inPanel(ctx, panel, look.Drafts, func(ctx context.Context, w *workspace.Workspace, watcher *watcher) error {
		_, err := look.staged(ctx, w, workspace.Browsing(), watcher, func(sc *scene) error {
			rows, err := s.choose(ctx, sc, look)
			if err != nil {
				return err
			}
			return work(ctx, sc, rows)
		})
		return err
	})
}

// choose opens a look's rows, and stores those that would otherwise not be the grid's. A large draft is not worth the wait.
func (s *Service) choose(ctx context.Context, sc *scene, look Look) (*explore.Rows, error) {
	rows, _, err := sc.open(ctx, look.Target)
	if err == nil {
		err = rows.Choose(ctx, sc.compiler, look.Sample, look.Search)
	}
	if err == nil && (look.Sample.Rows == sample.Random || (!rows.Step().Large() && rows.Draws(ctx))) {
		err = s.store(ctx, sc, rows)
	}
	return rows, err
}

// SQL is a look's sample as the query of a sql node.
func (s *Service) SQL(ctx context.Context, look Look) (section Section, err error) {
	if look.Failing != "" {
		return section, diag.Usagef("no node can read the rows that fail a test").Hintf("copy the test's own query")
	}
	err = s.quickly(ctx, look.Target, false, func(ctx context.Context, sc *scene) error {
		rows, _, err := sc.open(ctx, look.Target)
		if err == nil {
			section.SQL = sample.Choice{Sample: look.Sample}.SQL(sc.nameInSQL(look.Box), rows.Columns)
		}
		return err
	})
	return section, err
}

// nameInSQL is what a sql node of the pipe would call a box.
func (sc *scene) nameInSQL(id string) string {
	if sc.canvas == nil {
		return quote.Name(id)
	}
	box := sc.canvas.Box(id)
	if box.Of != "" {
		return quote.Name(box.Of) + "." + quote.Name(box.Name[len(box.Of)+1:])
	}
	if box.Role == plan.PipeRole {
		return quote.Name(box.Name) + box.Step.Call()
	}
	return quote.Name(box.Name)
}
