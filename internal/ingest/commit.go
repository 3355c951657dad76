package ingest

import (
	"context"
	"sync"

	"penstock/internal/table"
)

// maxGroup bounds the payloads of one transaction, unless it has only one batch.
const maxGroup = 4 << 20

// committer lets the batches that arrive during one transaction share the next.
type committer struct {
	store func(context.Context, []table.Batch) ([]table.Receipt, error)

	mu      sync.Mutex
	waiting []*pending
	running bool
}

type pending struct {
	batch   table.Batch
	receipt table.Receipt
	err     error
	done    chan struct{}
}

// commit cannot be cancelled, since the caller could then not tell what had happened.
func (c *committer) commit(ctx context.Context, batch table.Batch) (table.Receipt, error) {
	p := &pending{batch: batch, done: make(chan struct{})}
	c.mu.Lock()
	if c.waiting = append(c.waiting, p); !c.running {
		c.running = true
		go c.run(context.WithoutCancel(ctx))
	}
	c.mu.Unlock()
	<-p.done
	return p.receipt, p.err
}

func (c *committer) run(ctx context.Context) {
	for group := c.next(); len(group) > 0; group = c.next() {
		c.write(ctx, group)
	}
}

func (c *committer) next() []*pending {
	c.mu.Lock()
	defer c.mu.Unlock()
	count := 0
	for size := 0; count < len(c.waiting) && size < maxGroup; count++ {
		size += len(c.waiting[count].batch.Accepted.NDJSON) + len(c.waiting[count].batch.Quarantined.NDJSON)
	}
	group := c.waiting[:count:count]
	c.waiting, c.running = append([]*pending(nil), c.waiting[count:]...), count > 0
	return group
}

// write tries each batch of a failed transaction alone, so that none fails through another.
func (c *committer) write(ctx context.Context, group []*pending) {
	batches := make([]table.Batch, len(group))
	for i, p := range group {
		batches[i] = p.batch
	}
	receipts, err := c.store(ctx, batches)
	for i, p := range group {
		if err != nil && len(group) > 1 {
			c.write(ctx, group[i:i+1])
			continue
		}
		if p.err = err; err == nil {
			p.receipt = receipts[i]
		}
		close(p.done)
	}
}
