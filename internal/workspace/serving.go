package workspace

import (
	"context"
	"errors"

	"penstock/internal/compute"
	"penstock/internal/duck"
	"penstock/internal/plan"
	"penstock/internal/project"
	"penstock/internal/sqlast"
)

// Shared is a workspace on which many sessions stay open, and whose lanes run their statements side by side.
// One caller at a time may compile and bind, and none may hold rows in its engine.
type Shared struct {
	*Workspace
	Lanes *duck.Lanes

	setUp setUp
}

// Share opens a workspace that is not given back. Its caller ends each session, and then closes it.
func (p *Pool) Share(ctx context.Context, version *project.Project, lanes int) (*Shared, error) {
	w, err := p.take(ctx, version, true)
	if err != nil {
		return nil, err
	}
	s := &Shared{Workspace: w.Workspace, setUp: w.setUp}
	if s.Lanes, err = w.engine.Lanes(context.WithoutCancel(ctx), lanes); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return s, nil
}

// Suits reports whether the engine is set up as that version of the project asks.
func (s *Shared) Suits(version *project.Project) bool {
	return s.setUp == setUpFor(s.Root, version)
}

// Sound is false once the engine is damaged, or its cache has been deleted.
func (s *Shared) Sound() bool { return !s.engine.Damaged() && s.Store.Intact() }

// Session starts work on a plan, which is the caller's to end.
func (s *Shared) Session(ctx context.Context, p *plan.Plan, policy compute.Policy, monitor compute.Monitor) (*compute.Session, error) {
	session, err := s.Workspace.Session(ctx, p, policy, monitor)
	s.sessions = nil
	return session, err
}

// Parse reads the SQL of a bound step.
func (s *Shared) Parse(ctx context.Context, step *plan.Step) (*sqlast.Query, error) {
	return sqlast.Parse(ctx, s.engine, step.SQL)
}
