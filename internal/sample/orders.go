package sample

import (
	"context"
	"slices"
	"sync"
)

// Orders keeps so many blocks of at most so many rowids, which is about 15 MB.
const (
	keptBlocks = 64
	keptRows   = 3 * farRows
)

// Orders remembers where chosen rows lie, so that scrolling does not sort or scan for each page.
// Its zero value is ready, and goroutines may share it.
type Orders struct {
	mutex sync.Mutex
	kept  []keptBlock // the last was used most recently
	// busy has the keys for which a block is being found. Each channel is closed when it has been.
	busy map[string]chan struct{}
}

type keptBlock struct {
	key string
	block
}

// block gives a kept block that covers the window, or else finds one. A grid asks for neighbouring
// pages at once, so the calls for a key take turns, and the first mostly does the work of all.
func (o *Orders) block(ctx context.Context, key string, w Window, find func() (block, error)) (block, error) {
	if o == nil {
		return find()
	}
	for {
		kept, wait := o.claim(key, w)
		if kept != nil {
			return *kept, nil
		}
		if wait == nil {
			break
		}
		select {
		case <-wait:
		case <-ctx.Done():
			return block{}, ctx.Err()
		}
	}
	defer o.release(key)
	found, err := find()
	if err == nil && len(found.ids) <= keptRows {
		o.keep(keptBlock{key, found})
	}
	return found, err
}

// claim gives a block, or a channel to wait on. If it gives neither, it is the caller's turn.
func (o *Orders) claim(key string, w Window) (kept *block, wait <-chan struct{}) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for i, b := range slices.Backward(o.kept) {
		if b.key == key && b.covers(w) {
			o.kept = append(slices.Delete(o.kept, i, i+1), b)
			return &b.block, nil
		}
	}
	if done, busy := o.busy[key]; busy {
		return nil, done
	}
	if o.busy == nil {
		o.busy = map[string]chan struct{}{}
	}
	o.busy[key] = make(chan struct{})
	return nil, nil
}

func (o *Orders) release(key string) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	close(o.busy[key])
	delete(o.busy, key)
}

func (o *Orders) keep(b keptBlock) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.kept = append(o.kept, b); len(o.kept) > keptBlocks {
		o.kept = slices.Delete(o.kept, 0, 1)
	}
}
