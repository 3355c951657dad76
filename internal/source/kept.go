package source

import (
	"context"

	"penstock/internal/duck"
	"penstock/internal/table"
)

// Kept is a table that Penstock keeps, in the place of files.
type Kept struct {
	table.Spec
	Store *table.Store
	// Writers are the pipes that are materialized into it.
	Writers []string
	// Snapshot is nil until a session has started on it.
	Snapshot *table.Snapshot
}

// Unfilled names a pipe that has yet to write its rows, if there is one.
func (k *Kept) Unfilled() string {
	for _, pipe := range k.Writers {
		if _, written := k.Snapshot.RowsOf(pipe); !written {
			return pipe
		}
	}
	return ""
}

// OpenKept is Open for a snapshot. The coming columns are those of writers that are about to run, and replace theirs.
func OpenKept(ctx context.Context, engine *duck.Engine, snap *table.Snapshot, coming []table.Written) (*Table, error) {
	reader, err := snap.Reader(engine)
	if len(coming) > 0 {
		reader.Shown, err = snap.ColumnsWith(table.Replacing(snap.Written(), coming...))
	}
	if err != nil {
		return nil, err
	}
	t := &Table{Format: "table", Columns: reader.Shown, Reader: reader}
	if t.Rows, t.Counted = snap.Stored(); len(t.Columns) > 0 {
		t.kept, err = reader.Select(ctx, table.Position{})
	}
	return t, err
}

// Only narrows a pattern's table to some of its files.
func (t *Table) Only(keep func(Part) bool) *Table {
	only := &Table{Format: t.Format, Columns: t.Columns}
	for _, part := range t.Parts {
		if keep(part) {
			only.Parts, only.Rows = append(only.Parts, part), only.Rows+part.Rows
		}
	}
	return only
}
