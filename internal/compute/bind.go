package compute

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"penstock/internal/diag"
	"penstock/internal/digest"
	"penstock/internal/duck"
	"penstock/internal/plan"
	"penstock/internal/quote"
	"penstock/internal/table"
	"penstock/internal/tabular"
)

// Bind finds the columns of a step and of what it reads, without computing a row. Each step gets an
// empty table in the schema `work`, and its readers are bound against that, so the cost does not
// grow with the length of a chain. It reports whether the step is sound; Problems says why not.
func (s *Session) Bind(ctx context.Context, step *plan.Step) (bool, error) {
	st := s.states[step]
	st.binding.Do(func() {
		if len(st.problems) > 0 { // its download failed
			return
		}
		err := s.bind(ctx, step, st)
		if st.problems = diag.In(err); st.problems == nil {
			st.failure = err
		}
		for _, problem := range st.problems {
			if problem.Node == "" { // or else it is that of a node above, which a pivot computed
				step.Claim(problem)
			}
		}
		if err != nil {
			st.columns = nil
		}
	})
	return st.columns != nil, st.failure
}

// BindChecks is Bind for the step's tests and messages.
func (s *Session) BindChecks(ctx context.Context, checks []*plan.Check) error {
	for _, check := range checks {
		// A query behind a screen is seldom needed, and Confirm binds it.
		if check.ScreensApart() {
			continue
		}
		if _, err := s.Bind(ctx, check.Fused()); err != nil {
			return err
		}
		if st := s.states[check.Query]; st.columns != nil && check.Message && !tabular.Has(st.columns, "message") {
			st.problems = diag.List{check.Place.Errorf(diag.Bind, "a message needs a column named \"message\"").
				Hintf("write SELECT 'info' AS level, … AS message")}
		}
	}
	return nil
}

// Problems lists what is known to be wrong with the step itself, or with its checks.
func (s *Session) Problems(step *plan.Step) diag.List {
	problems := slices.Concat(step.Problems, s.states[step].problems)
	for _, check := range step.Checks {
		for _, problem := range s.states[check.Fused()].problems {
			step.Claim(problem)
			problems = append(problems, problem)
		}
	}
	return problems
}

// ProblemsIn lists those of every step of the plan. It is never nil.
func (s *Session) ProblemsIn(p *plan.Plan) diag.List {
	problems := diag.List{}
	for _, step := range p.Steps {
		problems = append(problems, s.Problems(step)...)
	}
	return problems
}

// Columns returns the columns of a step that has been bound.
func (s *Session) Columns(step *plan.Step) []tabular.Column { return s.states[step].columns }

func (s *Session) bind(ctx context.Context, step *plan.Step, st *state) (err error) {
	if !step.Compiled() {
		return nil
	}
	if step.Source != nil {
		return s.bindSource(ctx, step, st)
	}
	if !s.policy.Rebind && s.Locate(ctx, step) && !s.spelt[step] {
		st.columns, err = s.storedColumns(ctx, st)
		return err
	} else if st.failure != nil {
		return st.failure
	}
	sound := true
	for _, other := range step.Binds() {
		if s.states[other] == nil {
			continue // an owner that is not in the plan
		}
		bound, err := s.Bind(ctx, other)
		if sound = sound && bound; err != nil {
			return err
		}
	}
	switch {
	case !sound:
		return nil
	case step.Writes():
		st.columns = s.states[step.Rows()].columns
		return declaredFit(step, st.columns)
	case step.Making != nil:
		if step.SQL, err = s.build(ctx, step); err != nil {
			return err
		}
		step.Values = step.Values.UsedIn(step.SQL.Value)
	}
	return s.bindQuery(ctx, step, st)
}

// declaredFit checks the columns that a step writes against its table's definition.
func declaredFit(step *plan.Step, columns []tabular.Column) error {
	if step.To == nil {
		return nil
	}
	for _, column := range columns {
		if len(step.To.Columns) > 0 && !tabular.Has(step.To.Columns, column.Name) {
			return step.Place.Errorf(diag.Bind, "table %q has no column %q", step.To.Name, column.Name).
				Hintf("add `%s: %s` to its columns, or leave it out of the pipe's output", column.Name, column.Type)
		}
	}
	_, err := step.To.ColumnsWith([]table.Written{{Writer: step.Pipe, Columns: columns}})
	for _, problem := range diag.In(err) {
		problem.Span, problem.Code = step.Place.Span(), diag.Bind
	}
	return err
}

// overEmpty puts empty tables with the inputs' columns before a statement of the step's.
func (s *Session) overEmpty(step *plan.Step, sql diag.Text) (diag.Text, map[string]any) {
	fusion := plan.Fuse(func(input *plan.Step) string {
		if input.Source == nil && s.states[input].located != "" {
			return s.states[input].located
		}
		return "FROM " + s.states[input].shape.Name
	})
	for _, input := range step.Inputs {
		fusion.Read(input)
	}
	fusion.Values = step.Values.UsedIn(sql.Value)
	return fusion.With(sql), fusion.Values.Bound()
}

func (s *Session) describe(ctx context.Context, step *plan.Step, sql diag.Text) ([]tabular.Column, error) {
	statement, values := s.overEmpty(step, sql.Format("FROM (DESCRIBE (%s\n))", sql))
	columns, err := s.engine.Shape(ctx, duck.Statement{SQL: statement.Value, Values: values})
	return columns, s.explainBind(ctx, step, statement, sql, err)
}

func (s *Session) bindQuery(ctx context.Context, step *plan.Step, st *state) (err error) {
	rows, values := s.overEmpty(step, step.SQL.Format("FROM (%s\n)", step.SQL))
	st.shape = shapeTable(step, duck.Statement{SQL: rows.Value, Values: values})
	create := step.Place.Format("CREATE OR REPLACE TABLE %s AS %s WITH NO DATA", diag.Text{Value: st.shape.Name}, rows)
	// Each of the two statements binds the SQL anew, so they run side by side.
	var creating errgroup.Group
	if !st.unread {
		creating.Go(func() error { return s.engine.Ensure(ctx, st.shape, duck.Statement{SQL: create.Value, Values: values}) })
	}
	st.columns, err = s.describe(ctx, step, step.SQL)
	created := creating.Wait()
	if err != nil {
		return err
	}
	if problem := repeatedColumn(step, st.columns); problem != nil {
		return problem
	}
	// The faster form is taken only if it binds to the very same columns.
	if faster, ok := step.ComputeEarly(s.Columns); ok {
		if columns, err := s.describe(ctx, step, faster); err == nil && slices.Equal(columns, st.columns) {
			step.SQL = faster
		}
	}
	return s.explainBind(ctx, step, create, step.SQL, created)
}

// shapeTable is named by what defines it, so an engine that has bound the same before need not again.
func shapeTable(step *plan.Step, definition duck.Statement) duck.Object {
	return duck.Object{Name: "work." + quote.Name(digest.Of(step.Table, definition.Hash()))}
}

// repeatedColumn finds two columns of one name. DuckDB would rename the second, and say nothing.
func repeatedColumn(step *plan.Step, columns []tabular.Column) *diag.Diagnostic {
	seen := map[string]bool{}
	for _, column := range columns {
		if seen[strings.ToLower(column.Name)] {
			problem := step.SQL.Errorf(diag.Bind, "%s gives two columns named %q", describeStep(step), column.Name)
			if step.Making != nil {
				return problem.Hintf("choose another name; names match in any letter case")
			}
			return problem.Hintf("rename one with AS, drop one with * EXCLUDE (…), or join with USING")
		}
		seen[strings.ToLower(column.Name)] = true
	}
	return nil
}
