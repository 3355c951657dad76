package compute

import (
	"context"
	"errors"
	"slices"

	"penstock/internal/diag"
	"penstock/internal/plan"
)

// Reach calls last, which executes a statement over the goal. It stores the checkpoints on the way,
// so that the next look is quick.
func (s *Session) Reach(ctx context.Context, goal *plan.Step, last func() error) error {
	if err := s.holdOnTheWay(ctx, goal); err != nil {
		return err
	}
	nodes := s.uncomputed(ctx, goal)
	err := s.storeCheckpoints(ctx, nodes)
	if err == nil {
		err = last()
	}
	return s.retryByNode(ctx, nodes, err, last)
}

// holdOnTheWay cuts a long way over small data into statements, as planning one grows faster than its length.
func (s *Session) holdOnTheWay(ctx context.Context, goal *plan.Step) error {
	const stride = 32
	nodes := s.uncomputed(ctx, goal)
	for i := stride; i < len(nodes)-stride/2; i += stride {
		if !nodes[i].Large() {
			if err := s.hold(ctx, nodes[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

// hold brings a step's rows to hand, with those of each pinned step above it, which whatever is
// computed later must agree with.
func (s *Session) hold(ctx context.Context, step *plan.Step) error {
	if s.Locate(ctx, step) {
		return nil
	}
	last := func() error {
		wanted := slices.DeleteFunc(s.uncomputed(ctx, step), func(other *plan.Step) bool { return other != step && !other.Pinned() })
		_, err := s.Execute(ctx, Work{Hold: wanted})
		return err
	}
	return s.retryByNode(ctx, s.uncomputed(ctx, step), last(), last)
}

// uncomputed lists the nodes that a statement over the goal would compute.
func (s *Session) uncomputed(ctx context.Context, goal *plan.Step) []*plan.Step {
	fusion := s.Fuse()
	fusion.Read(goal)
	return slices.DeleteFunc(fusion.Steps, func(step *plan.Step) bool { return step.Node == "" || s.Locate(ctx, step) })
}

// Draws reports whether computing a bound step would draw an answer that a look may keep.
func (s *Session) Draws(ctx context.Context, goal *plan.Step) bool {
	if !s.policy.Tentative || s.policy.Fleeting {
		return false
	}
	// A free query is no node.
	return (goal.Pinned() && !s.Locate(ctx, goal)) || slices.ContainsFunc(s.uncomputed(ctx, goal), (*plan.Step).Pinned)
}

// retryByNode is what a run does with a fused statement that failed: the verdict of each node in turn stands.
func (s *Session) retryByNode(ctx context.Context, nodes []*plan.Step, failure error, last func() error) error {
	if problem, ok := errors.AsType[*diag.Diagnostic](failure); !ok || problem.Code != diag.Compute || len(nodes) == 0 {
		return failure
	}
	for _, step := range nodes {
		if s.Locate(ctx, step) {
			continue
		}
		if _, err := s.Execute(ctx, Work{Hold: []*plan.Step{step}}); err != nil {
			if problem, ok := errors.AsType[*diag.Diagnostic](err); ok {
				step.Claim(problem)
				problem.Message = step.Name + " failed: " + problem.Message
			}
			return err
		}
	}
	return last()
}

func (s *Session) storeCheckpoints(ctx context.Context, nodes []*plan.Step) error {
	// Only a run makes a draw, so nothing below a pinned step that no run has stored is kept.
	undrawn := map[*plan.Step]bool{}
	var work Work
	for _, step := range nodes {
		undrawn[step] = step.Pinned() || slices.ContainsFunc(step.Inputs, func(input *plan.Step) bool { return undrawn[input] })
		if step.Checkpoint() && !undrawn[step] && !s.policy.Fleeting {
			work.Hold = append(work.Hold, step)
		}
	}
	work.Executed = func(fusion *plan.Fusion, sql diag.Text) {
		for _, step := range work.Hold {
			s.recordLook(step, fusion, sql)
		}
	}
	outcome, err := s.Execute(ctx, work)
	for _, step := range work.Hold {
		// A full cache disk is no reason to show nothing.
		if rows := outcome.Rows[step]; err == nil && s.Small(step, rows) && s.Store(ctx, step, rows) == nil {
			s.Accept(step, Result{Rows: &rows, Whole: true})
		}
	}
	return err
}
