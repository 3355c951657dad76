package compute

import (
	"context"
	"errors"
	"slices"

	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/plan"
)

// This is for a caller that writes statements of its own over the session's steps.

// Engine is the one that the session's tables are in.
func (s *Session) Engine() *duck.Engine { return s.engine }

// SourceSQL is the quickest SELECT of a bound source's rows. It is empty for any other step.
func (s *Session) SourceSQL(step *plan.Step) string {
	if step.Source == nil {
		return ""
	}
	return s.states[step].located
}

// StoredFile is the path and the row count of a result that this session has computed and stored. The path is empty otherwise.
func (s *Session) StoredFile(step *plan.Step) (path string, rows int64) {
	return s.states[step].stored, s.states[step].held
}

// Run has do carry out a fused statement, of which work gives the label and the observer. A failure of the SQL is a *diag.Diagnostic.
func (s *Session) Run(ctx context.Context, fusion *plan.Fusion, sql diag.Text, work Work, do func(duck.Statement) error) error {
	return s.run(ctx, fusion, sql, work, do)
}

// Judge runs bound tests over a fusion that may hold only some of the rows, and so remembers no verdict.
func (s *Session) Judge(ctx context.Context, fusion *plan.Fusion, checks []*plan.Check, executed func(*plan.Fusion, diag.Text)) (map[*plan.Check]Verdict, error) {
	outcome, err := s.execute(ctx, fusion, Work{Checks: checks, Unscreened: true, Executed: executed})
	return outcome.Verdicts, err
}

// Remember records a verdict on all of a check's rows.
func (s *Session) Remember(check *plan.Check, verdict Verdict) {
	s.store.Facts.Put(s.verdictKey(check), verdict)
}

// GivesTheSame reports whether other SQL over a bound step's inputs binds to the step's own columns.
func (s *Session) GivesTheSame(ctx context.Context, step *plan.Step, sql string) (bool, error) {
	statement, values := s.overEmpty(step, diag.Text{Value: "FROM (DESCRIBE (" + sql + "\n))"})
	columns, err := s.engine.Shape(ctx, duck.Statement{SQL: statement.Value, Values: values})
	if _, refused := errors.AsType[*duck.Error](err); refused {
		return false, nil
	}
	return slices.Equal(columns, s.Columns(step)), err
}

// Attachments are the statements after which a DuckDB shell can read the kept tables of a fusion.
func (s *Session) Attachments(fusion *plan.Fusion) (script string) {
	for _, step := range fusion.Steps {
		if step.Source != nil && step.Source.Kept != nil {
			script += s.Table(step).Reader.Script()
		}
	}
	return script
}
