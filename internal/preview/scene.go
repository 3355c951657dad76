package preview

import (
	"context"
	"slices"

	"penstock/internal/compute"
	"penstock/internal/diag"
	"penstock/internal/explore"
	"penstock/internal/plan"
	"penstock/internal/run"
	"penstock/internal/store"
	"penstock/internal/workspace"
)

// Target names the rows of a box or, with no pipe, of a source.
type Target struct {
	Subject
	Box string `json:"box"`
	// Stale asks for the box's last good result instead, and Failing for what fails a test.
	Stale   bool   `json:"stale,omitempty"`
	Failing string `json:"failing,omitempty" doc:"A test's id."`
}

// Standing tells what rows are, and which run gave them.
type Standing struct {
	State string `json:"state" enum:"valid,stale,preview,source"`
	// Run is nil for a preview, and for a run that has left the history.
	Run *store.Run `json:"run,omitempty"`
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
}

// compile never takes a path for a source, as `penstock show` does.
func (t Target) compile(ctx context.Context, w *workspace.Workspace, sampled bool) (sc *scene, err error) {
	sc = &scene{Workspace: w}
	if sc.compiler, err = w.Compiler(t.request(sampled)); err != nil {
		return sc, err
	}
	if t.Pipe == "" {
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
		tests := testsOf(sc.step)
		i := slices.IndexFunc(tests, func(test nodeTest) bool { return test.id == t.Failing })
		if i < 0 {
			return sc, diag.Usagef("%s has no test named %q", t.Box, t.Failing)
		}
		sc.plan.Goals[0] = tests[i].Query
	}
	sc.plan.Steps = plan.Closure(sc.node, sc.step, sc.plan.Goals[0])
	return sc, nil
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
	valid, err := sc.full.valid(ctx, sc.full.node)
	if sc.full.key = sc.key; valid {
		monitor.forget()
		return sc.full, err
	}
	return sc, err
}

func (sc *scene) status(ctx context.Context, step *plan.Step) (run.Status, error) {
	if sc.statuses == nil {
		statuses, err := run.Statuses(ctx, sc.session, sc.Store, sc.plan, sc.compiler.Environment)
		if err != nil {
			return run.Status{}, err
		}
		sc.statuses = byName(statuses)
	}
	return sc.statuses[step.Name], nil
}

// valid spares a draft, which no run has seen, the assessing of all that is above it.
func (sc *scene) valid(ctx context.Context, step *plan.Step) (bool, error) {
	if _, credited := sc.session.CreditOf(sc.session.Key(step)); !credited {
		return false, nil
	}
	status, err := sc.status(ctx, step)
	return status.Valid(), err
}

// open binds the rows that the target asks for.
func (sc *scene) open(ctx context.Context, t Target) (*explore.Rows, Standing, error) {
	if t.Stale {
		return sc.openStale(ctx)
	}
	goal := sc.plan.Goals[0].Rows()
	if sound, err := sc.session.Bind(ctx, goal); err != nil {
		return nil, Standing{}, err
	} else if !sound {
		return nil, Standing{}, sc.session.ProblemsIn(sc.plan)
	}
	rows, node := explore.Of(sc.session, goal), sc.node.Rows()
	if node.Source != nil {
		return rows, Standing{State: "source"}, nil
	}
	if valid, err := sc.valid(ctx, node); err != nil || !valid {
		return rows, Standing{State: "preview"}, err
	}
	credited, err := sc.runOf(ctx, sc.session.Key(node))
	return rows, Standing{"valid", credited}, err
}

func (sc *scene) openStale(ctx context.Context) (*explore.Rows, Standing, error) {
	var newest *scene
	var key string
	for _, each := range []*scene{sc, sc.full} {
		if each == nil {
			continue
		}
		status, err := each.status(ctx, each.step.Rows())
		if err != nil {
			return nil, Standing{}, err
		}
		if isNewerResult(each.session, sc.Store, status.Last, key) {
			newest, key = each, status.Last
		}
	}
	if newest != nil {
		if earlier, err := sc.session.Earlier(ctx, newest.step.Rows(), key); err != nil {
			return nil, Standing{}, err
		} else if earlier != nil {
			earlier.Samples = newest.step.Samples
			credited, err := sc.runOf(ctx, key)
			return explore.Of(sc.session, earlier), Standing{"stale", credited}, err
		}
	}
	return nil, Standing{}, diag.Usagef("the cache holds no earlier result of %s", sc.step.Name)
}

// isNewerResult reports whether the rows of a key are stored, and came from a later run than those of another.
func isNewerResult(session *compute.Session, cache *store.Store, key, than string) bool {
	credit, _ := session.CreditOf(key)
	other, _ := session.CreditOf(than)
	return key != "" && cache.Results.Has(key) && credit.Run >= other.Run
}

func (sc *scene) runOf(ctx context.Context, key string) (*store.Run, error) {
	credit, ok := sc.session.CreditOf(key)
	if !ok {
		return nil, nil
	}
	runs, err := sc.Store.History.Runs(ctx, store.Filter{ID: credit.Run})
	if len(runs) == 0 {
		return nil, err
	}
	return &runs[0], err
}

// rowsOf is nil unless a bound step's rows have been counted.
func rowsOf(session *compute.Session, step *plan.Step) *int64 {
	if step.Source != nil && !step.Sample.Partial() {
		return &session.Table(step).Rows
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
