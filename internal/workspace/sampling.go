package workspace

import (
	"context"

	"penstock/internal/compute"
	"penstock/internal/explore"
	"penstock/internal/plan"
	"penstock/internal/present"
	"penstock/internal/stats"
)

// Browsing is Looking for rows that are stored to be looked at again. The editor and the command line then
// see the same answer of a pinned step that no run has drawn.
func Browsing() compute.Policy {
	policy := Looking(compute.Everything)
	policy.Tentative = true
	return policy
}

// View opens a target's current rows through one of its saved views.
func (w *Workspace) View(ctx context.Context, request plan.Request, target, name string, monitor compute.Monitor) (*explore.Rows, error) {
	views, err := present.ReadViews(w.Files, nil)
	if err != nil {
		return nil, err
	}
	rows, compiler, err := w.browse(ctx, request, target, plan.View{}, monitor)
	if err != nil {
		return nil, err
	}
	view, err := views.Find(rows.Step().Address, name)
	if err != nil {
		return nil, err
	}
	return rows, rows.Choose(ctx, compiler, view.Sample, "")
}

// Statistics describes the columns of a target or a file.
func (w *Workspace) Statistics(ctx context.Context, request plan.Request, target string, view plan.View, monitor compute.Monitor) (stats.Statistics, error) {
	rows, _, err := w.browse(ctx, request, target, view, monitor)
	if err != nil {
		return stats.Statistics{}, err
	}
	return rows.Statistics(ctx)
}

func (w *Workspace) browse(ctx context.Context, request plan.Request, target string, view plan.View, monitor compute.Monitor) (*explore.Rows, *plan.Compiler, error) {
	p, err := w.session(ctx, request, func(c *plan.Compiler) (*plan.Plan, error) { return c.Look(ctx, target, view) }, Browsing(), monitor)
	if err != nil {
		return nil, nil, err
	}
	rows, err := explore.Open(ctx, p.session, p.Plan)
	return rows, p.compiler, err
}
