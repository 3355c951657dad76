package compute

import (
	"context"
	"slices"

	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/plan"
)

// clears tries a check's screens in turn. One that fails clears nothing, and the check itself then says why.
func (s *Session) clears(ctx context.Context, check *plan.Check) bool {
	return slices.ContainsFunc(check.Screens, func(screen *plan.Step) bool {
		if sound, _ := s.Bind(ctx, screen); !sound {
			return false
		}
		fusion, rows := s.Fuse(), 0
		sql := fusion.With(diag.Text{Value: "SELECT 1 FROM " + fusion.Read(screen) + " LIMIT 1"})
		err := s.engine.Query(ctx, duck.Statement{SQL: sql.Value, Values: fusion.Values.Bound()}, func([]any) error { rows++; return nil })
		return err == nil && rows == 0
	})
}

// Confirm runs a check that its screens did not clear.
func (s *Session) Confirm(ctx context.Context, check *plan.Check) (Verdict, error) {
	if sound, err := s.Bind(ctx, check.Query); err != nil {
		return Verdict{}, err
	} else if !sound {
		return Verdict{}, s.states[check.Query].problems
	}
	var outcome Outcome
	last := func() (err error) {
		outcome, err = s.Execute(ctx, Work{Checks: []*plan.Check{check}, Unscreened: true})
		return err
	}
	nodes := slices.DeleteFunc(s.uncomputed(ctx, check.Query), func(step *plan.Step) bool { return step == check.Query })
	err := s.retryByNode(ctx, nodes, last(), last)
	return outcome.Verdicts[check], err
}
