package workspace

import (
	"context"

	"penstock/internal/compute"
	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/explore"
	"penstock/internal/plan"
	"penstock/internal/run"
	"penstock/internal/secret"
	"penstock/internal/table"
)

// Follow brings one table up to date with the others as they are, and leaves no trace of the run.
// There is no plan if the table has gone.
func (w *Workspace) Follow(ctx context.Context, environment, name string) (*run.Report, *plan.Plan, error) {
	t := w.Project.Table(name)
	if t == nil {
		return &run.Report{}, nil, nil
	}
	p, err := w.plan(plan.Request{Environment: environment}, func(c *plan.Compiler) (*plan.Plan, error) { return c.Writers(ctx, t) })
	if err != nil {
		return nil, nil, w.Hiding(p.compiler, err)
	}
	report, err := run.Run(ctx, w.engine, w.Store, p.Plan, run.Options{Following: true, MayRead: w.mayRead, Workers: workers(),
		Secrets: secret.Among(w.Project, p.compiler.Variables()), Watcher: unwatched{}})
	return report, p.Plan, err
}

type unwatched struct{}

func (unwatched) Event(run.Event)                      {}
func (unwatched) Begin(string) (func(float64), func()) { return nil, func() {} }
func (unwatched) Note(*plan.Step, bool, string)        {}

// DeleteRows takes the rows that match a condition out of a table, other than those of the pipes that write to it.
func (w *Workspace) DeleteRows(ctx context.Context, request plan.Request, name, where string) (deleted int64, err error) {
	t, err := TableNamed(w.Project, name)
	if err != nil {
		return 0, err
	}
	if len(t.Columns) == 0 && t.Of == nil {
		return 0, diag.Usagef("all the rows of %q come from pipe %q, and are kept equal to its output", t.Name, t.Writers[0].Name).
			Hintf("delete them from its input, or filter them out in the pipe")
	}
	p, err := w.session(ctx, request, ofTargets(ctx, []string{"source:" + t.Name}, false), Looking(compute.Everything), unwatched{})
	if err != nil {
		return 0, err
	}
	if _, err := explore.Open(ctx, p.session, p.Plan); err != nil {
		return 0, err
	}
	step := p.Goals[0]
	condition, values, err := p.compiler.Condition(ctx, "--where", where)
	if err == nil {
		err = p.session.BindCondition(ctx, step, condition, values)
	}
	if err != nil {
		return 0, err
	}
	kept := step.Source.Kept
	note := secret.Among(w.Project, p.compiler.Variables()).Text("where " + where)
	return kept.Store.Delete(ctx, w.engine, kept.Spec, table.Deletion{Where: duck.Statement{SQL: condition.Value, Values: values.Bound()}, Note: note, Spared: kept.Writers})
}
