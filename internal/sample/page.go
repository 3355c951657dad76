package sample

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/duck"
)

// maxText is the most bytes of a page whose cells are not clipped.
const maxText = 64 << 20

// Window is a stretch of the chosen rows.
type Window struct {
	Offset int64
	Limit  int
	Clip   int // the most characters of a cell; 0 is no limit
}

// Page is the rows of a window, as text with every digit. A nil cell is NULL.
type Page struct {
	Cells [][]*string
	IDs   []int64 // rowids; nil without an Edition
	More  bool
	Total *int64 // only when it is known for free
}

// Page reads a window of the chosen rows. Without an Edition, it must start at the first.
// Orders may be nil, and then nothing is remembered.
func (t Table) Page(ctx context.Context, c Choice, w Window, orders *Orders) (Page, error) {
	q, err := t.query(c)
	switch {
	case err != nil:
		return Page{}, err
	case w.Offset < 0 || w.Limit < 0 || w.Clip < 0:
		return Page{}, diag.Usagef("a page's offset, limit and clip cannot be negative")
	case !t.stored():
		return t.firstPage(ctx, q, w)
	}
	w.Offset, w.Limit = min(w.Offset, t.Rows), int(min(int64(w.Limit), t.Rows)) // so no sum overflows
	found, err := t.locate(ctx, c, q, w, orders)
	if err != nil {
		return Page{}, err
	}
	page := Page{IDs: found.within(w), More: found.end() > w.end()}
	if total, known := t.total(c); known {
		page.Total = &total
	} else if found.last && (len(found.ids) > 0 || found.offset == 0) {
		page.Total = new(found.end())
	}
	page.Cells, err = t.fetch(ctx, page.IDs, w.Clip)
	return page, err
}

func (w Window) end() int64 { return w.Offset + int64(w.Limit) }

// firstPage reads one row more than the window, to tell whether there are more.
func (t Table) firstPage(ctx context.Context, q query, w Window) (Page, error) {
	if w.Offset > 0 {
		return Page{}, errors.New("a page after the first needs a stored result")
	}
	page, text := Page{Cells: [][]*string{}}, reader{clip: w.Clip}
	sql := fmt.Sprintf("SELECT %s FROM (FROM %s%s LIMIT %d)", text.list(t), q.rows, q.order, min(w.Limit, math.MaxInt32)+1)
	err := t.Query(ctx, duck.Statement{SQL: sql, Values: q.values}, func(row []any) error {
		if page.More = len(page.Cells) == w.Limit; page.More {
			return nil
		}
		cells, err := text.cells(row)
		page.Cells = append(page.Cells, cells)
		return err
	})
	if !page.More {
		page.Total = new(int64(len(page.Cells)))
	}
	return page, err
}

// fetch reads rows by their rowids, and puts them in that order.
func (t Table) fetch(ctx context.Context, ids []int64, clip int) ([][]*string, error) {
	rows, text := make([][]*string, len(ids)), reader{clip: clip}
	if len(ids) == 0 {
		return rows, nil
	}
	places, literals := make(map[int64]int, len(ids)), make([]string, len(ids))
	for i, id := range ids {
		places[id], literals[i] = i, strconv.FormatInt(id, 10)
	}
	low, high := slices.Min(ids), slices.Max(ids)
	sql := fmt.Sprintf("SELECT rowid, %s FROM %s WHERE rowid BETWEEN %d AND %d", text.list(t), t.Positional(), low, high)
	if high-low >= int64(len(ids)) {
		// As a join, this skips the vectors that hold none of the rows. A plain IN takes three times as long.
		sql += " AND rowid IN (SELECT unnest('[" + strings.Join(literals, ",") + "]'::BIGINT[]))"
	}
	err := t.Query(ctx, duck.Statement{SQL: sql, Values: map[string]any{}}, func(row []any) (err error) {
		rows[places[row[0].(int64)]], err = text.cells(row[1:])
		return err
	})
	return rows, err
}

// reader turns the rows of one page into text.
type reader struct {
	clip, bytes int
}

func (r *reader) list(t Table) string {
	return t.list(func(position int) string {
		if r.clip == 0 {
			return t.value(position) + "::VARCHAR"
		}
		return fmt.Sprintf("left(%s::VARCHAR, %d)", t.value(position), r.clip)
	})
}

func (r *reader) cells(row []any) ([]*string, error) {
	cells := make([]*string, len(row))
	for i, value := range row {
		if text, ok := value.(string); ok {
			cells[i] = &text
			r.bytes += len(text)
		}
	}
	if r.clip == 0 && r.bytes > maxText {
		return nil, diag.Usagef("these rows hold more than %d MB of text", maxText>>20).Hintf("ask for fewer rows, or download them")
	}
	return cells, nil
}
