package compute

import (
	"context"

	"penstock/internal/diag"
	"penstock/internal/plan"
	"penstock/internal/sqlast"
)

// Origin is a column of one of a step's inputs.
type Origin struct {
	Step   *plan.Step
	Column string
}

// Origins tells, for each column of a bound step in order, the input columns whose values it holds
// unchanged. The list is empty for a computed column. It needs Policy.Rebind, without which a stored
// step has no SQL and its inputs no columns.
func (s *Session) Origins(ctx context.Context, step *plan.Step) ([][]Origin, error) {
	columns := s.Columns(step)
	origins := make([][]Origin, len(columns))
	if step.Writes() {
		for i, c := range columns {
			origins[i] = []Origin{{step.Rows(), c.Name}}
		}
		return origins, nil
	}
	if len(step.Inputs) == 0 || len(columns) == 0 {
		return origins, nil
	}
	query, err := sqlast.Parse(ctx, s.engine, step.SQL)
	if err != nil && diag.In(err) == nil {
		return nil, err
	} else if query == nil { // SQL that binds may still be too deep to read
		return origins, nil
	}
	inputs := make([]sqlast.Input, len(step.Inputs))
	for i, input := range step.Inputs {
		inputs[i] = sqlast.Input{Name: input.Table, Columns: s.Columns(input)}
	}
	for i, found := range query.Origins(inputs, columns) {
		for _, origin := range found {
			origins[i] = append(origins[i], Origin{step.Inputs[origin.Input], inputs[origin.Input].Columns[origin.Column].Name})
		}
	}
	return origins, nil
}
