// Package run computes, tests and publishes what is out of date, and records what it did.
package run

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"penstock/internal/compute"
	"penstock/internal/digest"
	"penstock/internal/duck"
	"penstock/internal/plan"
	"penstock/internal/secret"
	"penstock/internal/store"
)

// Options say how to run, and what to record.
type Options struct {
	// Heading says who and what started the run. The rest of it is filled in.
	Heading   store.Run
	Variables map[string]string
	// Secrets are hidden in all that the run tells and records.
	Secrets secret.Set
	// Force computes and writes everything again.
	Force bool
	// ReuseDownloads takes a copy under an hour old instead of fetching a URL again.
	ReuseDownloads bool
	Workers        int
	Watcher        Watcher
}

type runner struct {
	*recorder
	session *compute.Session
	tasks   tasks
	// accounts has one for each task, which grows as that is worked on.
	accounts map[*task]*Account
	// before is as the run found it.
	before goodStates
}

// Run carries the plan out. A failed node is in the report; the error is for a run that broke off.
func Run(ctx context.Context, engine *duck.Engine, cache *store.Store, p *plan.Plan, options Options) (*Report, error) {
	heading, start := options.Heading, &Start{Variables: options.Variables}
	pipes := map[string]bool{}
	var code []string
	for _, step := range p.Steps {
		code = append(code, step.Code)
		for _, check := range step.Checks {
			code = append(code, check.Query.Code)
		}
		if step.Node != "" {
			start.Nodes = append(start.Nodes, step.Name)
		}
		if step.Pipe != "" {
			pipes[step.Pipe] = true
		}
	}
	start.Fingerprint = digest.Of(code)[:12]
	heading.Pipes, heading.Started = append([]string{}, slices.Sorted(maps.Keys(pipes))...), time.Now().UTC()
	heading.Command = options.Secrets.Command(heading.Command)
	if err := cache.History.Start(ctx, &heading); err != nil {
		return nil, err
	}
	r := &runner{recorder: &recorder{Watcher: options.Watcher, store: cache, mask: newMask(options.Secrets),
		report: NewReport(heading), lastGood: map[string]string{}}}
	start.Heading = heading
	r.emit(Event{Start: start})
	r.saveSoon(ctx) // from now on the history knows which nodes the run is for
	err := r.mask.error(r.execute(ctx, engine, p, options))

	status := Finished
	switch {
	case ctx.Err() != nil:
		status, err = Aborted, ctx.Err()
	case err != nil:
		status = Failed
		r.log("error", nil, err.Error())
	case slices.ContainsFunc(r.report.Nodes, func(node Node) bool { return node.Status == Error }):
		status = Failed
	}
	r.report.AbortRest()
	return r.report, errors.Join(err, r.save(ctx), cache.History.Finish(context.WithoutCancel(ctx), &r.report.Run, status))
}

func (r *runner) execute(ctx context.Context, engine *duck.Engine, p *plan.Plan, options Options) (err error) {
	policy := compute.Policy{Reuse: compute.Stable}
	if options.Force {
		policy.Reuse = compute.Nothing
	}
	if options.ReuseDownloads {
		policy.Downloads.MaxAge = time.Hour
	}
	if r.session, err = compute.Start(ctx, engine, r.store, p, policy, r.recorder); err != nil {
		return err
	}
	if r.before, err = r.store.History.LastGood(ctx, r.report.Environment); err != nil {
		return err
	}
	r.tasks = assess(r.session, r.store, p.Steps, options.Force)
	r.accounts = openAccounts(r.session, r.tasks)
	runnable := slices.DeleteFunc(slices.Clone(p.Steps), func(step *plan.Step) bool { return whyNotRun(p, step) != "" })
	r.tasks.reopenEnds(runnable)
	if err := r.bindAll(ctx, p, options.Workers); err != nil {
		return err
	}
	r.takeFromLooks(runnable)
	for _, step := range p.Steps {
		r.settleWithoutRunning(r.tasks[step], p)
	}
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(options.Workers)
	for _, steps := range groups(runnable) {
		workers.Go(func() error { return r.runGroup(ctx, steps) })
	}
	return workers.Wait()
}

func (r *runner) runGroup(ctx context.Context, steps []*plan.Step) error {
	group := make([]*task, len(steps))
	for i, step := range steps {
		group[i] = r.tasks[step]
	}
	slices.SortStableFunc(group, func(a, b *task) int { return a.Wave - b.Wave })
	r.demand(ctx, group)
	var open []*task
	for _, batch := range batches(group) {
		err := r.bindBatch(ctx, batch)
		if err == nil {
			err = r.runBatch(ctx, batch)
		}
		if err != nil {
			return err
		}
		if open, err = r.release(ctx, append(open, batch...)); err != nil {
			return err
		}
		if slices.ContainsFunc(batch, func(t *task) bool { return t.computes }) {
			if err := r.save(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// release frees the rows of the tasks whose readers are all settled, and returns the others.
func (r *runner) release(ctx context.Context, open []*task) (still []*task, err error) {
	var done []*plan.Step
	for _, t := range open {
		if slices.ContainsFunc(t.readers, func(reader *task) bool { return !reader.settled }) {
			still = append(still, t)
		} else {
			done = append(done, t.Step)
		}
	}
	return still, r.session.Release(ctx, done)
}
