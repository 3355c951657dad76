package endpoint

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"

	"penstock/internal/compute"
	"penstock/internal/duck"
	"penstock/internal/format/output"
	"penstock/internal/plan"
	"penstock/internal/source"
)

// prepared is a bound plan that answers every call of one shape, until an input changes.
type prepared struct {
	counted
	inputs *witness
	// failure is that of a source, and general sends the calls the general way. With either, the rest may be unset.
	failure error
	general bool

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
	// lookedUp names the columns that it compares with a value, and queries counts those that it has run.
	lookedUp []string
	queries  atomic.Int64
	// long means that its last answer had more rows than are fetched.
	long atomic.Bool
}

// statements are those of a plan, by what they give.
type statements struct {
	made sync.Map
	// moves, if set, has them read tables in memory in the place of copies.
	moves *strings.Replacer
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

// statement fuses each of the plan's statements once.
func (p *prepared) statement(name string, fuse func() *compute.Repeatable) *compute.Repeatable {
	all := p.statements.Load()
	if made, known := all.made.Load(name); known {
		return made.(*compute.Repeatable)
	}
	made := fuse()
	if made != nil && all.moves != nil {
		made.SQL = all.moves.Replace(made.SQL)
	}
	all.made.Store(name, made)
	return made
}

// copy has the engine write the rows to a file, so that they need not fit in memory.
func (p *prepared) copy(ctx context.Context, c *call, to io.Writer) (int64, error) {
	statement := p.statement(c.format.Name, func() *compute.Repeatable {
		return p.session.Repeatable(checksOf(p.varying), &compute.Copy{Rows: p.goal, For: p.goal, Format: c.format})
	})
	path := p.engine.Store.Scratch()
	defer func() { _ = os.Remove(path) }() // if it was written at all
	outcome, err := p.run(ctx, c, statement, path)
	if err == nil {
		err = judgeAll(p.varying, outcome)
	}
	if err != nil {
		return 0, err
	}
	rows := outcome.Rows[p.goal]
	_, err = c.format.Finish(ctx, to, []output.Part{{Columns: p.session.Columns(p.goal), Rows: rows, Path: path}})
	return rows, err
}

func (p *prepared) run(ctx context.Context, c *call, r *compute.Repeatable, path string) (compute.Outcome, error) {
	outcome := compute.Outcome{Rows: map[*plan.Step]int64{}, Verdicts: map[*plan.Check]compute.Verdict{}}
	statement := duck.Statement{SQL: r.SQL, Values: c.bound(r.Values)}
	if path != "" {
		statement.Values[compute.FileParameter] = path
	}
	return outcome, p.query(ctx, statement, func(row []any) error { return r.Scan(row, p.goal, &outcome) })
}

func (p *prepared) query(ctx context.Context, statement duck.Statement, each func([]any) error) error {
	err := p.engine.Lanes.Query(ctx, statement, each)
	for i := 0; i < len(p.direct) && err == nil; i++ {
		err = p.direct[i].Verify()
	}
	return err
}
