package preview

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"penstock/internal/compute"
	"penstock/internal/plan"
	"penstock/internal/workspace"
)

// headStart lets the browser paint the answer before the cache takes a core.
const headStart = 50 * time.Millisecond

// wish is a preview that has been answered, with the code of each step behind it.
type wish struct {
	Target
	steps map[string]bool
}

// keeper fills the step cache at low priority. Only the newest wish counts.
type keeper struct {
	pool   *workspace.Pool
	cached func()
	churn  *churn
	next   chan wish
	cancel context.CancelFunc
	done   chan struct{}

	mu sync.Mutex
	// storing is the node being stored, which abandon stops.
	storing *plan.Step
	abandon context.CancelFunc
}

func startKeeper(root string, cached func()) *keeper {
	ctx, cancel := context.WithCancel(context.Background())
	k := &keeper{pool: workspace.NewPool(root), cached: cached, churn: newChurn(), next: make(chan wish, 1), cancel: cancel, done: make(chan struct{})}
	go func() {
		defer close(k.done)
		lowerPriority()
		for {
			select {
			case w := <-k.next:
				time.Sleep(headStart)
				// A failure only costs speed, and the user meets its cause in a preview or a run.
				_ = k.pool.Use(ctx, w.Drafts, func(in *workspace.Workspace) error { return k.fulfil(ctx, in, w.Target) })
			case <-ctx.Done():
				return
			}
		}
	}()
	return k
}

func (k *keeper) wish(t Target, p *plan.Plan) {
	w := wish{t, map[string]bool{}}
	for _, step := range p.Steps {
		w.steps[step.Code] = true
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.storing != nil && !w.steps[k.storing.Code] {
		k.abandon()
	}
	select {
	case <-k.next:
	default:
	}
	k.next <- w
}

func (k *keeper) fulfil(ctx context.Context, w *workspace.Workspace, t Target) error {
	sc, err := t.compile(ctx, w, true)
	if err != nil || len(k.next) > 0 {
		return err
	}
	if sc.session, err = w.Session(ctx, sc.plan, workspace.Browsing(), &watcher{}); err != nil {
		return err
	}
	steps := slices.DeleteFunc(sc.session.WorthKeeping(ctx, sc.step.Rows()), func(step *plan.Step) bool { return k.churn.streaming(sc.compiler.Environment, step) })
	for _, step := range steps {
		if len(k.next) > 0 {
			break
		}
		if err := k.keep(ctx, sc.session, step); err != nil {
			return err
		}
		if err := errors.Join(w.Store.Facts.Flush(), k.churn.stored(sc, step)); err != nil {
			return err
		}
		k.cached()
	}
	if len(steps) == 0 {
		return nil
	}
	return w.Store.Results.Trim(w.Project.CacheSize)
}

// keep lets nothing but the end of the service stop a source, whose copy every later look gains by.
func (k *keeper) keep(ctx context.Context, session *compute.Session, step *plan.Step) error {
	if step.Source != nil {
		return session.Keep(ctx, step)
	}
	ctx, abandon := context.WithTimeout(ctx, Timeout)
	defer abandon()
	k.announce(step, abandon)
	defer k.announce(nil, nil)
	return session.Keep(ctx, step)
}

func (k *keeper) announce(step *plan.Step, abandon context.CancelFunc) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.storing, k.abandon = step, abandon
}

func (k *keeper) stop() error {
	k.cancel()
	<-k.done
	return k.pool.Close()
}
