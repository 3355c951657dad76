package endpoint

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"penstock/internal/project"
	"penstock/internal/workspace"
)

const (
	// maxPlans bounds the prepared plans, each of which holds its tables' files open.
	maxPlans = 128
	// An engine never lets go of a file that it has attached, so it is replaced after engineLifetime, or once it
	// is worn. It is not before engineYouth, in case one plan is enough to wear it.
	engineLifetime = 10 * time.Minute
	engineYouth    = 5 * time.Second
)

// plans are the prepared ones, by their calls' shapes, and the engines that they run on.
type plans struct {
	kept    *recent[*prepared]
	copying singleflight.Group
	// planning is held to compile or bind on any of the engines.
	planning turn

	mu sync.Mutex
	// engines has several only while a last good version has other settings.
	engines []*engine
	closed  bool
}

// counted is freed when the last of those who use it has done.
type counted struct {
	users atomic.Int64
	free  func()
}

func (c *counted) start(free func()) {
	c.free = free
	c.users.Store(1)
}

// use reports false if it is too late.
func (c *counted) use() bool {
	for {
		if users := c.users.Load(); users == 0 || c.users.CompareAndSwap(users, users+1) {
			return users > 0
		}
	}
}

func (c *counted) done() {
	if c.users.Add(-1) == 0 {
		c.free()
	}
}

// engine is used by each of its plans, and by the service until it is retired.
type engine struct {
	*workspace.Shared
	counted
	residents residents
	opened    time.Time
	expiry    *time.Timer
}

func (p *plans) start() {
	p.kept, p.planning = newRecent(maxPlans, (*prepared).done), newTurn()
}

// findPlan gives a plan that the caller must be done with, or nil.
func (s *Service) findPlan(ctx context.Context, c *call) *prepared {
	found, ok := s.plans.kept.get(c.shape())
	if !ok || !s.vouches(ctx, found.inputs, c.arrived) || !found.use() {
		return nil
	}
	return found
}

// keep leaves the caller's own use of the plan as it is.
func (p *plans) keep(shape string, made *prepared) {
	made.use()
	p.kept.put(shape, made, 1)
	if made.engine != nil && !p.serves(made.engine) { // it was retired meanwhile
		p.kept.dropAll(func(other *prepared) bool { return other == made })
	}
}

func (p *plans) serves(e *engine) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Contains(p.engines, e)
}

// engineFor is for whoever has the turn to plan, who must be done with the engine afterwards.
func (s *Service) engineFor(ctx context.Context, version *project.Project) (*engine, error) {
	p := &s.plans
	p.mu.Lock()
	engines := slices.Clone(p.engines)
	p.mu.Unlock()
	for _, e := range engines {
		if !e.Sound() || (e.Worn() && time.Since(e.opened) > engineYouth) {
			p.retire(e)
		} else if e.Suits(version) && e.use() {
			return e, nil
		}
	}
	shared, err := s.pool.Share(ctx, version, cap(s.gate.slots))
	if err != nil {
		return nil, err
	}
	e := &engine{Shared: shared, opened: time.Now()}
	e.start(func() { _ = shared.Close() }) // an error here costs only a cache
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.closed {
		e.use()
		p.engines, e.expiry = append(p.engines, e), time.AfterFunc(engineLifetime, func() { p.retire(e) })
	}
	return e, nil
}

// retire lets the queries on an engine finish, and starts no more.
func (p *plans) retire(e *engine) {
	p.mu.Lock()
	i := slices.Index(p.engines, e)
	if i >= 0 {
		p.engines = slices.Delete(p.engines, i, i+1)
		e.expiry.Stop()
	}
	p.mu.Unlock()
	if i >= 0 {
		p.kept.dropAll(func(made *prepared) bool { return made.engine == e })
		e.done()
	}
}

func (p *plans) close() {
	p.mu.Lock()
	engines := slices.Clone(p.engines)
	p.closed = true
	p.mu.Unlock()
	for _, e := range engines {
		p.retire(e)
	}
}
