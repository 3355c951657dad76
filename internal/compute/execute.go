package compute

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/format/output"
	"penstock/internal/plan"
)

// maxMessages bounds what one `-- @message` adds to a log.
const maxMessages = 100

// Work is what one statement does. Every step that it needs and that is not at hand is fused into
// it, and computed once. The steps must have been bound.
type Work struct {
	// Hold lists the steps whose rows are to stay at hand, in memory.
	Hold   []*plan.Step
	Checks []*plan.Check
	Copies []Copy
	// Executed, when set, is given the statement before it runs.
	Executed func(*plan.Fusion, diag.Text)
}

// Copy writes the rows of a step to a scratch file.
type Copy struct {
	Step   *plan.Step
	Format output.Format
	Path   string
}

// Outcome is what a statement counted.
type Outcome struct {
	Rows     map[*plan.Step]int64
	Verdicts map[*plan.Check]Verdict
}

// Execute runs the work as one statement, so it either all happens or all fails. A failure of the
// SQL is a *diag.Diagnostic.
func (s *Session) Execute(ctx context.Context, work Work) (Outcome, error) {
	outcome := Outcome{Rows: map[*plan.Step]int64{}, Verdicts: map[*plan.Check]Verdict{}}
	fusion := s.Fuse()
	var writes []plan.Write
	for _, step := range work.Hold {
		writes = append(writes, plan.Write{Step: step, Before: "INSERT INTO work." + step.Table + " ", Select: "SELECT * FROM " + fusion.Read(step)})
	}
	for _, c := range work.Copies {
		writes = append(writes, s.Write(fusion, c))
	}
	var err error
	switch {
	case len(writes)+len(work.Checks) == 0:
	case len(writes) == 1 && len(work.Checks) == 0:
		err = s.run(ctx, fusion, fusion.Only(writes[0]), work.Executed, func(statement duck.Statement) (err error) {
			outcome.Rows[writes[0].Step.Rows()], err = s.engine.Exec(ctx, statement)
			return err
		})
	default:
		tallies := s.tallies(fusion, writes, work.Checks)
		err = s.run(ctx, fusion, fusion.With(tallies.query(), writes...), work.Executed, func(statement duck.Statement) error {
			return s.engine.Query(ctx, statement, func(row []any) error { return tallies.scan(row, outcome) })
		})
	}
	if err != nil {
		return outcome, err
	}
	for _, step := range work.Hold {
		s.states[step].located, s.states[step].held = "FROM work."+step.Table, true
	}
	for check, verdict := range outcome.Verdicts {
		s.store.Facts.Put(s.verdictKey(check), verdict)
	}
	return outcome, nil
}

// Write adds a copy's reading to the fusion, and returns the rest of it.
func (s *Session) Write(fusion *plan.Fusion, c Copy) plan.Write {
	query, notes := c.Format.Select(fusion.Read(c.Step.Rows()), s.Columns(c.Step))
	for _, note := range notes {
		s.monitor.Note(c.Step, true, note)
	}
	before, after := c.Format.Copy(c.Path)
	return plan.Write{Step: c.Step, Before: before, Select: query, After: after}
}

// Fuse starts a statement over what is at hand.
func (s *Session) Fuse() *plan.Fusion {
	return plan.Fuse(func(step *plan.Step) string { return s.states[step].located })
}

// Query calls each for every row of a SELECT over the fused steps.
func (s *Session) Query(ctx context.Context, fusion *plan.Fusion, last string, each func(row []any) error) error {
	return s.run(ctx, fusion, fusion.With(diag.Text{Value: last}), nil, func(statement duck.Statement) error {
		return s.engine.Query(ctx, statement, each)
	})
}

func (s *Session) run(ctx context.Context, fusion *plan.Fusion, sql diag.Text, executed func(*plan.Fusion, diag.Text), do func(duck.Statement) error) error {
	if executed != nil {
		executed(fusion, sql)
	}
	progress, end := s.monitor.Begin(s.label(fusion))
	err := do(duck.Statement{SQL: sql.Value, Values: fusion.Bound(), Progress: progress})
	end()
	for _, step := range fusion.Steps {
		if step.File != nil && ctx.Err() == nil {
			if changed := step.File.Verify(); changed != nil {
				return changed
			}
		}
	}
	if failure, ok := errors.AsType[*duck.Error](err); ok {
		return explain(diag.Compute, sql, fusion.Steps[len(fusion.Steps)-1].Place, failure)
	}
	return err
}

func (s *Session) label(fusion *plan.Fusion) string {
	pipes := map[string]bool{}
	for _, step := range fusion.Steps {
		if step.Pipe != "" {
			pipes[step.Pipe] = true
		}
	}
	switch names := slices.Sorted(maps.Keys(pipes)); {
	case len(names) == 0:
		return "computing"
	case len(names) > 2:
		return fmt.Sprintf("computing %s and %d more", names[0], len(names)-1)
	default:
		return "computing " + strings.Join(names, " and ")
	}
}
