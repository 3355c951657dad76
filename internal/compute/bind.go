package compute

import (
	"context"
	"errors"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/plan"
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
		if problem, ok := errors.AsType[*diag.Diagnostic](err); ok {
			problem.Node, st.problems = step.Name, diag.List{problem}
		} else {
			st.failure = err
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
		sound, err := s.Bind(ctx, check.Query)
		if err != nil {
			return err
		}
		if st := s.states[check.Query]; sound && check.Message && !tabular.Has(st.columns, "message") {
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
		for _, problem := range s.states[check.Query].problems {
			problem.Node, problems = step.Name, append(problems, problem)
		}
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
	if s.Locate(ctx, step) {
		st.columns, err = s.engine.Columns(ctx, duck.Statement{SQL: "DESCRIBE " + st.located})
		return err
	} else if st.failure != nil {
		return st.failure
	}
	for _, input := range step.Inputs {
		if _, err := s.Bind(ctx, input); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(step.Inputs, func(input *plan.Step) bool { return s.states[input].columns == nil }) {
		return nil
	}
	if step.Export != nil {
		st.columns = s.states[step.Rows()].columns
		return nil
	}
	return s.bindQuery(ctx, step, st)
}

func (s *Session) bindQuery(ctx context.Context, step *plan.Step, st *state) (err error) {
	fusion := plan.Fuse(func(input *plan.Step) string {
		if input.Source == nil && s.states[input].located != "" {
			return s.states[input].located
		}
		return "FROM work." + input.Table
	})
	for _, input := range step.Inputs {
		fusion.Read(input)
	}
	fusion.Values = step.Values
	describe := func(sql diag.Text) ([]tabular.Column, error) {
		statement := fusion.With(sql.Format("FROM (DESCRIBE (%s\n))", sql))
		columns, err := s.engine.Columns(ctx, duck.Statement{SQL: statement.Value, Values: fusion.Bound()})
		return columns, s.explainBind(ctx, step, statement, err)
	}
	if st.columns, err = describe(step.SQL); err != nil {
		return err
	}
	// The faster form is taken only if it binds to the very same columns.
	if faster, ok := step.ComputeEarly(s.Columns); ok {
		if columns, err := describe(faster); err == nil && slices.Equal(columns, st.columns) {
			step.SQL = faster
		}
	}
	// DuckDB would rename the second of two such columns, and say nothing.
	seen := map[string]bool{}
	for _, column := range st.columns {
		if seen[strings.ToLower(column.Name)] {
			return step.SQL.Errorf(diag.Bind, "%s gives two columns named %q", describeStep(step), column.Name).
				Hintf("rename one with AS, drop one with * EXCLUDE (…), or join with USING")
		}
		seen[strings.ToLower(column.Name)] = true
	}
	if st.unread {
		return nil
	}
	create := step.Place.Format("CREATE TABLE work.%s AS %s WITH NO DATA",
		diag.Text{Value: step.Table}, fusion.With(step.SQL.Format("FROM (%s\n)", step.SQL)))
	_, err = s.engine.Exec(ctx, duck.Statement{SQL: create.Value, Values: fusion.Bound()})
	return s.explainBind(ctx, step, create, err)
}
