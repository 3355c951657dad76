// Package explore looks at a plan: its problems, its rows and its SQL. It writes no destination.
package explore

import (
	"context"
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
	problems := slices.Clone(p.Strays)
	for _, step := range p.Steps {
		// A stand-in for a param would give a pivot the wrong columns.
		if step.Wave > 0 && p.CheckOnly[step] != "" {
			problems = append(problems, step.Problems...)
			continue
		}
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
	if problems := session.ProblemsIn(p); len(problems) > 0 {
		return nil, problems.Sorted()
	}
	return &Rows{Columns: session.Columns(goal), session: session, goal: goal}, nil
}

// Write sends the rows through a scratch file, so that they need not fit in memory.
func (r *Rows) Write(ctx context.Context, to io.Writer, format output.Format, scratch string) (rows int64, err error) {
	copies := []compute.Copy{{Rows: r.goal.Rows(), For: r.goal, Format: format, Path: scratch}}
	var outcome compute.Outcome
	err = r.session.Reach(ctx, r.goal.Rows(), func() (err error) {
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

// Script is the goal as SQL for a DuckDB shell, from the sources on.
func (r *Rows) Script(timezone string) string {
	fusion := r.session.FuseFromSources()
	var sql diag.Text
	if export := r.goal.Export; export != nil && export.Format.Final() {
		sql = fusion.Only(r.session.Write(fusion, compute.Copy{Rows: r.goal.Rows(), For: r.goal, Format: export.Format, Path: export.Path}))
	} else {
		sql = fusion.With(diag.Text{Value: "SELECT * FROM " + fusion.Read(r.goal.Rows())})
	}
	return "SET TimeZone = " + quote.Text(timezone) + ";\n" + strings.TrimSpace(fusion.Values.Inline(sql.Value)) + ";\n"
}
