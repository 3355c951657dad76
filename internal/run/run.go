// Package run computes, tests and publishes what is out of date, and records what it did.
package run

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"penstock/internal/compute"
	"penstock/internal/digest"
	"penstock/internal/duck"
	"penstock/internal/materialize"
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
	// Following is for keeping tables current, many times a minute. The run is not recorded, stores no
	// result, fetches no URL again, and takes a volatile node to be up to date.
	Following bool
	// MayRead lists files beyond the plan's that later calls on the engine may need.
	MayRead []string
	Workers int
	Watcher Watcher
}

type runner struct {
	*recorder
	session *compute.Session
	tasks   tasks
	// accounts has one for each task, which grows as that is worked on.
	accounts map[*task]*Account
	// before is as the run found it.
	before goodStates
	turns  turns
	// staged means that some steps wait for a table, and may need the stored rows or the draws of any before them.
	staged bool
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
	if !options.Following {
		if err := cache.History.Start(ctx, &heading); err != nil {
			return nil, err
		}
	}
	r := &runner{tasks: tasks{}, accounts: map[*task]*Account{}, recorder: &recorder{Watcher: options.Watcher, store: cache, mask: newMask(options.Secrets), following: options.Following,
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
	if r.report.AbortRest(); options.Following {
		r.report.Status = status
		return r.report, errors.Join(err, r.save(ctx))
	}
	return r.report, errors.Join(err, r.save(ctx), cache.History.Finish(context.WithoutCancel(ctx), &r.report.Run, status))
}

func (r *runner) execute(ctx context.Context, engine *duck.Engine, p *plan.Plan, options Options) (err error) {
	// The turns come before any table is read, so that an older state never replaces a newer.
	defer r.turns.endAll()
	if err := r.turns.take(ctx, p, r.Begin); err != nil {
		return err
	}
	if r.session, err = compute.Start(ctx, engine, r.store, p, options.policy(), r.recorder); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.finishTables(ctx)) }()
	if !options.Following {
		if r.before, err = r.store.History.LastGood(ctx, r.report.Environment); err != nil {
			return err
		}
	}
	stages := p.Stages()
	r.staged = len(stages) > 1
	for i, stage := range stages {
		if i > 0 {
			err = r.session.Extend(ctx, stage)
		}
		if err == nil {
			err = r.runStage(ctx, p, stage, options)
		}
	}
	return err
}

func (o Options) policy() compute.Policy {
	policy := compute.Policy{Reuse: compute.Stable, Staged: true, Traceless: o.Following, MayRead: o.MayRead}
	if o.Force {
		policy.Reuse = compute.Nothing
	}
	if o.Following {
		policy.Downloads.MaxAge = math.MaxInt64
	} else if o.ReuseDownloads {
		policy.Downloads.MaxAge = time.Hour
	}
	return policy
}

func (r *runner) runStage(ctx context.Context, p *plan.Plan, stage []*plan.Step, options Options) error {
	if err := r.tasks.assess(ctx, r.session, r.store, stage, materialize.Options{Force: options.Force, Volatile: !options.Following}); err != nil {
		return err
	}
	r.openAccounts(stage)
	runnable := slices.DeleteFunc(slices.Clone(stage), func(step *plan.Step) bool { return whyNotRun(p, step) != "" })
	r.tasks.reopenEnds(runnable)
	if err := r.bindAll(ctx, stage, p.Goals, options.Workers); err != nil {
		return err
	}
	r.takeFromLooks(runnable)
	if err := r.prepareTables(ctx, runnable); err != nil {
		return err
	}
	for _, step := range stage {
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
		} else if !r.staged || (t.computes && !t.Pinned()) {
			done = append(done, t.Step)
		}
	}
	return still, r.session.Release(ctx, done)
}
