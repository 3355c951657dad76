package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"path/filepath"
	"time"

	"penstock/internal/sqlite"
)

// RunsKept is how many runs stay for each pipe in each environment.
const RunsKept = 200

// The statuses that the store itself gives a run.
const (
	running = "running"
	aborted = "aborted"
)

// History is the record of runs.
type History struct {
	db    *sql.DB
	store *Store
}

// Run is the heading of a run. What happened in it is in its events.
type Run struct {
	ID          int64     `json:"id,string"`
	Status      string    `json:"status"`
	Environment string    `json:"environment"`
	Pipes       []string  `json:"pipes"`
	Started     time.Time `json:"started"`
	// Seconds is nil while it runs, and when its process died.
	Seconds *float64 `json:"seconds"`
	User    string   `json:"user"`
	Trigger string   `json:"trigger"`
	Command string   `json:"command"`
	Commit  string   `json:"commit"`
}

// Start records a run as running, fills in its ID, and drops the runs that it pushes out.
func (h *History) Start(ctx context.Context, run *Run) error {
	run.Status = running
	return sqlite.Transact(ctx, h.db, func(tx *sql.Tx) error {
		err := tx.QueryRowContext(ctx, `INSERT INTO runs (environment, status, started, user, trigger, command, revision, process)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING id`, run.Environment, run.Status, run.Started.UnixMicro(),
			run.User, run.Trigger, run.Command, run.Commit, filepath.Base(h.store.scratch.Name())).Scan(&run.ID)
		if err != nil {
			return err
		}
		var added, pruned [][]any
		pipes := run.Pipes
		if len(pipes) == 0 {
			pipes = []string{""} // so that runs of no pipe are bounded too
		}
		for _, pipe := range pipes {
			added, pruned = append(added, []any{run.Environment, pipe, run.ID}), append(pruned, []any{run.Environment, pipe, RunsKept})
		}
		if err := sqlite.ExecEach(ctx, tx, "INSERT OR IGNORE INTO run_pipes VALUES (?, ?, ?)", added); err != nil {
			return err
		}
		err = sqlite.ExecEach(ctx, tx, `DELETE FROM run_pipes WHERE environment = ?1 AND pipe = ?2 AND run <=
			(SELECT run FROM run_pipes WHERE environment = ?1 AND pipe = ?2 ORDER BY run DESC LIMIT 1 OFFSET ?3)`, pruned)
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, "DELETE FROM runs WHERE NOT EXISTS (SELECT 1 FROM run_pipes WHERE run = runs.id)")
		return err
	})
}

// Append adds events to a run, unless newer runs have pushed it out meanwhile.
func (h *History) Append(ctx context.Context, run int64, events []json.RawMessage) error {
	var rows [][]any
	for _, event := range events {
		rows = append(rows, []any{string(event), run})
	}
	return sqlite.Transact(ctx, h.db, func(tx *sql.Tx) error {
		return sqlite.ExecEach(ctx, tx, "INSERT INTO events (run, event) SELECT id, ? FROM runs WHERE id = ?", rows)
	})
}

// Finish gives a run its final status and its duration.
func (h *History) Finish(ctx context.Context, run *Run, status string) error {
	now := time.Now()
	run.Status, run.Seconds = status, new(now.Sub(run.Started).Seconds())
	_, err := h.db.ExecContext(ctx, "UPDATE runs SET status = ?, finished = ? WHERE id = ?", status, now.UnixMicro(), run.ID)
	return err
}

// Filter chooses runs. A zero field matches all.
type Filter struct {
	ID                int64
	Environment, Pipe string
	Limit             int
}

// Runs lists runs, newest first.
func (h *History) Runs(ctx context.Context, filter Filter) ([]Run, error) {
	runs := []Run{}
	err := sqlite.QueryEach(ctx, h.db, func(rows *sql.Rows) error {
		var run Run
		var started int64
		var process, pipes string
		err := rows.Scan(&run.ID, &run.Status, &run.Environment, &started, &run.Seconds, &run.User, &run.Trigger, &run.Command, &run.Commit, &process, &pipes)
		if err != nil {
			return err
		}
		if run.Started = time.UnixMicro(started).UTC(); run.Status == running && !h.store.alive(process) {
			run.Status = aborted
		}
		err = json.Unmarshal([]byte(pipes), &run.Pipes)
		runs = append(runs, run)
		return err
	}, `SELECT id, status, environment, started, (finished - started) / 1e6, user, trigger, command, revision, process,
			(SELECT json_group_array(pipe ORDER BY pipe) FROM run_pipes WHERE run = id AND pipe <> '')
		FROM runs
		WHERE id BETWEEN ?1 AND iif(?1 > 0, ?1, 1 << 62) AND ?2 IN ('', environment) AND (?3 = '' OR id IN (SELECT run FROM run_pipes WHERE pipe = ?3))
		ORDER BY id DESC LIMIT iif(?4 > 0, ?4, -1)`, filter.ID, filter.Environment, filter.Pipe, filter.Limit)
	return runs, err
}

// Events returns a run's events in order.
func (h *History) Events(ctx context.Context, run int64) ([]json.RawMessage, error) {
	return h.events(ctx, "run = ?", run)
}

func (h *History) events(ctx context.Context, where string, args ...any) ([]json.RawMessage, error) {
	var events []json.RawMessage
	err := sqlite.QueryEach(ctx, h.db, func(rows *sql.Rows) error {
		var event []byte
		err := rows.Scan(&event)
		events = append(events, event)
		return err
	}, "SELECT event FROM events WHERE "+where+" ORDER BY id", args...)
	return events, err
}
