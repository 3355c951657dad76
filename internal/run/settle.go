package run

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"penstock/internal/compute"
	"penstock/internal/diag"
	"penstock/internal/plan"
	"penstock/internal/quote"
)

// settle gives a task its status. Everything above it is settled already, so a file is published
// only after every test above it has passed.
func (r *runner) settle(ctx context.Context, t *task) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	node := Node{Name: t.Name}
	if t.To != nil {
		node.Table = t.To.Name
	}
	if !r.tasks.stopped(t) {
		node.Tests = r.judge(t)
		if err := r.keep(ctx, t); ctx.Err() != nil {
			return ctx.Err()
		} else if problems := diag.In(err); problems != nil && t.To != nil {
			t.problems = append(t.problems, problems...)
		} else if err != nil {
			t.problems = append(t.problems, t.Place.Errorf(diag.Compute, "%v", err))
		}
	}
	if !r.reportStopped(t, node) {
		node.Status, node.Reused, node.Rows = Finished, t.known && !t.covered, t.result.Rows
		switch {
		case t.Export != nil:
			node.File = t.Export.Shown
		case t.To != nil:
			node.Note = t.note
		case t.computes || t.covered:
			r.session.Accept(t.Step, t.result)
		}
		if t.computes && lastFailure(r.session, r.store, t.Step) != "" {
			r.store.Facts.Put(failureKey(r.session, t.Step), "") // it no longer explains anything
		}
		if t.computes && t.known && !t.covered {
			node.Note = "up to date, but not stored, so it was derived again"
		}
		if !t.known || !t.credited {
			r.session.GiveCredit(t.Step, r.report.ID)
		}
		node.Sampled = len(t.Samples) > 0
		r.rememberState(t)
		r.end(t, node)
	}
	t.settled = true
	return r.closeTable(ctx, t)
}

// whyNotRun is empty unless the run leaves the step out.
func whyNotRun(p *plan.Plan, step *plan.Step) string {
	switch param := p.CheckOnly[step]; {
	case param != "":
		return fmt.Sprintf("only checked, since it needs --param %s=VALUE", param)
	case step.Export != nil && len(step.Samples) > 0:
		return fmt.Sprintf("%s is not written, since %s is sampled", step.Export.Shown, step.Samples[0].Name)
	case step.To != nil && len(step.Samples) > 0:
		return fmt.Sprintf("table %s is not written, since %s is sampled", step.To.Name, step.Samples[0].Name)
	}
	return ""
}

// settleWithoutRunning reports the sources, and the nodes that the run leaves out.
func (r *runner) settleWithoutRunning(t *task, p *plan.Plan) {
	reason := whyNotRun(p, t.Step)
	switch {
	case t.Source == nil && reason == "":
	case t.Source != nil && t.blocker != nil: // a table, whose writer has told why
	case r.reportStopped(t, Node{Name: t.Name}):
	case t.Source == nil:
		r.end(t, Node{Name: t.Name, Status: Skipped, Note: reason})
	case slices.Contains(p.Goals, t.Step):
		r.end(t, Node{Name: t.Name, Status: Finished})
	}
}

func (r *runner) reportStopped(t *task, node Node) bool {
	switch {
	case len(t.problems) > 0:
		node.Status, node.Problems, node.Error = Error, t.problems.Sorted(), summarise(t.problems)
		for _, problem := range node.Problems {
			if problem.Code == diag.Compute && t.Source == nil {
				r.store.Facts.Put(failureKey(r.session, t.Step), r.mask.Text(problem.Message))
			}
		}
	case t.blocker != nil:
		node.Status, node.BlockedBy = Skipped, t.blocker.Name
		node.Note = fmt.Sprintf("blocked by %s: %s", t.blocker.Name, summarise(t.blocker.problems))
	default:
		return false
	}
	r.end(t, node)
	return true
}

func summarise(problems diag.List) string {
	var lines []string
	for _, problem := range problems.Sorted() {
		lines = append(lines, problem.Error())
	}
	return strings.Join(lines, "; ")
}

// judge logs messages and warnings, also those of earlier runs, and fails the task if a test does.
func (r *runner) judge(t *task) []Test {
	var tests []Test
	for _, check := range t.Checks {
		verdict := t.verdicts[check]
		for _, message := range verdict.Messages {
			r.emit(Event{Topic: OfMessage, Log: &Log{Level: message.Level, Node: t.Name, Message: message.Text}})
		}
		if check.Message {
			continue
		}
		test := Test{Name: check.Name, Severity: "error", Failures: verdict.Count}
		if check.Warning {
			test.Severity = "warning"
		}
		tests = append(tests, test)
		if verdict.Fails(check) {
			problem := check.Place.Errorf(diag.Test, "%s", describeFailure(check, verdict)).Hintf("%s", howToSee(t, check))
			problem.Node, t.problems = t.Name, append(t.problems, problem)
		} else if verdict.Count > 0 {
			r.emit(Event{Topic: OfTest, Log: &Log{Level: "warning", Node: t.Name, Message: describeFailure(check, verdict)}})
		}
	}
	return tests
}

func howToSee(t *task, check *plan.Check) string {
	hint := fmt.Sprintf("see them with: penstock show %s --failing %s", quote.Shell(t.Pipe+"."+t.Node), quote.Shell(check.Name))
	for _, argument := range t.Arguments {
		hint += " --param " + quote.Shell(argument)
	}
	if len(t.Samples) > 0 {
		hint += " --sample"
	}
	if t.Volatile {
		hint += "\nthe node is volatile, so that shows another draw of its rows"
	}
	return hint
}

func describeFailure(check *plan.Check, verdict compute.Verdict) string {
	return Test{Name: check.Name, Failures: verdict.Count}.Outcome(check.Unit)
}

// keep stores the task's rows or publishes its file, unless one of its tests failed.
func (r *runner) keep(ctx context.Context, t *task) error {
	switch {
	case len(t.problems) > 0:
		return nil
	case t.Export != nil:
		return r.publish(ctx, t)
	case t.To != nil:
		return r.writeTable(ctx, t)
	case !t.held || !r.worthStoring(t):
		return nil
	}
	t.drafting.Wait()
	err := r.session.Store(ctx, t.Step, *t.result.Rows)
	r.accounts[t].Stored = err == nil
	if err != nil && !t.Pinned() && ctx.Err() == nil {
		r.log("warning", t.Step, err.Error()) // it can be derived again
		return nil
	}
	return err
}

// draftAhead writes the files of small results side by side, so that keep has only to name them.
func (r *runner) draftAhead(ctx context.Context, batch []*task) (wait func()) {
	for _, t := range batch {
		if t.held && r.worthStoring(t) && r.session.Small(t.Step, *t.result.Rows) {
			t.drafting.Go(func() { _ = r.session.Draft(ctx, t.Step, *t.result.Rows) }) // Store tries again, and reports a failure
		}
	}
	return func() {
		for _, t := range batch {
			t.drafting.Wait()
		}
	}
}
