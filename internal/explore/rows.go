package explore

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"penstock/internal/compute"
	"penstock/internal/diag"
	"penstock/internal/format/output"
	"penstock/internal/plan"
	"penstock/internal/quote"
	"penstock/internal/sample"
	"penstock/internal/source"
	"penstock/internal/sqlast"
	"penstock/internal/tabular"
)

// Rows are those of a step, bound and ready to be computed.
type Rows struct {
	Columns []tabular.Column
	// Limit, if set, is the most rows that Write gives.
	Limit   int
	session *compute.Session
	goal    *plan.Step
	choice  *sample.Choice
}

// Open binds the plan's goal. The error is a diag.List if the project is at fault.
func Open(ctx context.Context, session *compute.Session, p *plan.Plan) (*Rows, error) {
	if _, err := session.Bind(ctx, p.Goals[0]); err != nil {
		return nil, err
	}
	if problems := session.ProblemsIn(p); len(problems) > 0 {
		return nil, problems.Sorted()
	}
	return Of(session, p.Goals[0]), nil
}

// Of gives the rows of a step that has been bound.
func Of(session *compute.Session, step *plan.Step) *Rows {
	return &Rows{Columns: session.Columns(step.Rows()), session: session, goal: step}
}

// Step is the one that gives the rows, which for an export is its input.
func (r *Rows) Step() *plan.Step { return r.goal.Rows() }

// Write sends the rows through a scratch file, so that they need not fit in memory.
func (r *Rows) Write(ctx context.Context, to io.Writer, format output.Format, scratch string) (rows int64, err error) {
	copies := []compute.Copy{{Rows: r.Step(), For: r.goal, Format: format, Path: scratch}}
	if r.choice != nil || r.Limit > 0 || r.Draws(ctx) {
		rows, err = r.copyChosen(ctx, copies[0])
	} else {
		err = r.session.Reach(ctx, r.Step(), func() error {
			outcome, err := r.session.Execute(ctx, compute.Work{Copies: copies})
			rows = outcome.Rows[r.Step()]
			return err
		})
	}
	if err != nil {
		return 0, err
	}
	return rows, r.session.Finish(ctx, to, copies, []string{output.DefaultSheet}, map[*plan.Step]int64{r.Step(): rows})
}

func (r *Rows) copyChosen(ctx context.Context, c compute.Copy) (int64, error) {
	table, err := r.Store(ctx)
	if err != nil {
		return 0, err
	}
	selection, err := table.Select(r.chosen())
	if err != nil {
		return 0, err
	}
	if r.Limit > 0 {
		selection.SQL = fmt.Sprintf("FROM (%s\n) LIMIT %d", selection.SQL, r.Limit)
	}
	return r.session.CopyChosen(ctx, c, selection)
}

// Store puts the rows in the cache unless they are there, which gives each a place that it keeps.
func (r *Rows) Store(ctx context.Context) (sample.Table, error) {
	table, err := r.session.Stored(ctx, r.Step())
	if err != nil || table.Edition != "" {
		return table, err
	}
	if err := r.session.Secure(ctx, r.Step()); err != nil {
		return table, err
	}
	if table, err = r.session.Stored(ctx, r.Step()); err == nil && table.Edition == "" {
		err = errors.New("the rows were stored in the cache, but cannot be read from it")
	}
	return table, err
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
	text := strings.TrimSpace(fusion.Values.Inline(sql.Value))
	return "SET TimeZone = " + quote.Text(timezone) + ";\n" + r.session.Attachments(fusion) + sqlast.StateMacros(text) + text + ";\n"
}
