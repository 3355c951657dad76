package endpoint

import (
	"context"
	"sync"
)

const (
	// cacheBytes bounds the response cache, and entryBytes is what an answer costs in it beside its text.
	cacheBytes = 64 << 20
	entryBytes = 600
)

// answers are those that have been given, and those that are being computed, by their calls' keys.
type answers struct {
	kept *recent[*Answer]

	mu      sync.Mutex
	flights map[string]*flight
}

// flight is a query that others wait for. It ends with no answer if that cannot be shared.
type flight struct {
	done   chan struct{}
	answer *Answer
	// abandoned means that its own caller went away, or ran out of time.
	abandoned bool
}

func (a *answers) start() {
	a.kept, a.flights = newRecent[*Answer](cacheBytes, nil), map[string]*flight{}
}

func (s *Service) cached(ctx context.Context, c *call) *Answer {
	if answer, ok := s.answers.kept.get(c.key); ok && s.vouches(ctx, answer.inputs, c.arrived) {
		return answer
	}
	return nil
}

// collapse computes an answer once for all who ask the same at the same time.
func (s *Service) collapse(ctx context.Context, c *call) (answer *Answer, shared bool, err error) {
	for !c.volatile.Load() {
		f, leads := s.answers.join(c.key)
		if leads {
			defer func() { s.answers.land(c.key, f, answer, ctx.Err() != nil) }()
			break
		}
		select {
		case <-f.done:
		case <-ctx.Done():
			return nil, false, ctx.Err()
		}
		// An input may have changed between the start of that query and this call. The next one starts after both.
		if f.answer != nil && s.vouches(ctx, f.answer.inputs, c.arrived) {
			return f.answer, true, nil
		} else if f.answer == nil && !f.abandoned {
			break
		}
	}
	if answer, err = s.compute(ctx, c); err == nil && answer.volatile {
		c.volatile.Store(true)
	} else if err == nil && answer.lasting() {
		s.answers.kept.put(c.key, answer, entryBytes+int64(len(c.key))+answer.cost())
	}
	return answer, false, err
}

func (a *answers) join(key string) (f *flight, leads bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if f = a.flights[key]; f != nil {
		return f, false
	}
	f = &flight{done: make(chan struct{})}
	a.flights[key] = f
	return f, true
}

func (a *answers) land(key string, f *flight, answer *Answer, abandoned bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if f.abandoned = abandoned; answer != nil && answer.lasting() {
		f.answer = answer
	}
	delete(a.flights, key)
	close(f.done)
}
