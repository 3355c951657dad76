package compute

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/plan"
	"penstock/internal/quote"
	"penstock/internal/source"
	"penstock/internal/table"
	"penstock/internal/tabular"
)

// opened is a source, which a pattern's two steps share.
type opened struct {
	unfetched diag.List
	snapshot  *table.Snapshot

	once  sync.Once
	table *source.Table
	err   error
}

// fetch downloads a URL. That comes before naming, since a source's key follows its content.
func (s *Session) fetch(ctx context.Context, step *plan.Step, policy source.Downloads) error {
	if s.sources[step.Source] != nil {
		return nil
	}
	s.sources[step.Source] = &opened{}
	err := step.Source.Fetch(ctx, s.store, policy, s.monitor.Begin)
	if problem, ok := errors.AsType[*diag.Diagnostic](err); ok {
		s.sources[step.Source].unfetched, err = diag.List{problem}, nil
	}
	return err
}

func (s *Session) snapshot(ctx context.Context, from *source.Source) (err error) {
	if kept := from.Kept; kept != nil {
		if kept.Snapshot, err = kept.Store.Snapshot(ctx, kept.Spec); err == nil {
			s.sources[from].snapshot, s.snapshots = kept.Snapshot, append(s.snapshots, kept.Snapshot)
		}
	}
	return err
}

// openKept takes the columns of a writer that has not run from its pipe. So does a check, for every writer.
func (s *Session) openKept(ctx context.Context, step *plan.Step, snap *table.Snapshot) (*source.Table, error) {
	var coming []table.Written
	for _, sink := range step.After {
		if _, written := snap.RowsOf(sink.Pipe); s.policy.Staged || (written && s.policy.Reuse != Nothing && !s.policy.Rebind) {
			continue
		}
		if sound, err := s.Bind(ctx, sink); !sound {
			return nil, err // the writer's own problems say why
		}
		coming = append(coming, table.Written{Writer: sink.Pipe, Columns: s.Columns(sink)})
	}
	if pipe := step.Source.Kept.Unfilled(); pipe != "" && s.policy.Reuse != Nothing && (!s.policy.Staged || len(step.After) == 0) {
		s.noteOnce(step, true, fmt.Sprintf("table %s lacks the rows of pipe %s, which has not run yet; run `penstock run %s`", step.Name, pipe, quote.Shell(pipe)))
	}
	return source.OpenKept(ctx, s.engine, snap, coming)
}

// Table tells how a source that has been bound is read.
func (s *Session) Table(step *plan.Step) *source.Table { return s.sources[step.Source].table }

func (s *Session) open(ctx context.Context, step *plan.Step) (*source.Table, error) {
	o := s.sources[step.Source]
	o.once.Do(func() {
		if o.snapshot != nil {
			o.table, o.err = s.openKept(ctx, step, o.snapshot)
			return
		}
		progress, end := s.monitor.Begin("reading " + step.Source.Shown)
		o.table, o.err = step.Source.Open(ctx, s.engine, s.store, progress)
		if end(); o.err == nil {
			s.note(step, o.table.Notes)
		}
	})
	return o.table, o.err
}

func (s *Session) bindSource(ctx context.Context, step *plan.Step, st *state) error {
	table, err := s.open(ctx, step)
	if err != nil || table == nil || len(table.Columns) == 0 { // a table's writers have failed
		return err
	}
	st.file, st.columns = sampled(table.Select(step.WithFile), step.Sample), table.Columns
	if st.located = st.file; step.Source.Text() && s.accepts(step) && !s.policy.Rebind {
		path, stored := s.store.Results.Hold(st.key)
		step.Parsed = stored && s.attach(ctx, st, path) == nil
	}
	if step.WithFile && tabular.Has(st.columns, source.FileColumn) {
		return diag.Span{File: step.Source.Shown}.Errorf(diag.Data, "the files have a column named %s, which a pattern uses for each row's file", source.FileColumn).
			Hintf("read the pattern with SELECT * in one node, and use the column in the next")
	} else if step.WithFile {
		st.columns = append(slices.Clip(st.columns), tabular.Column{Name: source.FileColumn, Type: "VARCHAR"})
	}
	definitions := make([]string, len(st.columns))
	for i, column := range st.columns {
		definitions[i] = quote.Name(column.Name) + " " + column.Type
	}
	columns := duck.Statement{SQL: "(" + strings.Join(definitions, ", ") + ")"}
	st.shape = shapeTable(step, columns)
	return s.engine.Ensure(ctx, st.shape, duck.Statement{SQL: "CREATE OR REPLACE TABLE " + st.shape.Name + " " + columns.SQL})
}

func (s *Session) note(step *plan.Step, notes []source.Note) {
	for _, note := range notes {
		s.monitor.Note(step, note.Warning, note.String())
	}
}

func (s *Session) noteOnce(step *plan.Step, warning bool, message string) {
	if _, said := s.said.LoadOrStore(step.Name+message, true); !said {
		s.monitor.Note(step, warning, message)
	}
}
