package run

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"penstock/internal/diag"
	"penstock/internal/plan"
)

// bindAll checks all the SQL that may run before any of it does, so that a typing error shows at once.
// What lies below a pivot has to wait for that pivot's columns.
func (r *runner) bindAll(ctx context.Context, stage, goals []*plan.Step, limit int) error {
	bind := func(steps []*plan.Step) error {
		for _, step := range steps {
			if t := r.tasks[step]; t.Wave == 0 && (!t.known || len(t.pending) > 0 || (!t.credited && t.Source == nil)) {
				if err := r.bind(ctx, t); err != nil {
					return err
				}
			}
		}
		return nil
	}
	var workers errgroup.Group
	workers.SetLimit(limit)
	for _, steps := range groups(stage) {
		workers.Go(func() error { return bind(steps) })
	}
	sources := slices.DeleteFunc(slices.Clone(stage), func(step *plan.Step) bool { return step.Source == nil || !slices.Contains(goals, step) })
	if err := errors.Join(workers.Wait(), bind(sources)); err != nil {
		return err
	}
	for _, step := range stage {
		r.takeProblems(r.tasks[step])
	}
	return nil
}

// bindBatch binds what bindAll could not: the later waves, and what is derived again only for them.
func (r *runner) bindBatch(ctx context.Context, batch []*task) error {
	for _, t := range batch {
		if !r.tasks.stopped(t) && (t.computes || len(t.pending) > 0 || !t.credited) {
			if err := r.bind(ctx, t); err != nil {
				return err
			}
			r.takeProblems(t)
			// A source that only a later wave reads has not been opened before.
			for _, step := range t.reads() {
				if step.Source != nil {
					t.problems = append(t.problems, r.session.Problems(step)...)
				}
			}
		}
	}
	return nil
}

func (r *runner) bind(ctx context.Context, t *task) error {
	if _, err := r.session.Bind(ctx, t.Step); err != nil {
		return err
	}
	return r.session.BindChecks(ctx, t.pending)
}

func (r *runner) takeProblems(t *task) {
	t.problems = r.session.Problems(t.Step)
	if t.Gate != nil {
		// The pipe reports these itself.
		t.problems = slices.DeleteFunc(t.problems, func(problem *diag.Diagnostic) bool { return slices.Contains(t.Gate.Problems, problem) })
	}
	r.tasks.stopped(t)
}
