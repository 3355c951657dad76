package endpoint

import (
	"container/list"
	"sync"
)

// recent is a map that drops what was used longest ago, once its items cost more than its budget.
type recent[T any] struct {
	budget int64
	// dropped, if set, is called without the lock for each item that leaves.
	dropped func(T)

	mu    sync.Mutex
	cost  int64
	order list.List
	byKey map[string]*list.Element
}

type item[T any] struct {
	key   string
	value T
	cost  int64
}

func newRecent[T any](budget int64, dropped func(T)) *recent[T] {
	return &recent[T]{budget: budget, dropped: dropped, byKey: map[string]*list.Element{}}
}

func (r *recent[T]) get(key string) (value T, ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	element := r.byKey[key]
	if element == nil {
		return value, false
	}
	r.order.MoveToFront(element)
	return element.Value.(*item[T]).value, true
}

func (r *recent[T]) put(key string, value T, cost int64) {
	r.change(func(remove func(*list.Element)) {
		if old := r.byKey[key]; old != nil {
			remove(old)
		}
		r.byKey[key] = r.order.PushFront(&item[T]{key, value, cost})
		for r.cost += cost; r.cost > r.budget; {
			remove(r.order.Back())
		}
	})
}

func (r *recent[T]) dropAll(matching func(T) bool) {
	r.change(func(remove func(*list.Element)) {
		for _, element := range r.byKey {
			if matching(element.Value.(*item[T]).value) {
				remove(element)
			}
		}
	})
}

func (r *recent[T]) change(do func(remove func(*list.Element))) {
	var gone []T
	r.mu.Lock()
	do(func(element *list.Element) {
		old := r.order.Remove(element).(*item[T])
		delete(r.byKey, old.key)
		r.cost, gone = r.cost-old.cost, append(gone, old.value)
	})
	r.mu.Unlock()
	for i := 0; i < len(gone) && r.dropped != nil; i++ {
		r.dropped(gone[i])
	}
}

func (r *recent[T]) total() int64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.cost
}
