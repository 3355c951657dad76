package run

import (
	"context"
	"slices"
	"sync"

	"penstock/internal/compute"
	"penstock/internal/diag"
	"penstock/internal/fileid"
	"penstock/internal/materialize"
	"penstock/internal/plan"
	"penstock/internal/store"
)

// task is a step's part in a run.
type task struct {
	*plan.Step
	// known means that the step has been computed before from the same inputs.
	known  bool
	result compute.Result
	// covered means that a table has just taken in its new rows, which stands for computing it.
	covered bool
	// credited means that a run, and not only a look, has settled it before.
	credited bool
	// verdicts grows as the pending checks are run.
	verdicts map[*plan.Check]compute.Verdict
	pending  []*plan.Check
	// readers are the other tasks that need its rows in this run.
	readers []*task
	// computes means that its query runs, alone or fused. For an export, it means writing the file.
	computes bool
	held     bool
	// copies hold an export's rows until its tests have passed, and copied counts them.
	copies  []compute.Copy
	copied  map[*plan.Step]int64
	settled bool
	// job is set if it writes a table, and note tells what it did there.
	job  *materialize.Job
	note string
	// drafting writes its result file ahead.
	drafting sync.WaitGroup
	// problems are its own failure, and blocker is the first failure above it.
	problems diag.List
	blocker  *task
}

type tasks map[*plan.Step]*task

// published is the fact of what an export last wrote.
type published struct {
	Key  string    `json:"key"`
	ID   fileid.ID `json:"id"`
	Rows *int64    `json:"rows"`
}

func publishedKey(step *plan.Step) string { return "export:" + step.Export.Path }

// assess adds the steps' tasks, and finds what is up to date from the store's facts and the tables' records alone.
func (all tasks) assess(ctx context.Context, session *compute.Session, cache *store.Store, steps []*plan.Step, options materialize.Options) (err error) {
	for _, step := range steps {
		t := &task{Step: step, verdicts: map[*plan.Check]compute.Verdict{}, problems: step.Problems}
		all[step] = t
		switch last := (published{}); {
		case !step.Writes():
			t.result, t.known = session.Result(step)
		case step.To != nil && step.Compiled() && len(step.Samples) == 0:
			if t.job, err = materialize.Assess(ctx, session, step, options); err != nil {
				return err
			}
			t.known, t.result.Rows = t.job.Cause == "", t.job.Rows
		case step.Export != nil && !options.Force && cache.Facts.Get(publishedKey(step), &last):
			now, err := fileid.Of(step.Export.Path)
			t.known, t.result.Rows = err == nil && now == last.ID && last.Key == session.Key(step), last.Rows
		}
		for _, check := range step.Checks {
			verdict, ok := session.Verdict(check)
			if ok {
				t.verdicts[check] = verdict
			}
			if !ok || verdict.Fails(check) {
				t.pending = append(t.pending, check)
			}
		}
	}
	// A result that was stored for someone looking at it vouches for the steps fused into it.
	for _, step := range slices.Backward(steps) {
		for _, input := range step.Inputs {
			if above := all[input]; above != nil && all[step].known && !input.Pinned() {
				above.known = true
			}
		}
	}
	for _, step := range steps {
		if t := all[step]; t.known && step.Source == nil {
			_, t.credited = session.CreditOf(session.Key(step))
		}
	}
	for _, step := range steps {
		if t := all[step]; t.job != nil && t.known {
			t.credited = true
			all.cover(t.job, false)
			for _, covered := range t.job.Covered {
				all[covered].credited = true
			}
		}
	}
	return nil
}

// reopenEnds marks as new each node that none of the running steps reads, if it was only ever fused
// into others: it has never been computed in full.
func (all tasks) reopenEnds(running []*plan.Step) {
	read := map[*plan.Step]bool{}
	for _, step := range running {
		for _, input := range step.Inputs {
			read[input] = true
		}
	}
	for _, step := range running {
		t := all[step]
		t.known = t.known && (read[step] || t.result.Whole || step.Writes())
	}
}

// stopped reports whether the task failed or is blocked, and notes the first failure above it.
func (all tasks) stopped(t *task) bool {
	for _, need := range t.Needs() {
		if above := all[need]; t.blocker == nil && above.blocker != nil {
			t.blocker = above.blocker
		} else if t.blocker == nil && len(above.problems) > 0 {
			t.blocker = above
		}
	}
	return t.blocker != nil || len(t.problems) > 0
}

// reads lists the steps whose rows the task needs in this run.
func (t *task) reads() []*plan.Step {
	var steps []*plan.Step
	if t.computes && t.Shortcut == "" && (t.job == nil || t.job.ReadsOutput()) {
		steps = slices.Clone(t.Inputs)
	}
	for _, check := range t.pending {
		steps = append(steps, check.Query.Inputs...)
	}
	return steps
}
