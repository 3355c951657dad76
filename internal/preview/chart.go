package preview

import (
	"context"
	"errors"

	"penstock/internal/chart"
	"penstock/internal/diag"
	"penstock/internal/explore"
	"penstock/internal/sample"
	"penstock/internal/view"
)

// Charting asks for a chart of all of a target's rows.
type Charting struct {
	Target
	Chart chart.Chart `json:"chart"`
}

// Charted has no figure if the rows have a problem, or if the chart does not suit them.
type Charted struct {
	Figure   *chart.Figure    `json:"figure,omitempty"`
	Sample   []string         `json:"sample,omitempty" doc:"The sources of which only a development sample was read."`
	Warnings []string         `json:"warnings,omitempty" doc:"About the rows."`
	Problems []Problem        `json:"problems"`
	Unfit    *diag.Diagnostic `json:"unfit,omitempty"`
}

// Chart computes a chart, and stops what the panel asked for before.
func (s *Service) Chart(ctx context.Context, panel string, c Charting) (charted Charted, err error) {
	if c.View != nil {
		c.View = &view.View{Source: c.View.Source, Params: c.View.Params, Fields: c.View.Fields, Filters: c.View.Filters}
	}
	c.Failing = ""
	err = s.withRows(ctx, panel, Look{Target: c.Target}, func(ctx context.Context, sc *scene, rows *explore.Rows) error {
		figure, err := rows.Chart(ctx, c.Chart)
		if err != nil {
			return err
		}
		charted.Figure, charted.Sample = &figure, samples(rows.Step())
		if !c.Stale {
			err = sc.session.Recall(ctx, rows.Step())
		}
		for _, note := range sc.watcher.about(nil) {
			charted.Warnings = append(charted.Warnings, note.Message)
		}
		return err
	})
	if misfit, ok := errors.AsType[*chart.Misfit](err); ok {
		charted.Unfit, err = misfit.Diagnostic, nil
	}
	charted.Problems, err = placer{}.asProblems(err)
	return charted, err
}

// Listing asks for the values of a column.
type Listing struct {
	Target
	Column string `json:"column"`
	Search string `json:"search,omitempty"`
}

// Values lists a column's values, and stops what the panel asked for before.
func (s *Service) Values(ctx context.Context, panel string, l Listing) (values sample.Values, err error) {
	if l.View != nil {
		l.View = new(unfiltered(*l.View))
	}
	err = s.withRows(ctx, panel, Look{Target: l.Target}, func(ctx context.Context, _ *scene, rows *explore.Rows) error {
		values, err = rows.Values(ctx, l.Column, l.Search)
		return err
	})
	return values, err
}
