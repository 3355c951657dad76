package endpoint

import (
	"context"
	"slices"

	"penstock/internal/compute"
	"penstock/internal/plan"
	"penstock/internal/quote"
	"penstock/internal/run"
)

// guard is an error test that must pass before rows are served.
type guard struct {
	*plan.Check
	// node leaves out the values that the pipe was passed, which may be those of another caller.
	node string
	// key names its verdict. It is empty if the same inputs may give another.
	key string
}

// needs is what answering a plan takes.
type needs struct {
	goal   *plan.Step
	guards []guard
	// steps are those that the goal and the guards read, with the guards' own queries.
	steps    []*plan.Step
	volatile bool
}

// needsOf refuses a plan over a table that lacks a pipe's rows, which would pass for an answer.
func needsOf(session *compute.Session, p *plan.Plan) (n needs, err error) {
	n.goal = p.Goals[0]
	whole := plan.Fuse(func(*plan.Step) string { return "" })
	whole.Read(n.goal)
	for _, step := range p.Steps {
		if step.Source != nil && step.Source.Kept != nil && step.Source.Kept.Unfilled() != "" {
			pipe := step.Source.Kept.Unfilled()
			return n, refuse(Unavailable, "table %q has not been filled by pipe %q yet", step.Name, pipe).
				hint("the server fills it unless that pipe fails; `penstock run %s` says why", quote.Shell(pipe))
		}
		for _, check := range step.Checks {
			if check.Warning || check.Message {
				continue
			}
			g := guard{Check: check, node: step.Pipe + "." + step.Node}
			if whole.Read(check.Query); !check.Query.Volatile {
				g.key = session.Fingerprint(check.Query)
			}
			n.guards = append(n.guards, g)
		}
	}
	n.steps, n.volatile = whole.Steps, slices.ContainsFunc(whole.Steps, func(step *plan.Step) bool { return step.Volatile })
	return n, nil
}

// bind reports false if the session knows of a problem.
func (n needs) bind(ctx context.Context, session *compute.Session) (bool, error) {
	sound, err := session.Bind(ctx, n.goal)
	for i := 0; i < len(n.guards) && sound; i++ {
		sound, err = session.Bind(ctx, n.guards[i].Query)
	}
	return sound, err
}

// judge refuses the request if the test counted a failure.
func (g guard) judge(count int64) error {
	if count == 0 {
		return nil
	}
	return refuse(Unavailable, "the rows are not served, since in %s %s", g.node, run.Test{Name: g.Name, Failures: count}.Outcome(g.Unit)).
		hint("see them with: penstock show %s --failing %s", quote.Shell(g.node), quote.Shell(g.Name))
}

func (s *Service) remember(g guard, count int64) {
	if g.key != "" {
		s.verdicts.put(g.key, count, 1)
	}
}

func checksOf(guards []guard) []*plan.Check {
	checks := make([]*plan.Check, len(guards))
	for i, g := range guards {
		checks[i] = g.Check
	}
	return checks
}
