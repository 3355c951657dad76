package table

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/quote"
	"penstock/internal/tabular"
)

// smallCells is the size up to which a segment has small blocks.
const smallCells = 2_000_000

// Deletion chooses rows to take out of a table.
type Deletion struct {
	// Where is one checked expression over the table's columns.
	Where duck.Statement
	Note  string
	// Spared are the pipes whose rows stay, since they are kept equal to their output.
	Spared []string
}

// Delete removes the matching rows as a new version, and counts them. Rows that arrive meanwhile stay.
func (s *Store) Delete(ctx context.Context, engine *duck.Engine, spec Spec, d Deletion) (deleted int64, err error) {
	end, err := s.Turn(ctx, spec.Name)
	if err != nil {
		return 0, err
	}
	defer end()
	err = s.rewriting(ctx, engine, spec, func(w *rewrite) error {
		for _, st := range w.strands {
			if !slices.ContainsFunc(d.Spared, func(pipe string) bool { return strings.EqualFold(pipe, st.writer) }) {
				if err := w.without(ctx, st, d.Where); err != nil {
					return err
				}
			}
		}
		if deleted = w.matched; deleted == 0 {
			return nil
		}
		return w.commit(ctx, Deleted, "deleted "+diag.Count(deleted, "row")+" "+d.Note)
	})
	return deleted, err
}

// rewrite makes new strands of a snapshot's, which share the parts that do not change.
type rewrite struct {
	*Reader
	kept     map[*strand][]part
	matched  int64
	segments []*Segment
}

func (s *Store) rewriting(ctx context.Context, engine *duck.Engine, spec Spec, work func(*rewrite) error) error {
	snap, err := s.Snapshot(ctx, spec)
	if err != nil {
		return err
	}
	defer snap.Close(ctx, engine) //nolint:errcheck // at worst some memory stays in use
	w := &rewrite{kept: map[*strand][]part{}}
	defer func() {
		for _, segment := range w.segments {
			segment.Release()
		}
	}()
	if w.Reader, err = snap.Reader(engine); err != nil {
		return err
	}
	return work(w)
}

// all is the table's columns, then those that the strand holds though they are no longer declared.
func (w *rewrite) all(st *strand) []tabular.Column {
	hidden := slices.DeleteFunc(slices.Clone(st.columns), func(c tabular.Column) bool { return tabular.Index(w.Shown, c.Name) >= 0 })
	return slices.Concat(w.Shown, hidden)
}

// without drops the strand's rows that match. With a key, the rows that others have replaced go too, or they would come back.
func (w *rewrite) without(ctx context.Context, st *strand, where duck.Statement) error {
	runs := [][]part{st.parts}
	if w.distinct(st) == st.rows {
		runs = slices.Collect(slices.Chunk(joinPayloads(st.parts), 1))
	}
	kept, changed := []part{}, false
	for _, run := range runs {
		rows, err := w.latest(ctx, &strand{writer: st.writer, rows: run[len(run)-1].end(), parts: run, distinctKey: st.distinctKey,
			distinctRows: min(st.distinctRows, run[len(run)-1].end())}, w.all(st), 0)
		if err != nil {
			return err
		}
		from := fmt.Sprintf("FROM (%s) AS %s", rows, quote.Name(w.Name))
		var shown, matched int64
		counts := duck.Statement{SQL: fmt.Sprintf("SELECT count(*), count(*) FILTER (WHERE %s\n) %s", where.SQL, from), Values: where.Values}
		if err := w.engine.Query(ctx, counts, func(row []any) error { shown, matched = row[0].(int64), row[1].(int64); return nil }); err != nil {
			return err
		}
		if w.matched += matched; shown-matched == run[len(run)-1].end()-run[0].start {
			kept = append(kept, run...)
			continue
		}
		if changed = true; shown > matched {
			p, err := w.write(ctx, duck.Statement{SQL: fmt.Sprintf("SELECT * %s WHERE (%s\n) IS NOT TRUE", from, where.SQL), Values: where.Values}, w.all(st), shown-matched)
			if err != nil {
				return err
			}
			kept = append(kept, p)
		}
	}
	if changed {
		w.kept[st] = kept
	}
	return nil
}

func (w *rewrite) write(ctx context.Context, query duck.Statement, columns []tabular.Column, rows int64) (part, error) {
	segment, err := w.store.Write(ctx, w.engine, query, rows*int64(len(columns)) <= smallCells)
	if err != nil {
		return part{}, err
	}
	w.segments = append(w.segments, segment)
	return segment.part(columns), nil
}

// commit needs the table's Turn, under which its strands can only have grown.
func (w *rewrite) commit(ctx context.Context, cause Cause, note string) error {
	return w.store.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		live, err := liveStrands(ctx, tx, w.Name)
		if err != nil {
			return err
		}
		for old, kept := range w.kept {
			if err := w.replace(ctx, tx, old, strandOf(live, old.writer), kept); err != nil {
				return err
			}
		}
		return addVersion(ctx, tx, w.Name, cause, note)
	})
}

func (w *rewrite) replace(ctx context.Context, tx *sql.Tx, then, now *strand, kept []part) error {
	if err := now.loadParts(ctx, tx); err != nil {
		return err
	}
	next, err := begin(ctx, tx, w.Name, now.writer, widest(now.columns, kept))
	if err != nil {
		return err
	}
	for _, p := range kept {
		next.distinctKey, next.distinctRows = encode(w.Key), next.distinctRows+p.rows
	}
	return next.grow(ctx, tx, slices.Concat(kept, between(now.parts, then.rows, now.rows))...)
}

// widest gives a strand's columns the types of its new parts, where those are wider.
func widest(columns []tabular.Column, parts []part) []tabular.Column {
	columns = slices.Clone(columns)
	for _, p := range parts {
		for i, column := range columns {
			if at := tabular.Index(p.columns, column.Name); at >= 0 && widens(column.Type, p.columns[at].Type) {
				columns[i].Type = p.columns[at].Type
			}
		}
	}
	return columns
}
