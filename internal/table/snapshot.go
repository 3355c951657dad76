package table

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"penstock/internal/duck"
	"penstock/internal/filelock"
)

// Snapshot is a table at one moment. Its files stay until it is closed.
type Snapshot struct {
	Spec
	Stamp string

	store   *Store
	strands []*strand
	cutoff  time.Time
	held    []*os.File

	mu     sync.Mutex
	loaded []duck.Object // the payloads, as tables in the engine
}

// Snapshot reads what the table holds now. One that was never written has no rows.
func (s *Store) Snapshot(ctx context.Context, spec Spec) (*Snapshot, error) {
	for lost := ""; ; {
		snap := &Snapshot{Spec: spec, store: s, cutoff: spec.Retention.cutoff()}
		if err := s.read(ctx, func(tx *sql.Tx) error { return snap.load(ctx, tx) }); err != nil {
			return nil, err
		}
		// A file may be compacted away before it is held, but then the next reading does not name it.
		file, err := snap.hold()
		if err == nil {
			return snap, nil
		}
		if snap.Release(); !errors.Is(err, fs.ErrNotExist) || file == lost {
			return nil, fmt.Errorf("a file of table %q cannot be read: %w", spec.Name, err)
		}
		lost = file
	}
}

func (snap *Snapshot) load(ctx context.Context, tx *sql.Tx) (err error) {
	if snap.strands, err = liveStrands(ctx, tx, snap.Name); err != nil {
		return err
	}
	for _, st := range snap.strands {
		if err := st.loadParts(ctx, tx); err != nil {
			return err
		}
		snap.Stamp += strandStamp(st.id, st.rows)
	}
	snap.Stamp += cutoffStamp(snap.cutoff.Unix(), snap.Spec)
	return nil
}

func (snap *Snapshot) hold() (failed string, err error) {
	for _, st := range snap.strands {
		for _, p := range st.parts {
			if p.file == "" {
				continue
			}
			file, err := filelock.OpenLinked(filepath.Join(snap.store.segments(), p.file), filelock.Shared)
			if err != nil {
				return p.file, err
			}
			snap.held = append(snap.held, file)
		}
	}
	return "", nil
}

// Release lets go of the files.
func (snap *Snapshot) Release() {
	for _, file := range snap.held {
		_ = file.Close() // it was opened only to be locked
	}
	snap.held = nil
}

// Close also frees what reading put in the engine.
func (snap *Snapshot) Close(ctx context.Context, engine *duck.Engine) error {
	snap.mu.Lock()
	defer snap.mu.Unlock()
	loaded := snap.loaded
	snap.Release()
	snap.loaded = nil
	return engine.Drop(context.WithoutCancel(ctx), loaded)
}

// Written lists each writer that has written, with its columns.
func (snap *Snapshot) Written() (all []Written) {
	for _, st := range snap.strands {
		all = append(all, Written{st.writer, st.columns, st.rows})
	}
	return all
}

// RowsOf counts the rows that a writer has stored, and reports whether it has ever written.
func (snap *Snapshot) RowsOf(writer string) (rows int64, written bool) {
	if st := strandOf(snap.strands, writer); st != nil {
		return st.rows, true
	}
	return 0, false
}

// Stored counts all the stored rows. The table shows them all, unless its key or its retention hides some.
func (snap *Snapshot) Stored() (rows int64, shown bool) {
	for _, st := range snap.strands {
		rows += st.rows
	}
	return rows, rows == 0 || (snap.Retention.Keep == 0 && !snap.mayRepeat())
}

// Cells guesses at the size of the rows.
func (snap *Snapshot) Cells() (cells int64) {
	for _, st := range snap.strands {
		cells += st.rows * int64(len(st.columns))
	}
	return cells
}

// Position tells how far a reader has come.
type Position struct {
	Strands map[int64]int64 `json:"strands"`
	Cutoff  int64           `json:"cutoff"`
}

// Position is the end of the snapshot.
func (snap *Snapshot) Position() Position {
	p := Position{Strands: map[int64]int64{}, Cutoff: snap.cutoff.Unix()}
	for _, st := range snap.strands {
		if st.rows > 0 { // so that replacing no rows counts as growing
			p.Strands[st.id] = st.rows
		}
	}
	return p
}

// Added counts the rows stored since a position. If rows from before it have gone, it says how instead.
func (snap *Snapshot) Added(since Position) (rows int64, otherwise string) {
	rows, _ = snap.Stored()
	for id, had := range since.Strands {
		if !slices.ContainsFunc(snap.strands, func(st *strand) bool { return st.id == id && st.rows >= had }) {
			return 0, "rows of " + snap.Name + " were deleted or replaced"
		}
		rows -= had
	}
	if len(since.Strands) > 0 && since.Cutoff != snap.cutoff.Unix() {
		return 0, "rows of " + snap.Name + " may have passed their retention"
	}
	return rows, ""
}
