package run

import (
	"context"
	"errors"
	"slices"
	"time"

	"penstock/internal/compute"
	"penstock/internal/diag"
	"penstock/internal/plan"
)

// noticeable is how long a statement runs before the history is told of it.
const noticeable = 250 * time.Millisecond

// runBatch computes a batch as one statement, then settles its tasks in order. Fusing can raise
// an error that the nodes alone would not, such as a cast of rows that a join was going to remove,
// and it hides which node is at fault. So a failed statement is redone node by node.
func (r *runner) runBatch(ctx context.Context, batch []*task) error {
	active := slices.DeleteFunc(slices.Clone(batch), r.tasks.stopped)
	inStatement := map[*task]bool{}
	for _, t := range active {
		inStatement[t] = true
	}
	var work compute.Work
	for _, t := range active {
		// Rows from totals are quicker to work out again than to hold, if the cache is not to have them.
		quick := r.following && t.Shortcut != "" && !t.Pinned()
		r.addRows(&work, t, !quick && t.holds(inStatement))
		work.Checks = append(work.Checks, t.pending...)
	}
	problem, err := r.perform(ctx, work, active)
	if err != nil {
		return err
	}
	// With one thing in the statement, its fault is plain.
	busy := slices.DeleteFunc(slices.Clone(active), func(t *task) bool { return !t.computes || t.To != nil })
	if problem != nil && len(busy) == 1 && len(work.Checks) == 0 {
		busy[0].problems, problem = diag.List{problem}, nil
	}
	if problem != nil {
		r.log("info", nil, "a fused statement failed, so it is redone node by node")
	}
	defer r.draftAhead(ctx, batch)()
	var open []*task
	for _, t := range batch {
		if problem != nil && !r.tasks.stopped(t) {
			if err := r.runAlone(ctx, t); err != nil {
				return err
			}
		}
		if err := r.settle(ctx, t); err != nil {
			return err
		}
		if problem != nil {
			if open, err = r.release(ctx, append(open, t)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *runner) runAlone(ctx context.Context, t *task) error {
	var rows compute.Work
	r.addRows(&rows, t, true)
	problem, err := r.perform(ctx, rows, []*task{t})
	for _, check := range t.pending {
		if problem != nil || err != nil {
			break
		}
		if problem, err = r.perform(ctx, compute.Work{Checks: []*plan.Check{check}}, []*task{t}); problem != nil {
			problem.Message = "test " + check.Name + " could not run: " + problem.Message
		}
	}
	if problem != nil {
		t.problems = diag.List{problem}
	}
	return err
}

func (r *runner) addRows(work *compute.Work, t *task, hold bool) {
	switch {
	case t.computes && t.Export != nil:
		t.copies = nil
		for _, input := range t.Inputs {
			t.copies = append(t.copies, compute.Copy{Rows: input, For: t.Step, Format: t.Export.Format, Path: r.store.Scratch()})
		}
		work.Copies = append(work.Copies, t.copies...)
	case t.computes && hold && t.To == nil:
		work.Hold = append(work.Hold, t.Step)
	}
}

// perform runs one statement, and gives its counts and verdicts to the tasks.
func (r *runner) perform(ctx context.Context, work compute.Work, among []*task) (*diag.Diagnostic, error) {
	var names []string
	for _, t := range among {
		if (t.computes && t.To == nil) || len(t.pending) > 0 {
			names = append(names, t.Name)
		}
	}
	work.Executed = func(fusion *plan.Fusion, sql diag.Text) {
		r.statement(names, fusion.Values, sql.Value)
		// If the process is killed now, the history still tells what it was doing.
		if slices.ContainsFunc(fusion.Steps, (*plan.Step).Large) {
			r.saveSoon(ctx)
		}
	}
	work.ToFile = len(work.Hold) == 1 && work.Hold[0].Large() && r.tasks[work.Hold[0]].mustStore()
	began, slow := time.Now(), time.AfterFunc(noticeable, func() { r.saveSoon(ctx) })
	outcome, err := r.session.Execute(ctx, work)
	slow.Stop()
	if problem, ok := errors.AsType[*diag.Diagnostic](err); ok {
		return problem, nil
	} else if err != nil {
		return nil, err
	}
	r.charge(among, work, time.Since(began))
	for _, t := range among {
		if rows, counted := outcome.Rows[t.Step]; counted {
			t.result.Rows = &rows
		}
		if t.Export != nil && len(work.Copies) > 0 {
			t.copied = outcome.Rows
		}
		if slices.Contains(work.Hold, t.Step) {
			t.held, t.result.Whole = true, true
		}
		for _, check := range t.pending {
			if verdict, ran := outcome.Verdicts[check]; ran {
				t.verdicts[check] = verdict
			}
		}
	}
	return nil, r.confirm(ctx, among, outcome.Suspect)
}

// confirm runs the checks that their screens could not clear.
func (r *runner) confirm(ctx context.Context, among []*task, suspect []*plan.Check) (err error) {
	for _, t := range among {
		for _, check := range t.pending {
			if !slices.Contains(suspect, check) {
				continue
			}
			t.verdicts[check], err = r.session.Confirm(ctx, check)
			if problems := diag.In(err); problems != nil {
				t.problems = append(t.problems, problems...)
			} else if err != nil {
				return err
			}
		}
	}
	return nil
}
