package compute

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"penstock/internal/duck"
	"penstock/internal/plan"
)

// smallCells is the size up to which storing a result takes a moment.
const smallCells = 2_000_000

// Locate reports whether the step's rows are at hand, and attaches its stored result if it has one.
func (s *Session) Locate(ctx context.Context, step *plan.Step) bool {
	st := s.states[step]
	if step.Source != nil || st.located != "" {
		return true
	}
	if !s.accepts(step) || st.drawn || st.sought {
		return false
	}
	st.sought = true
	path, stored := s.store.Results.Hold(st.key)
	if !stored {
		return false
	}
	// A file that will not open is damaged, and computing the step again replaces it.
	if err := s.attach(ctx, st, path); err != nil {
		if step.Pinned() && ctx.Err() == nil {
			// Another answer under the same key would contradict what was made from the lost one.
			st.failure = errors.Join(fmt.Errorf("the stored result of %s is damaged and was dropped; run again: %w", step.Name, err), s.store.Results.Drop(st.key))
		}
		return false
	}
	return true
}

// Small reports whether so many rows of the step are cheap to store.
func (s *Session) Small(step *plan.Step, rows int64) bool {
	return rows*int64(len(s.states[step].columns)) <= smallCells
}

// draft is a result file that is being written.
type draft struct {
	duck.Object
	path string
}

// startDraft makes a result file of what the step's table holds. It is a DuckDB file, the one form
// that keeps every type exactly.
func (s *Session) startDraft(ctx context.Context, step *plan.Step, small bool, progress func(float64)) (*draft, error) {
	d := &draft{path: s.store.Scratch()}
	d.Object = duck.Database("draft " + filepath.Base(d.path))
	s.filled.Store(d.Object, true)
	_, err := s.engine.Exec(ctx, duck.Statement{Progress: progress, SQL: fmt.Sprintf(
		"%s; CREATE TABLE %s.result AS FROM %s", d.Creating(d.path, small), d.Name, s.states[step].shape.Name)})
	return d, err
}

// Draft writes the rows of a held step to a scratch file, unless that has been done.
func (s *Session) Draft(ctx context.Context, step *plan.Step, rows int64) (err error) {
	st := s.states[step]
	if st.drafted != "" {
		return nil
	}
	progress, end := s.monitor.Begin("storing " + step.Name)
	defer end()
	d := st.draft
	if d == nil {
		d, err = s.startDraft(ctx, step, s.Small(step, rows), progress)
	}
	if err == nil {
		_, err = s.engine.Exec(ctx, d.Finishing())
	}
	if err != nil {
		return fmt.Errorf("storing the result: %w", err)
	}
	st.drafted = d.path
	return nil
}

// Store puts the rows of a held step in the cache.
func (s *Session) Store(ctx context.Context, step *plan.Step, rows int64) error {
	if err := s.Draft(ctx, step, rows); err != nil {
		return err
	}
	st, err := s.states[step], error(nil)
	if st.stored = st.drafted; !s.policy.Traceless {
		st.stored, err = s.store.Results.Put(st.key, st.drafted)
	}
	if err == nil && st.draft != nil {
		err = s.attach(ctx, st, st.stored) // its readers have no other copy
	}
	if err != nil {
		return fmt.Errorf("storing the result: %w", err)
	}
	return nil
}

func (s *Session) attach(ctx context.Context, st *state, path string) error {
	result := duck.Database(st.key)
	if result.Edition = s.store.Results.Edition(st.key); path == st.drafted {
		result = duck.Database(path)
		s.filled.Store(result, true)
	}
	err := s.engine.Ensure(ctx, result, result.Reading(path))
	if err == nil {
		st.located, st.home = "FROM "+result.Name+".result", result
	}
	return err
}

// Release frees the memory or the attached file behind nodes that nothing will read again.
func (s *Session) Release(ctx context.Context, steps []*plan.Step) error {
	var homes []duck.Object
	for _, step := range steps {
		if st := s.states[step]; st.home.Name != "" && step.Source == nil {
			homes, st.located, st.home, st.draft = append(homes, st.home), "", duck.Object{}, nil
		}
	}
	return s.engine.Drop(ctx, homes)
}

// End frees all the rows that the session computed, which leaves the engine fit for another.
func (s *Session) End(ctx context.Context) error {
	var homes []duck.Object
	for home := range s.filled.Range {
		homes = append(homes, home.(duck.Object))
	}
	err := s.engine.Drop(ctx, homes)
	for _, snap := range s.snapshots {
		err = errors.Join(err, snap.Close(ctx, s.engine))
	}
	return err
}

// LetGo is End for a session whose engine is about to be closed.
func (s *Session) LetGo() {
	for _, snap := range s.snapshots {
		snap.Release()
	}
}
