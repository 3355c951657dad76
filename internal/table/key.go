package table

import (
	"context"
	"fmt"

	"penstock/internal/quote"
	"penstock/internal/tabular"
)

// distinct is the position up to which the strand is known to have no key twice.
func (snap *Snapshot) distinct(st *strand) int64 {
	switch {
	case len(snap.Key) == 0 || st.writer != "":
		return st.rows
	case st.distinctKey == encode(snap.Key):
		return st.distinctRows
	}
	return 0
}

func (snap *Snapshot) mayRepeat() bool {
	events := strandOf(snap.strands, "")
	return events != nil && snap.distinct(events) < events.rows
}

// latest selects a strand's rows from a position on, less those that a later row with the same key replaces.
// A row from before the key was declared may have a NULL in it, and then stays.
func (r *Reader) latest(ctx context.Context, st *strand, columns []tabular.Column, from int64) (string, error) {
	settled := max(from, r.distinct(st))
	older, err := r.rows(ctx, between(st.parts, from, settled), columns, false)
	if err != nil || settled == st.rows {
		return older, err
	}
	newer, err := r.rows(ctx, between(st.parts, settled, st.rows), columns, true)
	key := quote.List(r.Key, quote.Name)
	return fmt.Sprintf(`SELECT * FROM (%[1]s) ANTI JOIN (SELECT %[3]s FROM (%[2]s)) USING (%[3]s)
UNION ALL SELECT * EXCLUDE (%[4]s) FROM (%[2]s) QUALIFY %[4]s = max(%[4]s) OVER (PARTITION BY %[3]s) OR true IN (%[5]s)`,
		older, newer, key, place, quote.List(r.Key, func(name string) string { return quote.Name(name) + " IS NULL" })), err
}

// Replaces reports whether a row that came since the position has the key of one from before it.
func (r *Reader) Replaces(ctx context.Context, since Position) (bool, error) {
	st := strandOf(r.strands, "")
	if st == nil || !r.mayRepeat() || since.Strands[st.id] == 0 || since.Strands[st.id] == st.rows {
		return false, nil
	}
	older, err := r.rows(ctx, between(st.parts, 0, since.Strands[st.id]), r.Shown, false)
	if err != nil {
		return false, err
	}
	newer, err := r.rows(ctx, between(st.parts, since.Strands[st.id], st.rows), r.Shown, false)
	if err != nil {
		return false, err
	}
	replaced, err := r.count(ctx, fmt.Sprintf("(%s) SEMI JOIN (%s) USING (%s)", older, newer, quote.List(r.Key, quote.Name)))
	return replaced > 0, err
}
