package sample

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"penstock/internal/duck"
)

const (
	// reach is the most rows on either side of a window whose rowids are found along with it.
	reach = 10_000
	// keptBlocks bounds Orders, to about 10 MB.
	keptBlocks = 64
)

// Orders remembers where chosen rows lie, so that scrolling does not sort or scan for each page.
// Its zero value is ready, and goroutines may share it.
type Orders struct {
	mutex  sync.Mutex
	blocks []block // the last was used most recently
}

// block is the rowids of a stretch of chosen rows.
type block struct {
	key    string
	offset int64
	ids    []int64
	last   bool // no chosen row follows
}

func (b block) end() int64 { return b.offset + int64(len(b.ids)) }

// within copies the rowids of a window.
func (b block) within(w Window) []int64 {
	return append([]int64{}, b.ids[min(w.Offset, b.end())-b.offset:min(w.end(), b.end())-b.offset]...)
}

// locate gives a block that holds the window and, if there is one, the row after it.
func (t Table) locate(ctx context.Context, c Choice, q query, w Window, orders *Orders) (block, error) {
	if c.inPlace() {
		total, _ := t.total(c)
		found := block{offset: min(w.Offset, total)}
		for id := w.Offset; id < total && id <= w.end(); id++ {
			found.ids = append(found.ids, id)
		}
		return found, nil
	}
	if orders == nil {
		orders = &Orders{}
	}
	key := fmt.Sprintf("%q %q %q %#v", t.Edition, q.rows, q.order, q.values)
	if found, ok := orders.find(key, w); ok {
		return found, nil
	}
	margin := min(4*w.Offset, reach)
	found := block{key: key, offset: max(w.Offset-margin, 0)}
	size := w.end() + margin + 1 - found.offset
	sql := fmt.Sprintf("SELECT id FROM %s%s LIMIT %d OFFSET %d", q.rows, q.order, size, found.offset)
	err := t.Query(ctx, duck.Statement{SQL: sql, Values: q.values}, func(row []any) error {
		found.ids = append(found.ids, row[0].(int64))
		return nil
	})
	if err == nil {
		found.last = int64(len(found.ids)) < size
		orders.keep(found)
	}
	return found, err
}

func (o *Orders) find(key string, w Window) (block, bool) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for i, b := range slices.Backward(o.blocks) {
		if b.key == key && b.offset <= w.Offset && (b.last || b.end() > w.end()) {
			o.blocks = append(slices.Delete(o.blocks, i, i+1), b)
			return b, true
		}
	}
	return block{}, false
}

func (o *Orders) keep(b block) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.blocks = append(o.blocks, b); len(o.blocks) > keptBlocks {
		o.blocks = slices.Delete(o.blocks, 0, 1)
	}
}
