package compute

import (
	"context"
	"fmt"
	"slices"

	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/plan"
	"penstock/internal/stats"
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
	fusion := s.fuseFromStored()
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
	return s.keep(ctx, step, step.Source == nil)
}

// Secure stores a bound step whatever its size, after the pinned steps that its rows follow from.
func (s *Session) Secure(ctx context.Context, goal *plan.Step) error {
	fusion := s.fuseFromStored()
	fusion.Read(goal)
	for _, step := range fusion.Steps {
		if step == goal || step.Pinned() {
			if err := s.keep(ctx, step, false); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Session) keep(ctx context.Context, step *plan.Step, bounded bool) error {
	st := s.states[step]
	if step.Source == nil && ((s.Locate(ctx, step) && st.home.Database) || s.belowALostDraw(step)) {
		return nil
	}
	if step.Source != nil || st.located == "" {
		if large, err := s.holdToKeep(ctx, step, bounded); large || err != nil {
			return err
		}
	}
	rows := st.held
	if bounded && rows > MaxKeptRows {
		s.store.Facts.Put("large:"+s.Lineage(step), true)
		return s.Release(ctx, []*plan.Step{step})
	}
	if err := s.Store(ctx, step, rows); err != nil {
		return err
	}
	s.store.Facts.Put("result:"+s.Key(step), Result{Rows: &rows, Whole: true})
	if st.drawn {
		s.store.Facts.Put("look:"+st.fingerprint, st.key)
	}
	step.Parsed = step.Source != nil
	return nil
}

// Statistics are those kept with the step's result, or nil.
func (s *Session) Statistics(step *plan.Step) (kept *stats.Statistics) {
	s.store.Facts.Get("statistics:"+s.Key(step), &kept)
	return kept
}

// KeepStatistics keeps them for as long as the step has this result.
func (s *Session) KeepStatistics(step *plan.Step, statistics stats.Statistics) {
	s.store.Facts.Put("statistics:"+s.Key(step), statistics)
}

// fuseFromStored looks past the rows that are only in memory, as a pivot leaves those above it.
func (s *Session) fuseFromStored() *plan.Fusion {
	return plan.Fuse(func(step *plan.Step) string {
		if st := s.states[step]; st.home.Database {
			return st.located
		}
		return ""
	})
}

// belowALostDraw reports whether the step follows from an answer that is not kept, so that its key
// would never be asked for again.
func (s *Session) belowALostDraw(step *plan.Step) bool {
	fusion := s.fuseFromStored()
	fusion.Read(step)
	return slices.ContainsFunc(fusion.Steps, func(above *plan.Step) bool {
		return above != step && above.Pinned() && !s.store.Results.Has(s.Key(above))
	})
}

// holdToKeep computes a step or, if bounded, no more of it than shows that it is too large.
func (s *Session) holdToKeep(ctx context.Context, step *plan.Step, bounded bool) (large bool, err error) {
	work := Work{Hold: []*plan.Step{step}, ToFile: step.Large()}
	if step.Source == nil {
		work.Executed = func(fusion *plan.Fusion, sql diag.Text) { s.recordLook(step, fusion, sql) }
	}
	if err := s.holdOnTheWay(ctx, step); err != nil {
		return false, err
	}
	last := func() error {
		_, err := s.Execute(ctx, work)
		return err
	}
	if !bounded {
		return false, s.Retrying(ctx, step, func() error {
			if step.Source == nil && s.states[step].located != "" { // redoing the nodes has computed this one too
				return nil
			}
			return last()
		})
	}
	if large, err := s.countsOver(ctx, step); large || err != nil {
		return large, err
	}
	work.Limit = MaxKeptRows + 1
	return false, last()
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
