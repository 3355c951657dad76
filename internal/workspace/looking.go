package workspace

import (
	"context"
	"slices"

	"penstock/internal/compute"
	"penstock/internal/diag"
	"penstock/internal/explore"
	"penstock/internal/plan"
	"penstock/internal/present"
)

// Check returns every problem in the targets, or in the whole project, and the plan that it checked.
func (w *Workspace) Check(ctx context.Context, request plan.Request, targets []string, monitor compute.Monitor) (*plan.Plan, diag.List, error) {
	p, err := w.session(ctx, request, ofTargets(ctx, targets, true), Looking(compute.Nothing), monitor)
	if err != nil {
		return nil, nil, err
	}
	problems, err := explore.Check(ctx, p.session, p.Plan)
	if len(targets) == 0 {
		problems = append(problems, present.Check(w.Files)...)
	}
	return p.Plan, slices.Concat(w.Project.Strays, problems), err
}

// UnitTests runs the unit tests of the targets, or of the whole project.
func (w *Workspace) UnitTests(ctx context.Context, request plan.Request, targets []string, monitor compute.Monitor) ([]explore.Outcome, error) {
	var tests []*plan.UnitTest
	p, err := w.session(ctx, request, func(c *plan.Compiler) (p *plan.Plan, err error) {
		p, tests, err = c.UnitTests(ctx, targets)
		return p, err
	}, Looking(compute.Nothing), monitor)
	outcomes := make([]explore.Outcome, len(tests))
	for i := 0; i < len(tests) && err == nil; i++ {
		outcomes[i], err = explore.UnitTest(ctx, p.session, tests[i], w.Store.Scratch)
	}
	return outcomes, err
}

// Look opens the current rows of a target or a file.
func (w *Workspace) Look(ctx context.Context, request plan.Request, target string, view plan.View, monitor compute.Monitor) (*explore.Rows, error) {
	return w.rows(ctx, request, compute.Everything, monitor, func(c *plan.Compiler) (*plan.Plan, error) { return c.Look(ctx, target, view) })
}

// Query opens the rows of a SELECT over the sources and shared pipes.
func (w *Workspace) Query(ctx context.Context, request plan.Request, sql string, monitor compute.Monitor) (*explore.Rows, error) {
	return w.rows(ctx, request, compute.Everything, monitor, func(c *plan.Compiler) (*plan.Plan, error) { return c.Query(ctx, sql) })
}

// Script gives a target as SQL that needs nothing from the cache's results.
func (w *Workspace) Script(ctx context.Context, request plan.Request, target string, monitor compute.Monitor) (string, error) {
	rows, err := w.rows(ctx, request, compute.Nothing, monitor, func(c *plan.Compiler) (*plan.Plan, error) { return c.Look(ctx, target, plan.View{}) })
	if err != nil {
		return "", err
	}
	return rows.Script(w.Project.Zone.String()), nil
}

func (w *Workspace) rows(ctx context.Context, request plan.Request, reuse compute.Reuse, monitor compute.Monitor, how compile) (*explore.Rows, error) {
	p, err := w.session(ctx, request, how, Looking(reuse), monitor)
	if err != nil {
		return nil, err
	}
	return explore.Open(ctx, p.session, p.Plan)
}
