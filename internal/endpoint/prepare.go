package endpoint

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"penstock/internal/plan"
	"penstock/internal/sqlast"
	"penstock/internal/value"
)

// maxFused is the most steps of a prepared statement. The general way cuts a longer one up, which is quicker to plan.
const maxFused = 64

// errUnprepared sends one call the general way.
var errUnprepared = errors.New("the call has no prepared plan")

// planFor finds or makes the plan of the call's shape. Unless it is hurried, a source with no copy gives errCold.
func (s *Service) planFor(ctx context.Context, c *call, hurried bool) (*prepared, error) {
	if found := s.findPlan(ctx, c); found != nil {
		return found, nil
	}
	if err := s.plans.planning.take(ctx); err != nil {
		return nil, err
	}
	defer s.plans.planning.end()
	if found := s.findPlan(ctx, c); found != nil {
		return found, nil
	}
	// With the values of the plan that it replaces, the engine has parsed and bound everything before.
	model := c
	if stale, ok := s.plans.kept.get(c.shape()); ok && stale.model != nil {
		model = stale.model
	}
	for range attempts + 1 {
		e, err := s.engineFor(ctx, c.project)
		if err != nil {
			return nil, err
		}
		made := &prepared{model: model, engine: e, judging: newTurn()}
		made.start(made.end)
		if err = s.prepare(ctx, model, made, hurried); err == nil && model.shape() == c.shape() {
			return made, nil
		}
		switch made.done(); {
		case err == nil: // a value turned out to decide the plan
			model = c
		case s.pool.Widen(err):
			s.plans.retire(e)
		default:
			return nil, err
		}
	}
	return nil, errUnprepared
}

func (s *Service) prepare(ctx context.Context, c *call, made *prepared, hurried bool) error {
	e, began, request := made.engine, time.Now(), c.request(s.live.Environment)
	request.Origins = map[string]*value.Origin{}
	for _, param := range c.pipe.Params {
		request.Origins[param.Name.Value] = &value.Origin{Param: param.Name.Value, Spec: param.Spec}
	}
	defer func() {
		e.Store.Facts.Forget()
		_ = e.Store.Facts.Flush() // without them, a file is only read again
	}()
	e.Project = c.project
	compiler, err := e.Compiler(request)
	if err != nil {
		return err
	}
	p, err := compiler.Look(ctx, c.pipe.Name, plan.View{})
	if err != nil || len(p.Problems()) > 0 {
		return errUnprepared
	}
	policy := reading()
	policy.Downloads.Offline = true
	if made.session, err = e.Session(ctx, p, policy, silent{}); err != nil {
		return err
	}
	if made.needs, err = needsOf(made.session, p); err != nil {
		return err
	}
	if cold := made.cold(made.session); cold && !hurried {
		return errCold
	} else if cold {
		return errUnprepared
	}
	// A pivot's columns come from rows, which would have to be held.
	if made.general = len(made.steps) > maxFused || slices.ContainsFunc(made.steps, func(step *plan.Step) bool { return step.Wave > 0 }); !made.general {
		if err := made.settle(ctx); err != nil {
			return err
		}
	}
	for i, param := range c.pipe.Params {
		if request.Origins[param.Name.Value].Shapes && !made.general {
			c.shaping[i].Store(true)
		}
	}
	made.inputs = s.watch(p, began)
	s.planned.Add(1)
	s.plans.keep(c.shape(), made)
	return nil
}

// settle binds the plan, and finds what its values decide.
func (p *prepared) settle(ctx context.Context) error {
	if sound, err := p.bind(ctx, p.session); !sound {
		return errors.Join(errUnprepared, err)
	}
	read, lookedUp := p.above(p.goal, checksOf(p.guards)...), []string{}
	for _, step := range read {
		if step.Source != nil && (!worthCopying(step) || !p.session.ReadCopy(ctx, step)) {
			p.direct = append(p.direct, step.Source)
		}
		if takesParam(step) {
			query, err := p.engine.Parse(ctx, step)
			if err != nil {
				return errors.Join(errUnprepared, err)
			}
			p.traceTypes(step, query)
			lookedUp = append(lookedUp, query.LookedUp()...)
		}
	}
	for _, step := range read {
		p.stored = append(p.stored, p.candidates(step, lookedUp)...)
	}
	p.move()
	for _, g := range p.guards {
		// A draw that is not stored is made anew by each statement, so its tests must be in the one that gives the rows.
		varies := g.key == "" || slices.ContainsFunc(p.above(g.Query), func(step *plan.Step) bool {
			return takesParam(step) || (step != g.Query && step.Pinned() && !p.session.Locate(ctx, step))
		})
		if varies {
			p.varying = append(p.varying, g)
		} else {
			p.fixed = append(p.fixed, g)
		}
	}
	p.head = envelope(p.session.Columns(p.goal))
	return nil
}

// above lists the steps that a statement over these would read.
func (p *prepared) above(step *plan.Step, checks ...*plan.Check) []*plan.Step {
	fusion := p.session.Fuse()
	fusion.Read(step)
	for _, check := range checks {
		fusion.Read(check.Query)
	}
	return fusion.Steps
}

func takesParam(step *plan.Step) bool {
	for _, binding := range step.Values {
		if binding.Value.Origin != nil {
			return true
		}
	}
	return false
}

// traceTypes sees to it that other values give the step the same columns, from which the SQL below it may be written.
func (p *prepared) traceTypes(step *plan.Step, query *sqlast.Query) {
	for _, name := range query.Typing() {
		step.Values[name].Value.Consult()
	}
	// A column with no alias is named after its SQL, and so after a hash of the value.
	for name := range step.Values {
		for _, column := range p.session.Columns(step) {
			p.general = p.general || (p.isRead(step) && strings.Contains(column.Name+column.Type, name))
		}
	}
}

// isRead is false for a test, whose columns nothing sees.
func (p *prepared) isRead(step *plan.Step) bool {
	return !slices.ContainsFunc(p.guards, func(g guard) bool { return g.Query == step })
}
