package preview

import (
	"context"
	"slices"

	"penstock/internal/compute"
	"penstock/internal/diag"
	"penstock/internal/plan"
	"penstock/internal/run"
	"penstock/internal/view"
	"penstock/internal/workspace"
)

// Target names the rows of a box or, with no pipe, of a source or a kept table.
type Target struct {
	Subject
	Box string `json:"box"`
	// Stale asks for the box's last good result instead, and Failing for what fails a test.
	Stale   bool   `json:"stale,omitempty"`
	Failing string `json:"failing,omitempty" doc:"A test's id."`
	// Held is from an earlier page. It asks for that version of live rows, for as long as the cache has it.
	Held string `json:"held,omitempty" pattern:"^[0-9a-z]*$" maxLength:"100"`
	// View and Query each stand in the place of a pipe, and read no development sample. Box then only names a download.
	View  *view.View `json:"view,omitempty"`
	Query *Query     `json:"query,omitempty"`
}

// scene is a box with all above it, compiled and named but not yet bound.
type scene struct {
	*workspace.Workspace
	compiler *plan.Compiler
	// canvas is nil for a source on its own.
	canvas  *plan.Canvas
	plan    *plan.Plan
	session *compute.Session
	// step is the box's, and node the one that a run settles for it, as it does not compute unread rejects.
	step, node *plan.Step
	// full is the same scene on the whole of its sources, if this one reads samples.
	full *scene
	// key is that of the box's Facts.
	key      string
	statuses map[string]run.Status
	watcher  *watcher
	// written is the pipe that a view was last compiled as.
	written view.Pipe
}

// compile never takes a path for a source, as `penstock show` does.
func (t Target) compile(ctx context.Context, w *workspace.Workspace, sampled bool) (sc *scene, err error) {
	sc = &scene{Workspace: w}
	if sc.compiler, err = w.Compiler(t.request(sampled && t.View == nil && t.Query == nil)); err != nil {
		return sc, err
	}
	if t.View != nil {
		sc.plan, err = sc.planView(ctx, t)
	} else if t.Query != nil {
		sc.plan, err = t.Query.plan(ctx, sc.compiler)
	} else if t.Pipe == "" {
		sc.plan, err = sc.compiler.Targets(ctx, []string{"source:" + t.Box}, false)
	} else if sc.canvas, err = sc.compiler.Canvas(ctx, t.Pipe, t.Within); err == nil {
		sc.plan, err = sc.canvas.Look(t.Box)
	}
	if err != nil {
		return sc, err
	}
	if sc.step, sc.node = sc.plan.Goals[0], sc.plan.Goals[0]; sc.canvas != nil && sc.canvas.Box(t.Box).Of != "" {
		sc.node = sc.canvas.Box(sc.canvas.Box(t.Box).Of).Step
	}
	if t.Failing != "" {
		tests := testsOf(sc.node)
		i := slices.IndexFunc(tests, func(test nodeTest) bool { return test.id == t.Failing })
		if i < 0 {
			return sc, diag.Usagef("%s has no test named %q", t.Box, t.Failing)
		}
		sc.plan.Goals[0] = tests[i].Query
	}
	sc.plan.Steps = plan.Closure(sc.node, sc.step, sc.plan.Goals[0])
	return sc, nil
}

// staged calls work with the target's scene.
func (t Target) staged(ctx context.Context, w *workspace.Workspace, policy compute.Policy, monitor *watcher, work func(*scene) error) (*scene, error) {
	policy.Fleeting = t.View != nil
	sc, err := t.stage(ctx, w, policy, monitor)
	if sc.watcher = monitor; err == nil {
		err = work(sc)
	}
	if err = w.Hiding(sc.compiler, err); t.View != nil {
		err = sc.blameView(err)
	}
	return sc, err
}

// stage gives the scene on the development samples, unless the full data has a valid result.
func (t Target) stage(ctx context.Context, w *workspace.Workspace, policy compute.Policy, monitor *watcher) (*scene, error) {
	start := func(sampled bool) (*scene, error) {
		sc, err := t.compile(ctx, w, sampled)
		if err == nil {
			sc.session, err = w.Session(ctx, sc.plan, policy, monitor)
		}
		return sc, err
	}
	sc, err := start(true)
	if err != nil {
		return sc, err
	}
	if sc.key = sc.session.Lineage(sc.step.Rows()); len(sc.step.Samples) == 0 || sc.step.Source != nil {
		return sc, nil
	}
	if sc.full, err = start(false); err != nil {
		return sc, err
	}
	standing, err := sc.full.standing(ctx)
	if sc.full.key = sc.key; standing.State == "valid" {
		monitor.forget()
		return sc.full, err
	}
	return sc, err
}

// rowsOf is nil unless a bound step's rows have been counted.
func rowsOf(session *compute.Session, step *plan.Step) *int64 {
	if step.Source != nil && !step.Sample.Partial() && session.Table(step) != nil {
		return session.Table(step).Count()
	}
	return session.Kept(step).Rows
}

func byName(statuses []run.Status) map[string]run.Status {
	named := map[string]run.Status{}
	for _, status := range statuses {
		named[status.Name] = status
	}
	return named
}
