package preview

import (
	"cmp"
	"context"
	"crypto/rand"

	"penstock/internal/digest"
	"penstock/internal/plan"
)

// Query is a SELECT over the catalogue.
type Query struct {
	SQL string `json:"sql"`
	// Attempt tells one press of Run from another. Only within one does a query that depends on chance or time keep its answer.
	Attempt string `json:"attempt,omitempty"`
}

func (q *Query) plan(ctx context.Context, compiler *plan.Compiler) (*plan.Plan, error) {
	p, err := compiler.Query(ctx, q.SQL)
	if err == nil && p.Goals[0].Volatile {
		p.Goals[0].Code = digest.Of(p.Goals[0].Code, cmp.Or(q.Attempt, rand.Text()))
	}
	return p, err
}
