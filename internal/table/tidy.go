package table

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/filelock"
)

const (
	// Each reader of a new version parses the payloads again, so few are let pile up.
	maxPayloadBytes = 256 << 10
	maxPayloads     = 200
	// A merge takes at least mergedParts, and gives at most fullRows. One of over quickRows would slow the posts
	// down, so it waits until the table is quiet or has manyParts.
	mergedParts = 4
	manyParts   = 64
	quickRows   = 1_000_000
	fullRows    = 8_000_000
)

// Tidy keeps a table quick to read and small: it moves payloads to segments, merges small segments,
// drops the rows that a key or a retention hides, and thins out old versions. It gives way to any other call.
// The rows that the table shows never change. A quiet table has all of its payloads moved.
func (s *Store) Tidy(ctx context.Context, engine *duck.Engine, spec Spec, quiet bool) error {
	end, err := s.tryTurn(spec.Name + "/tidy")
	if errors.Is(err, filelock.ErrBusy) {
		return nil
	} else if err != nil {
		return err
	}
	defer end()
	// What arrives meanwhile waits for the next call, or steady events would keep this one going.
	for round, merged := 0, true; merged && round < mergedParts; round++ {
		err := s.rewriting(ctx, engine, spec, func(w *rewrite) (err error) {
			merged, err = w.compact(ctx, quiet)
			return err
		})
		if err != nil {
			return err
		}
	}
	if len(spec.Key) > 0 || spec.Retention.Keep > 0 {
		if err := s.clean(ctx, engine, spec); err != nil {
			return err
		}
	}
	return s.thin(ctx, spec.Name)
}

// toMerge picks neighbours that should be one segment. No row is in more merges than the logarithm of the table's size.
func toMerge(parts []part, quiet bool) []part {
	isPayload := func(p part) bool { return p.file == "" }
	if first := slices.IndexFunc(parts, isPayload); first >= 0 {
		end, count, size := first, 0, 0
		for i, p := range parts {
			if isPayload(p) {
				end, count, size = i+1, count+1, size+len(p.payload)
			}
		}
		if next := slices.IndexFunc(parts[first:end], func(p part) bool { return p.rows > quickRows }); next > 0 {
			end = first + next // a large segment among them is not worth copying
		}
		if quiet || count > maxPayloads || size > maxPayloadBytes {
			return parts[first:end]
		}
		parts = parts[:first]
	}
	limit := int64(quickRows)
	if quiet || len(parts) > manyParts {
		limit = fullRows
	}
	for end := len(parts); end >= mergedParts; end-- {
		start, rows := end-1, parts[end-1].rows
		for ; start > 0 && parts[start-1].rows <= 2*rows && rows+parts[start-1].rows <= limit; start-- {
			rows += parts[start-1].rows
		}
		if end-start >= mergedParts {
			return parts[start:end]
		}
	}
	return nil
}

// compact leaves each row at its position, so no stamp, version or reader's position changes.
func (w *rewrite) compact(ctx context.Context, quiet bool) (merged bool, err error) {
	for _, st := range w.strands {
		run := toMerge(st.parts, quiet)
		if len(run) == 0 {
			continue
		}
		start, end := run[0].start, run[len(run)-1].end()
		rows, err := w.rows(ctx, run, st.columns, false)
		if err != nil {
			return false, err
		}
		p, err := w.write(ctx, duck.Statement{SQL: rows}, st.columns, end-start)
		if err != nil {
			return false, err
		}
		if p.start, merged = start, true; p.rows != end-start {
			return false, errors.New("compacting table " + w.Name + " would have changed its number of rows")
		}
		err = w.store.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
			result, err := tx.ExecContext(ctx, "DELETE FROM parts WHERE strand = ? AND start >= ? AND start < ?", st.id, start, end)
			if err != nil {
				return err
			}
			if found, err := result.RowsAffected(); err != nil || found == 0 { // the table has been dropped
				return err
			}
			return st.insert(ctx, tx, p)
		})
		if err != nil {
			return false, err
		}
	}
	return merged, nil
}

// clean rewrites the events without their hidden rows. That makes all that reads them stale, so it waits until there are many.
func (s *Store) clean(ctx context.Context, engine *duck.Engine, spec Spec) error {
	end, err := s.tryTurn(spec.Name)
	if errors.Is(err, filelock.ErrBusy) {
		return nil
	} else if err != nil {
		return err
	}
	defer end()
	return s.rewriting(ctx, engine, spec, func(w *rewrite) error {
		st := strandOf(w.strands, "")
		if st == nil || st.rows == 0 {
			return nil
		}
		where, due, err := w.hidden(ctx, st)
		if err != nil || !due {
			return err
		}
		if err := w.without(ctx, st, duck.Statement{SQL: where}); err != nil {
			return err
		}
		if len(w.kept) == 0 {
			return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
				_, err := tx.ExecContext(ctx, "UPDATE strands SET distinct_key = ?, distinct_rows = ? WHERE id = ?", encode(w.Key), st.rows, st.id)
				return err
			})
		}
		dropped := st.rows
		for _, p := range w.kept[st] {
			dropped -= p.rows
		}
		return w.commit(ctx, Cleaned, "dropped "+diag.Count(dropped, "row")+" that had expired or been replaced")
	})
}

// hidden gives the condition for expired rows, and tells whether cleaning is worth its cost: a tenth of the rows
// have expired or are not known to be distinct.
func (w *rewrite) hidden(ctx context.Context, st *strand) (expired string, due bool, err error) {
	const fewRows = 1000
	unsure := st.rows - w.distinct(st)
	due = unsure >= max(fewRows, st.rows/10)
	if w.Retention.Keep == 0 {
		return "false", due, nil
	}
	expired = w.Retention.expired(w.cutoff)
	rows, err := w.rows(ctx, st.parts, w.Shown, false)
	if err != nil {
		return "", false, err
	}
	count, err := w.count(ctx, "("+rows+") WHERE "+expired)
	return expired, due || count > st.rows/10, err
}
