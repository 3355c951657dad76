package endpoint

import (
	"context"
	"errors"
	"sync/atomic"
)

// queuedPerSlot is how many requests may wait for each query in flight.
const queuedPerSlot = 64

// gate caps the queries in flight. The others wait in order of arrival.
type gate struct {
	slots  turn
	queued atomic.Int64
}

func newGate(slots int) *gate { return &gate{slots: make(turn, slots)} }

func (g *gate) enter(ctx context.Context) error {
	select {
	case g.slots <- struct{}{}:
		return nil
	default:
	}
	defer g.queued.Add(-1)
	if g.queued.Add(1) > int64(queuedPerSlot*cap(g.slots)) {
		return busy("too many queries are waiting")
	}
	err := g.await(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		return busy("other queries kept this one waiting until its time was up")
	}
	return err
}

// await is for the service's own work, which is never turned away.
func (g *gate) await(ctx context.Context) error { return g.slots.take(ctx) }

func (g *gate) leave() { g.slots.end() }

// turn is a lock whose wait ends with a context. As many may hold it as it has room for.
type turn chan struct{}

func newTurn() turn { return make(turn, 1) }

func (t turn) take(ctx context.Context) error {
	select {
	case t <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (t turn) end() { <-t }
