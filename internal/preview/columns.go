package preview

import (
	"context"
	"errors"
	"slices"
	"strings"

	"penstock/internal/compute"
	"penstock/internal/diag"
	"penstock/internal/explore"
	"penstock/internal/plan"
	"penstock/internal/present"
	"penstock/internal/stats"
	"penstock/internal/tabular"
	"penstock/internal/workspace"
)

// Columns describes a target without reading its rows.
type Columns struct {
	Address     string   `json:"address"`
	Description string   `json:"description"`
	Columns     []Column `json:"columns"`
	// Previous is empty unless an earlier run gave the node another result.
	Previous   []tabular.Column  `json:"previous,omitempty"`
	Statistics *stats.Statistics `json:"statistics,omitempty" doc:"Only if they have been computed."`
	Problem    string            `json:"problem,omitempty" doc:"Why the descriptions cannot be read."`
}

// Column has its own description, or else that of the column whose values it passes on.
type Column struct {
	tabular.Column
	State         string `json:"state,omitempty" doc:"Set for a state, to its own type. The other is that of its value."`
	Description   string `json:"description"`
	InheritedFrom string `json:"inherited_from,omitempty"`
}

// Columns lists a target's columns with all that is known of them.
func (s *Service) Columns(ctx context.Context, t Target) (described Columns, err error) {
	t.Failing = ""
	err = s.quickly(ctx, t, true, func(ctx context.Context, sc *scene) error {
		rows, standing, err := sc.open(ctx, t)
		if err != nil {
			return err
		}
		manual, unread := present.ReadDocumentation(sc.Files, t.Moves)
		step := rows.Step()
		described = Columns{Address: step.Address, Description: manual.At(step.Address).Description, Statistics: sc.session.Statistics(step)}
		if unread != nil {
			described.Problem = unread.Error()
		}
		heritage := heritage{sc.session, manual, map[*plan.Step][]Column{}}
		if described.Columns, err = heritage.of(ctx, step); err != nil {
			return err
		}
		status, err := sc.status(ctx, sc.step.Rows())
		if standing.State == "preview" {
			status.Before = status.Last
		}
		previous, _ := sc.session.CreditOf(status.Before)
		described.Previous = tabular.Shown(previous.Columns)
		return err
	})
	return described, err
}

// heritage hands descriptions down from step to step.
type heritage struct {
	session *compute.Session
	manual  present.Manual
	known   map[*plan.Step][]Column
}

func (h heritage) of(ctx context.Context, step *plan.Step) ([]Column, error) {
	if columns, ok := h.known[step]; ok {
		return columns, nil
	}
	origins, err := h.session.Origins(ctx, step)
	if err != nil {
		return nil, err
	}
	own, columns := h.manual.At(step.Address), []Column{}
	for i, column := range h.session.Columns(step) {
		columns = append(columns, Column{Column: column.Shown(), Description: own.Of(column.Name)})
		if column.IsState() {
			columns[i].State = column.Type
		}
		for j := 0; i < len(origins) && j < len(origins[i]) && columns[i].Description == ""; j++ {
			if err := h.inherit(ctx, &columns[i], origins[i][j]); err != nil {
				return nil, err
			}
		}
	}
	h.known[step] = columns
	return columns, nil
}

func (h heritage) inherit(ctx context.Context, heir *Column, origin compute.Origin) error {
	above, err := h.of(ctx, origin.Step)
	if i := slices.IndexFunc(above, func(c Column) bool { return strings.EqualFold(c.Name, origin.Column) }); i >= 0 && above[i].Description != "" {
		if heir.Description, heir.InheritedFrom = above[i].Description, above[i].InheritedFrom; heir.InheritedFrom == "" {
			heir.InheritedFrom = origin.Step.Name + "." + above[i].Name
		}
	}
	return err
}

// Statistics computes those of a target, unless they are kept, and stops what the panel asked for before.
func (s *Service) Statistics(ctx context.Context, panel string, t Target) (statistics stats.Statistics, err error) {
	t.Failing = ""
	err = s.withRows(ctx, panel, Look{Target: t}, func(ctx context.Context, sc *scene, rows *explore.Rows) error {
		if err := s.store(ctx, sc, rows); err != nil {
			return err
		}
		return s.sampling(ctx, sc, rows, func(ctx context.Context) (err error) {
			statistics, err = rows.Statistics(ctx)
			return err
		})
	})
	if slow, ok := errors.AsType[*explore.Unfit](err); ok {
		err = diag.Usagef("%s", slow.Message).Hintf("`penstock stats` has no time limit, and the editor shows what it finds")
	}
	return statistics, err
}

// quickly stages a target for work that reads no rows. With SQL, even stored steps are bound, so that they have it.
func (s *Service) quickly(ctx context.Context, t Target, withSQL bool, work func(context.Context, *scene) error) error {
	return s.limited(ctx, "the check", func(ctx context.Context) error {
		return s.checks.Use(ctx, t.Drafts, func(w *workspace.Workspace) error {
			policy := workspace.Browsing()
			policy.Rebind = withSQL
			_, err := t.staged(ctx, w, policy, &watcher{}, func(sc *scene) error { return work(ctx, sc) })
			return err
		})
	})
}
