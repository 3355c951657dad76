package sample

import (
	"context"
	"fmt"

	"penstock/internal/duck"
)

// The rowids of up to farRows on either side of a window are found along with it. To find nearRows
// more costs next to nothing once every row must be read.
const (
	nearRows = 1_000
	farRows  = 10_000
)

// block is the rowids of a stretch of chosen rows.
type block struct {
	offset int64
	ids    []int64
	last   bool // no chosen row follows
}

func (b block) end() int64 { return b.offset + int64(len(b.ids)) }

// covers reports whether the block tells which rows a window has, and whether more follow.
func (b block) covers(w Window) bool { return b.offset <= w.Offset && (b.last || b.end() > w.end()) }

// within copies the rowids of a window.
func (b block) within(w Window) []int64 {
	return append([]int64{}, b.ids[min(w.Offset, b.end())-b.offset:min(w.end(), b.end())-b.offset]...)
}

// locate gives a block that covers the window.
func (t Table) locate(ctx context.Context, c Choice, q query, w Window, orders *Orders) (block, error) {
	reordered := len(c.Sort) > 0 || c.Rows == Random
	if total, known := t.total(c); known && !reordered {
		found := block{offset: min(w.Offset, total)}
		for id := w.Offset; id < total && id <= w.end(); id++ {
			found.ids = append(found.ids, id)
		}
		return found, nil
	}
	// A scan stops at the last row that it needs, so blocks start small, and grow as one scrolls.
	margin := min(4*w.Offset, farRows)
	if reordered {
		margin = max(margin, nearRows)
	}
	key := fmt.Sprintf("%q %q %q %#v", t.Edition, q.rows, q.order, q.values)
	return orders.block(ctx, key, w, func() (block, error) {
		found := block{offset: max(w.Offset-margin, 0)}
		size := w.end() + margin + 1 - found.offset
		sql := fmt.Sprintf("SELECT id FROM %s%s LIMIT %d OFFSET %d", q.rows, q.order, size, found.offset)
		err := t.Query(ctx, duck.Statement{SQL: sql, Values: q.values}, func(row []any) error {
			found.ids = append(found.ids, row[0].(int64))
			return nil
		})
		found.last = int64(len(found.ids)) < size
		return found, err
	})
}
