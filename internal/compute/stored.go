package compute

import (
	"context"
	"errors"
	"fmt"

	"penstock/internal/duck"
	"penstock/internal/plan"
	"penstock/internal/quote"
)

// smallCells is the size up to which storing a result takes a moment.
const smallCells = 2_000_000

// Locate reports whether the step's rows are at hand, and attaches its stored result if it has one.
func (s *Session) Locate(ctx context.Context, step *plan.Step) bool {
	st := s.states[step]
	if step.File != nil || st.located != "" {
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
	attach := fmt.Sprintf("ATTACH %s AS %s (TYPE duckdb, READ_ONLY)", quote.Text(path), quote.Name(st.key))
	if _, err := s.engine.Exec(ctx, duck.Statement{SQL: attach}); err != nil {
		if step.Pinned() && ctx.Err() == nil {
			// Another answer under the same key would contradict what was made from the lost one.
			st.failure = errors.Join(fmt.Errorf("the stored result of %s is damaged and was dropped; run again: %w", step.Name, err), s.store.Results.Drop(st.key))
		}
		return false
	}
	st.located = "FROM " + quote.Name(st.key) + ".result"
	return true
}

// Small reports whether so many rows of the step are cheap to store.
func (s *Session) Small(step *plan.Step, rows int64) bool {
	return rows*int64(len(s.states[step].columns)) <= smallCells
}

// Store writes a step that is held in memory to the cache. It is a DuckDB file, the one form that
// keeps every type exactly.
func (s *Session) Store(ctx context.Context, step *plan.Step, rows int64) error {
	scratch, name := s.store.Scratch(), quote.Name("new "+s.Key(step))
	options := "TYPE duckdb, STORAGE_VERSION 'latest', RECOVERY_MODE no_wal_writes"
	if s.Small(step, rows) {
		options += ", BLOCK_SIZE 16384" // a sixteenth of the disk and memory that the default takes
	}
	progress, end := s.monitor.Begin("storing " + step.Name)
	defer end()
	_, err := s.engine.Exec(ctx, duck.Statement{Progress: progress, SQL: fmt.Sprintf(
		"ATTACH %s AS %[2]s (%s); CREATE TABLE %[2]s.result AS FROM work.%[4]s; CHECKPOINT %[2]s; DETACH %[2]s",
		quote.Text(scratch), name, options, step.Table)})
	if err == nil {
		_, err = s.store.Results.Put(s.Key(step), scratch)
	}
	if err != nil {
		return fmt.Errorf("storing the result: %w", err)
	}
	return nil
}

// Release frees the memory or the attached file behind steps that nothing will read again.
func (s *Session) Release(ctx context.Context, steps []*plan.Step) error {
	sql := ""
	for _, step := range steps {
		switch st := s.states[step]; {
		case st.held:
			sql += "DROP TABLE work." + step.Table + ";"
		case st.located != "" && step.File == nil:
			sql += "DETACH " + quote.Name(st.key) + ";"
		default:
			continue
		}
		s.states[step].held, s.states[step].located = false, ""
	}
	if sql == "" {
		return nil
	}
	_, err := s.engine.Exec(ctx, duck.Statement{SQL: sql})
	return err
}
