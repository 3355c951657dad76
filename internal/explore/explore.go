// Package explore looks at a plan: its problems, its rows and its SQL. It writes no destination.
package explore

import (
	"context"
	"slices"

	"penstock/internal/compute"
	"penstock/internal/diag"
	"penstock/internal/plan"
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
