package workspace

import (
	"context"
	"os"
	"os/user"
	"strconv"

	"penstock/internal/compute"
	"penstock/internal/diag"
	"penstock/internal/plan"
	"penstock/internal/run"
	"penstock/internal/secret"
	"penstock/internal/store"
	"penstock/internal/vcs"
)

// Run computes, tests and publishes the targets. The report is nil if the run never began.
func (w *Workspace) Run(ctx context.Context, request plan.Request, targets []string, options run.Options) (*run.Report, error) {
	commit := make(chan string, 1)
	go func() { commit <- vcs.Commit(ctx, w.Root) }()
	p, err := w.plan(request, ofTargets(ctx, targets, false))
	if err != nil {
		return nil, err
	}
	if len(targets) == 0 && len(w.Project.Strays) > 0 {
		return nil, w.Project.Strays
	}
	options.Variables, options.Workers = p.compiler.Variables(), workers()
	options.Secrets = secret.Among(w.Project, options.Variables)
	options.Heading.Environment, options.Heading.User, options.Heading.Commit = p.compiler.Environment, userName(), <-commit
	return run.Run(ctx, w.engine, w.Store, p.Plan, options)
}

func userName() string {
	if current, err := user.Current(); err == nil {
		return current.Username
	}
	return "uid " + strconv.Itoa(os.Getuid())
}

// Status tells which of the targets' nodes are up to date.
func (w *Workspace) Status(ctx context.Context, request plan.Request, targets []string, monitor compute.Monitor) ([]run.Status, error) {
	offline := Looking(compute.Everything)
	offline.Downloads.Offline = true
	p, err := w.session(ctx, request, ofTargets(ctx, targets, true), offline, monitor)
	if err != nil {
		return nil, err
	}
	statuses, err := run.Statuses(ctx, p.session, w.Store, p.Plan, p.compiler.Environment)
	secrets := secret.Among(w.Project, p.compiler.Variables())
	for i, status := range statuses {
		statuses[i].Cause = secrets.Cause(status.Cause)
	}
	return statuses, err
}

// Runs lists an environment's runs, newest first.
func (w *Workspace) Runs(ctx context.Context, filter store.Filter) ([]store.Run, error) {
	env, problem := w.Project.Environment(filter.Environment)
	if problem != nil {
		return nil, problem
	}
	filter.Environment = env.Name
	return w.Store.History.Runs(ctx, filter)
}

// Report returns the whole record of a run, by its number or as "last".
func (w *Workspace) Report(ctx context.Context, environment, name string) (*run.Report, error) {
	var runs []store.Run
	id, err := strconv.ParseInt(name, 10, 64)
	switch {
	case name == "last":
		runs, err = w.Runs(ctx, store.Filter{Environment: environment, Limit: 1})
	case err == nil && id > 0:
		runs, err = w.Store.History.Runs(ctx, store.Filter{ID: id})
	default:
		err = nil
	}
	if err != nil {
		return nil, err
	}
	if len(runs) == 0 {
		return nil, diag.Usagef("there is no run %q", name).Hintf("`penstock history` lists them")
	}
	events, err := w.Store.History.Events(ctx, runs[0].ID)
	if err != nil {
		return nil, err
	}
	return run.Replay(runs[0], events)
}
