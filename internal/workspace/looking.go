package workspace

import (
	"context"
	"math"
	"slices"
	"time"

	"penstock/internal/compute"
	"penstock/internal/diag"
	"penstock/internal/explore"
	"penstock/internal/plan"
	"penstock/internal/source"
)

const anyAge = time.Duration(math.MaxInt64)

// looking downloads a URL only if there is no copy of it.
func looking(reuse compute.Reuse) compute.Policy {
	return compute.Policy{Reuse: reuse, Downloads: source.Downloads{MaxAge: anyAge}}
}

// Check returns every problem in the targets, or in the whole project, and the plan that it checked.
func (w *Workspace) Check(ctx context.Context, request plan.Request, targets []string, monitor compute.Monitor) (*plan.Plan, diag.List, error) {
	compiler, err := w.compiler(request)
	if err != nil {
		return nil, nil, err
	}
	p, err := compiler.Targets(ctx, targets, true)
	if err != nil {
		return nil, nil, err
	}
	session, err := compute.Start(ctx, w.engine, w.Store, p, looking(compute.Nothing), monitor)
	if err != nil {
		return nil, nil, err
	}
	problems, err := explore.Check(ctx, session, p)
	return p, slices.Concat(w.Project.Strays, problems), err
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

func (w *Workspace) rows(ctx context.Context, request plan.Request, reuse compute.Reuse, monitor compute.Monitor, compile func(*plan.Compiler) (*plan.Plan, error)) (*explore.Rows, error) {
	compiler, err := w.compiler(request)
	if err != nil {
		return nil, err
	}
	p, err := compile(compiler)
	if err != nil {
		return nil, err
	}
	session, err := compute.Start(ctx, w.engine, w.Store, p, looking(reuse), monitor)
	if err != nil {
		return nil, err
	}
	return explore.Open(ctx, session, p)
}
