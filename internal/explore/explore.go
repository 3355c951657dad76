// Package explore looks at a plan: its problems, its rows and its SQL. It writes no destination.
package explore

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"penstock/internal/compute"
	"penstock/internal/diag"
	"penstock/internal/format/output"
	"penstock/internal/plan"
	"penstock/internal/quote"
	"penstock/internal/source"
	"penstock/internal/tabular"
)

// Check binds every step and test of the plan, and returns all that is wrong.
func Check(ctx context.Context, session *compute.Session, p *plan.Plan) (diag.List, error) {
	var problems diag.List
	for _, step := range p.Steps {
		if _, err := session.Bind(ctx, step); err != nil {
			return nil, err
		}
		if err := session.BindChecks(ctx, step.Checks); err != nil {
			return nil, err
		}
		problems = append(problems, session.Problems(step)...)
	}
	return problems.Sorted(), nil
}

// Rows are those of a plan's one goal, bound and ready to be computed.
type Rows struct {
	Columns []tabular.Column

	session *compute.Session
	goal    *plan.Step
}

// Open binds the plan's goal. The error is a diag.List if the project is at fault.
func Open(ctx context.Context, session *compute.Session, p *plan.Plan) (*Rows, error) {
	goal := p.Goals[0]
	if _, err := session.Bind(ctx, goal); err != nil {
		return nil, err
	}
	var problems diag.List
	for _, step := range p.Steps {
		problems = append(problems, session.Problems(step)...)
	}
	if len(problems) > 0 {
		return nil, problems.Sorted()
	}
	return &Rows{Columns: session.Columns(goal), session: session, goal: goal}, nil
}

// Write sends the rows through a scratch file, so that they need not fit in memory.
func (r *Rows) Write(ctx context.Context, to io.Writer, format output.Format, scratch string) (rows int64, err error) {
	copies := []compute.Copy{{Rows: r.goal.Rows(), For: r.goal, Format: format, Path: scratch}}
	var outcome compute.Outcome
	err = r.compute(ctx, func() (err error) {
		outcome, err = r.session.Execute(ctx, compute.Work{Copies: copies})
		return err
	})
	if err != nil {
		return 0, err
	}
	return outcome.Rows[r.goal.Rows()], r.session.Finish(ctx, to, copies, []string{output.DefaultSheet}, outcome.Rows)
}

// Source tells how the goal is read, if it is a source.
func (r *Rows) Source() (*source.Source, *source.Table) {
	if r.goal.Source == nil {
		return nil, nil
	}
	return r.goal.Source, r.session.Table(r.goal)
}

// compute stores the checkpoints on the way, so that the next look is quick, and then runs last.
// As in a run, a fused failure is tried again node by node.
func (r *Rows) compute(ctx context.Context, last func() error) error {
	fusion := r.session.Fuse()
	fusion.Read(r.goal.Rows())
	nodes := slices.DeleteFunc(fusion.Steps, func(step *plan.Step) bool {
		return step.Node == "" || r.session.Locate(ctx, step)
	})
	err := r.storeCheckpoints(ctx, nodes)
	if err == nil {
		err = last()
	}
	if problem, ok := errors.AsType[*diag.Diagnostic](err); !ok || problem.Code != diag.Compute || len(nodes) == 0 {
		return err
	}
	for _, step := range nodes {
		if r.session.Locate(ctx, step) {
			continue
		}
		if _, err := r.session.Execute(ctx, compute.Work{Hold: []*plan.Step{step}}); err != nil {
			if problem, ok := errors.AsType[*diag.Diagnostic](err); ok {
				problem.Node, problem.Message = step.Name, step.Name+" failed: "+problem.Message
			}
			return err
		}
	}
	return last()
}

func (r *Rows) storeCheckpoints(ctx context.Context, nodes []*plan.Step) error {
	// Only a run makes a draw, so nothing below a pinned step that no run has stored is kept.
	undrawn := map[*plan.Step]bool{}
	var work compute.Work
	for _, step := range nodes {
		undrawn[step] = step.Pinned() || slices.ContainsFunc(step.Inputs, func(input *plan.Step) bool { return undrawn[input] })
		if step.Checkpoint() && !undrawn[step] {
			work.Hold = append(work.Hold, step)
		}
	}
	outcome, err := r.session.Execute(ctx, work)
	for _, step := range work.Hold {
		// A full cache disk is no reason to show nothing.
		if rows := outcome.Rows[step]; err == nil && r.session.Small(step, rows) && r.session.Store(ctx, step, rows) == nil {
			r.session.Accept(step, compute.Result{Rows: &rows, Whole: true})
		}
	}
	return err
}

// Script is the goal as SQL for a DuckDB shell, from the sources on.
func (r *Rows) Script(timezone string) string {
	fusion := r.session.Fuse()
	var sql diag.Text
	if export := r.goal.Export; export != nil && export.Format.Final() {
		sql = fusion.Only(r.session.Write(fusion, compute.Copy{Rows: r.goal.Rows(), For: r.goal, Format: export.Format, Path: export.Path}))
	} else {
		sql = fusion.With(diag.Text{Value: "SELECT * FROM " + fusion.Read(r.goal.Rows())})
	}
	return "SET TimeZone = " + quote.Text(timezone) + ";\n" + strings.TrimSpace(fusion.Values.Inline(sql.Value)) + ";\n"
}
