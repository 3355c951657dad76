package run

import (
	"context"
	"slices"

	"penstock/internal/plan"
)

// The time to optimise a statement grows with the square of its steps, while cutting one means
// writing a table. So statements are short over small data, and long over large.
const (
	stepsOverSmallData = 32
	stepsOverLargeData = 200
)

// groups splits the steps into sets that can run side by side. A source joins its readers only if
// it is so costly to parse that they should share one scan; otherwise each group just reads it.
func groups(steps []*plan.Step) [][]*plan.Step {
	parent := map[*plan.Step]*plan.Step{}
	var root func(*plan.Step) *plan.Step
	root = func(step *plan.Step) *plan.Step {
		if parent[step] == nil {
			return step
		}
		parent[step] = root(parent[step])
		return parent[step]
	}
	for _, step := range plan.Closure(steps...) {
		for _, need := range step.Needs() {
			if (need.Source == nil || (need.Source.Text() && need.Large())) && root(need) != root(step) {
				parent[root(step)] = root(need)
			}
		}
	}
	var all [][]*plan.Step
	index := map[*plan.Step]int{}
	for _, step := range steps {
		if step.Source != nil {
			continue
		}
		i, seen := index[root(step)]
		if !seen {
			i, index[root(step)], all = len(all), len(all), append(all, nil)
		}
		all[i] = append(all[i], step)
	}
	return all
}

// demand works back from the ends of a group, and marks what has to be computed: what is new, and
// what those need that is not stored.
func (r *runner) demand(ctx context.Context, group []*task) {
	for _, t := range slices.Backward(group) {
		if t.blocker != nil || len(t.problems) > 0 {
			continue
		}
		if t.Writes() {
			t.computes = !t.known
		} else {
			wanted := !t.known || len(t.readers) > 0 || len(t.pending) > 0
			if t.computes = wanted && !r.session.Locate(ctx, t.Step); wanted && !t.computes {
				t.known = true
			}
		}
		for _, step := range t.reads() {
			if above := r.tasks[step]; step != t.Step && step.Source == nil && !above.settled {
				above.readers = append(above.readers, t)
			}
		}
	}
}

// batches cuts a group into statements.
func batches(group []*task) [][]*task {
	var all [][]*task
	start, size := 0, 0
	for i, t := range group {
		if t.computes {
			size++
		}
		if i == len(group)-1 || group[i+1].Wave > t.Wave || size >= stepsOverLargeData || (size >= stepsOverSmallData && !t.Large()) {
			all, start, size = append(all, group[start:i+1]), i+1, 0
		}
	}
	return all
}

// holds decides whether a computed node's rows are kept in memory. Writing rows down costs far more
// than passing them on, so that takes a reason.
func (t *task) holds(inStatement map[*task]bool) bool {
	passedOn := false
	for _, reader := range t.readers {
		if reader.blocker != nil {
			continue
		}
		if !inStatement[reader] || reader.To != nil || (reader.Export != nil && !t.Large()) {
			return true
		}
		passedOn = passedOn || (reader.computes && slices.Contains(reader.Inputs, t.Step))
	}
	return t.Pinned() || t.Checkpoint() || (!passedOn && !t.known)
}

// mustStore reports whether the task's rows are stored at any size: they are an end or a draw, or
// their file is to become a table's.
func (t *task) mustStore() bool { return t.Pinned() || len(t.readers) == 0 || t.becomesSegment() }

func (t *task) becomesSegment() bool {
	return t.Large() && slices.ContainsFunc(t.readers, func(reader *task) bool { return reader.To != nil })
}

// worthStoring decides whether held rows go to the cache. The rest can be derived again.
func (r *runner) worthStoring(t *task) bool {
	if r.following {
		return t.becomesSegment() || (t.Large() && t.mustStore()) // those that may have gone straight to a file
	}
	exported := slices.ContainsFunc(t.readers, func(reader *task) bool { return reader.Export != nil })
	small := r.session.Small(t.Step, *t.result.Rows)
	return t.mustStore() || (small && (exported || t.Checkpoint()))
}
