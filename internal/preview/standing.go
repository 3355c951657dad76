package preview

import (
	"context"

	"penstock/internal/compute"
	"penstock/internal/diag"
	"penstock/internal/explore"
	"penstock/internal/plan"
	"penstock/internal/run"
	"penstock/internal/store"
)

// Standing tells what rows are, and which run gave them.
type Standing struct {
	State string `json:"state" enum:"valid,stale,preview,source"`
	// Run is nil for a preview, and for a run that has left the history.
	Run *store.Run `json:"run,omitempty"`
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
func (sc *scene) valid(ctx context.Context, steps ...*plan.Step) (bool, error) {
	for _, step := range steps {
		if _, credited := sc.session.CreditOf(sc.session.Key(step)); !credited {
			return false, nil
		}
		if status, err := sc.status(ctx, step); err != nil || !status.Valid() {
			return false, err
		}
	}
	return true, nil
}

// open binds the rows that the target asks for.
func (sc *scene) open(ctx context.Context, t Target) (*explore.Rows, Standing, error) {
	standing, err := sc.standing(ctx)
	if err != nil {
		return nil, standing, err
	} else if t.Stale && standing.State != "valid" { // a run may have ended since the stale result was offered
		return sc.openStale(ctx)
	}
	goal := sc.plan.Goals[0].Rows()
	if held, err := sc.session.Earlier(ctx, goal, t.Held); err != nil {
		return nil, Standing{}, err
	} else if held != nil {
		held.Samples = goal.Samples
		return explore.Of(sc.session, held), standing, nil
	}
	if sound, err := sc.session.Bind(ctx, goal); err != nil {
		return nil, Standing{}, err
	} else if !sound {
		return nil, Standing{}, sc.session.ProblemsIn(sc.plan)
	}
	return explore.Of(sc.session, goal), standing, nil
}

// standing is that of the box's present rows.
func (sc *scene) standing(ctx context.Context) (Standing, error) {
	maker := sc.step.Rows().Maker()
	if maker.Source != nil {
		return Standing{State: "source"}, nil
	}
	if valid, err := sc.valid(ctx, maker, sc.node.Rows()); err != nil || !valid {
		return Standing{State: "preview"}, err
	}
	credited, err := sc.runOf(ctx, sc.session.Key(maker))
	return Standing{"valid", credited}, err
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
