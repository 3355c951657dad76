package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"

	"penstock/internal/sqlite"
)

// Trail reads what the kept runs of a pipe, in one environment, hold about one of its nodes.
// It goes by the index of the events, and never reads a whole run.
type Trail struct {
	History                 *History
	Environment, Pipe, Node string
}

// named matches a node's name in any letter case, unless it holds the arguments of its pipe:
// p(region := 'south') is not p(region := 'South').
func named(column, name string) string {
	return fmt.Sprintf("%[1]s = %[2]s COLLATE NOCASE AND (instr(%[2]s, '(') = 0 OR %[1]s = %[2]s COLLATE BINARY)", column, name)
}

// NewestBefore finds the newest run below a number that was meant to come to the node. It is 0 if there is none.
func (t Trail) NewestBefore(ctx context.Context, before int64) (run int64, err error) {
	// A run that finished has an ending for each of its nodes. Only of the others is the list read.
	err = t.History.db.QueryRowContext(ctx, `SELECT p.run FROM run_pipes p
		WHERE p.environment = ?1 AND p.pipe = ?2 AND p.run < ?4 AND (
			EXISTS (SELECT 1 FROM events WHERE run = p.run AND kind = 'node' AND `+named("subject", "?3")+`)
			OR (SELECT status FROM runs WHERE id = p.run) <> 'finished' AND EXISTS (
				SELECT 1 FROM events, json_each(event, '$.start.nodes')
				WHERE run = p.run AND kind = 'start' AND `+named("value", "?3")+`))
		ORDER BY p.run DESC LIMIT 1`, t.Environment, t.Pipe, t.Node, before).Scan(&run)
	if errors.Is(err, sql.ErrNoRows) {
		return 0, nil
	}
	return run, err
}

// Endings visits the event with which the node ended in each run, newest first.
func (t Trail) Endings(ctx context.Context, visit func(run int64, event json.RawMessage) error) error {
	return sqlite.QueryEach(ctx, t.History.db, func(rows *sql.Rows) error {
		var run int64
		var event []byte
		if err := rows.Scan(&run, &event); err != nil {
			return err
		}
		return visit(run, event)
	}, `SELECT p.run, e.event FROM run_pipes p CROSS JOIN events e
			ON e.id = (SELECT max(id) FROM events WHERE run = p.run AND kind = 'node' AND `+named("subject", "?3")+`)
		WHERE p.environment = ?1 AND p.pipe = ?2 ORDER BY p.run DESC`, t.Environment, t.Pipe, t.Node)
}

// Statements returns the events of a run's statements that name the node, in order.
func (t Trail) Statements(ctx context.Context, run int64) ([]json.RawMessage, error) {
	return t.History.events(ctx, `run = ?1 AND kind = 'statement'
		AND EXISTS (SELECT 1 FROM json_each(event, '$.statement.nodes') WHERE `+named("value", "?2")+`)`, run, t.Node)
}

// EventsAbout returns a run's events of one kind, such as "log", that are about a node or a source,
// or about neither if the subject is empty.
func (h *History) EventsAbout(ctx context.Context, run int64, kind, subject string) ([]json.RawMessage, error) {
	return h.events(ctx, "run = ?1 AND kind = ?2 AND "+named("subject", "?3"), run, kind, subject)
}
