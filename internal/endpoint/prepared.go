package endpoint

import (
	"context"
	"errors"
	"io"
	"sync/atomic"

	"penstock/internal/compute"
	"penstock/internal/source"
)

// prepared is a bound plan that answers every call of one shape, until an input changes.
type prepared struct {
	counted
	inputs *witness
	// failure is that of a source, and general sends the calls the general way. With either, the rest may be unset.
	failure error
	general bool

	// model is the call that it was compiled for.
	model   *call
	engine  *engine
	session *compute.Session
	needs
	head []byte
	// direct are the sources that each query reads from their own files.
	direct []*source.Source
	// The fixed guards have one verdict for all calls. The varying ones run in the statement that gives the rows.
	fixed, varying []guard
	judging        turn
	cleared        atomic.Bool
	statements     atomic.Pointer[statements]
	// stored are the files that it may come to read from memory, and residing means that this has been seen to.
	stored   []candidate
	residing atomic.Bool
	// long means that its last answer had more rows than are fetched.
	long atomic.Bool
}

func (p *prepared) end() {
	if p.session != nil {
		_ = p.session.End(context.Background()) // what it fails to free goes with the engine
	}
	p.engine.done()
}

// viaPlan falls back on the general way, which redoes a failed statement node by node, and words its error.
func (s *Service) viaPlan(ctx context.Context, c *call, hurried bool) (*Answer, error) {
	p, err := s.planFor(ctx, c, hurried)
	if err == nil && p.failure != nil {
		p.done()
		return nil, p.failure
	}
	var answer *Answer
	if err == nil {
		if answer, err = s.execute(ctx, c, p); err != nil && !p.engine.Sound() {
			s.plans.retire(p.engine)
		}
		p.done()
	}
	if _, refused := errors.AsType[*Refusal](err); err == nil || refused || errors.Is(err, errCold) {
		return answer, err
	} else if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return s.viaSession(ctx, c)
}

func (s *Service) execute(ctx context.Context, c *call, p *prepared) (*Answer, error) {
	if p.general {
		return nil, errUnprepared
	}
	answer, err := s.gather(c, p.head, p.engine.Store.Scratch, func(to io.Writer) (int64, error) {
		if err := s.clear(ctx, c, p); err != nil {
			return 0, err
		}
		return p.write(ctx, c, to)
	})
	if err == nil {
		answer.inputs, answer.volatile = p.inputs, p.volatile
		s.countQuery(c, p)
	}
	return answer, err
}

// clear judges the fixed guards, by one statement for all that have no verdict on these inputs.
func (s *Service) clear(ctx context.Context, c *call, p *prepared) error {
	if len(p.fixed) == 0 || p.cleared.Load() {
		return nil
	}
	if err := p.judging.take(ctx); err != nil {
		return err
	}
	defer p.judging.end()
	var open []guard
	for _, g := range p.fixed {
		if count, known := s.verdicts.get(g.key); !known {
			open = append(open, g)
		} else if count > 0 {
			return g.judge(count)
		}
	}
	if len(open) > 0 {
		outcome, err := p.run(ctx, c, p.session.Repeatable(checksOf(open), nil), "")
		if err != nil {
			return err
		}
		for _, g := range open {
			s.remember(g, outcome.Verdicts[g.Check].Count)
		}
		if err := judgeAll(open, outcome); err != nil {
			return err
		}
	}
	p.cleared.Store(true)
	return nil
}

func judgeAll(guards []guard, outcome compute.Outcome) error {
	for _, g := range guards {
		if err := g.judge(outcome.Verdicts[g.Check].Count); err != nil {
			return err
		}
	}
	return nil
}
