package endpoint

import (
	"context"
	"errors"
	"io"
	"time"

	"penstock/internal/compute"
	"penstock/internal/diag"
	"penstock/internal/explore"
	"penstock/internal/plan"
	"penstock/internal/workspace"
)

// attempts bounds how often a query starts again because a file changed under it.
const attempts = 3

// compute takes a slot, and tries the prepared plan first. If that fails, the general way has the last word.
func (s *Service) compute(ctx context.Context, c *call) (*Answer, error) {
	answer, err := s.inSlot(ctx, func() (*Answer, error) { return s.viaPlan(ctx, c, false) })
	if errors.Is(err, errCold) {
		if err = s.awaitCopies(ctx, c); err == nil {
			answer, err = s.inSlot(ctx, func() (*Answer, error) { return s.viaPlan(ctx, c, true) })
		}
	}
	return answer, err
}

func (s *Service) inSlot(ctx context.Context, work func() (*Answer, error)) (*Answer, error) {
	if err := s.gate.enter(ctx); err != nil {
		return nil, err
	}
	defer s.gate.leave()
	return work()
}

// alone is a session in an engine of its own, where it may hold rows.
type alone struct {
	*workspace.Workspace
	*compute.Session
	plan   *plan.Plan
	inputs *witness
}

// apart compiles the call as `show` does. Work may be called again.
func (s *Service) apart(ctx context.Context, c *call, work func(alone) error) error {
	return s.pool.UseVersion(ctx, c.project, func(w *workspace.Workspace) error {
		a, began := alone{Workspace: w}, time.Now()
		compiler, err := w.Compiler(c.request(s.live.Environment))
		if err == nil {
			a.plan, err = compiler.Look(ctx, c.pipe.Name, plan.View{})
		}
		if err == nil {
			err = a.plan.Problems().Err()
		}
		if err == nil {
			a.Session, err = w.Session(ctx, a.plan, reading(), silent{})
		}
		if err == nil {
			a.inputs = s.watch(a.plan, began)
			err = work(a)
		}
		w.Store.Facts.Forget() // or each request would leave its verdicts
		if _, refused := errors.AsType[*Refusal](err); !refused && diag.In(err) != nil {
			return w.Hiding(compiler, cloned(diag.In(err)))
		}
		return err
	})
}

// viaSession answers any call, at the cost of compiling and binding it.
func (s *Service) viaSession(ctx context.Context, c *call) (answer *Answer, err error) {
	s.general.Add(1)
	for range attempts {
		var inputs *witness
		err = s.apart(ctx, c, func(a alone) (err error) {
			inputs = a.inputs
			answer, err = s.answerAlone(ctx, c, a)
			return err
		})
		if problems := diag.In(err); len(problems) == 0 || problems[0].Code != diag.Data || inputs == nil || s.vouches(ctx, inputs, time.Now()) {
			break
		}
	}
	return answer, err
}

func (s *Service) answerAlone(ctx context.Context, c *call, a alone) (*Answer, error) {
	n, err := needsOf(a.Session, a.plan)
	if err != nil {
		return nil, err
	}
	if _, err := n.bind(ctx, a.Session); err != nil {
		return nil, err
	}
	rows, err := explore.Open(ctx, a.Session, a.plan)
	if err != nil {
		return nil, err
	}
	answer, err := s.gather(c, envelope(rows.Columns), a.Workspace.Store.Scratch, func(to io.Writer) (int64, error) {
		for _, g := range n.guards {
			if err := s.confirm(ctx, a.Session, g); err != nil {
				return 0, err
			}
		}
		return rows.Write(ctx, to, c.format, a.Workspace.Store.Scratch())
	})
	if err == nil {
		answer.inputs, answer.ownInputs, answer.volatile = a.inputs, true, n.volatile
	}
	return answer, err
}

func (s *Service) confirm(ctx context.Context, session *compute.Session, g guard) error {
	if count, known := s.verdicts.get(g.key); known {
		return g.judge(count)
	}
	verdict, err := session.ConfirmAsRead(ctx, g.Check)
	if err != nil {
		return err
	}
	s.remember(g, verdict.Count)
	return g.judge(verdict.Count)
}
