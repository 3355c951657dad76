package compute

import (
	"context"
	"fmt"
	"slices"

	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/plan"
)

// MaxKeptRows is the size above which reading a node's copy saves less than writing it costs.
const MaxKeptRows = 1_000_000

// Kept is what the step cache knows of a step.
type Kept struct {
	Stored   bool   `json:"stored,omitempty"`
	TooLarge bool   `json:"too_large,omitempty"`
	Rows     *int64 `json:"rows,omitempty"`
}

// Kept looks a step up in the cache, whether a run or Keep put it there.
func (s *Session) Kept(step *plan.Step) (kept Kept) {
	if !step.Compiled() {
		return kept
	}
	kept.Stored = s.store.Results.Has(s.Key(step))
	if result := (Result{}); s.store.Facts.Get("result:"+s.Key(step), &result) {
		kept.Rows = result.Rows
	}
	if !kept.Stored && step.Source == nil && !s.store.Facts.Get("large:"+s.Lineage(step), &kept.TooLarge) {
		kept.TooLarge = kept.Rows != nil && *kept.Rows > MaxKeptRows
	}
	return kept
}

// WorthKeeping lists, in order, what would make the next look at the goal or at an edit of it quick:
// the text sources, the pinned steps that fix the rows below them, the goal's inputs and the goal.
func (s *Session) WorthKeeping(ctx context.Context, goal *plan.Step) (steps []*plan.Step) {
	fusion := s.Fuse()
	for _, step := range append(slices.Clone(goal.Inputs), goal) {
		if sound, _ := s.Bind(ctx, step); !sound {
			return nil
		}
		fusion.Read(step)
	}
	for _, step := range fusion.Steps {
		wanted := step.Pinned() || step == goal || slices.Contains(goal.Inputs, step)
		if step.Source != nil {
			wanted = step.Source.Text()
		}
		if kept := s.Kept(step); wanted && !kept.Stored && !kept.TooLarge {
			steps = append(steps, step)
		}
	}
	return steps
}

// Keep stores a bound step for later looks, unless it is too large. A run takes such a result as its own,
// unless it follows from a draw.
func (s *Session) Keep(ctx context.Context, step *plan.Step) error {
	work := Work{Hold: []*plan.Step{step}, ToFile: step.Large()}
	if step.Source == nil {
		if s.Locate(ctx, step) || slices.ContainsFunc(s.uncomputed(ctx, step), func(above *plan.Step) bool { return above != step && above.Pinned() }) {
			return nil // below an answer that is not kept, the key would never be asked for again
		}
		if err := s.holdOnTheWay(ctx, step); err != nil {
			return err
		}
		if large, err := s.countsOver(ctx, step); large || err != nil {
			return err
		}
		work.Limit = MaxKeptRows + 1
	}
	outcome, err := s.Execute(ctx, work)
	if err != nil {
		return err
	}
	rows := outcome.Rows[step]
	if step.Source == nil && rows > MaxKeptRows {
		s.store.Facts.Put("large:"+s.Lineage(step), true)
		return s.Release(ctx, work.Hold)
	}
	if err := s.Store(ctx, step, rows); err != nil {
		return err
	}
	s.store.Facts.Put("result:"+s.Key(step), Result{Rows: &rows, Whole: true})
	if st := s.states[step]; st.drawn {
		s.store.Facts.Put("look:"+st.fingerprint, st.key)
	}
	step.Parsed = step.Source != nil
	return nil
}

// countsOver spares writing a million rows only to drop them. Counting reads few of the columns.
func (s *Session) countsOver(ctx context.Context, step *plan.Step) (large bool, err error) {
	if !step.Large() {
		return false, nil
	}
	fusion := s.Fuse()
	sql := fusion.With(diag.Text{Value: fmt.Sprintf("SELECT 1 FROM %s LIMIT 1 OFFSET %d", fusion.Read(step), MaxKeptRows)})
	err = s.run(ctx, fusion, sql, Work{}, func(statement duck.Statement) error {
		return s.engine.Query(ctx, statement, func([]any) error { large = true; return nil })
	})
	if large {
		s.store.Facts.Put("large:"+s.Lineage(step), true)
	}
	return large, err
}
