package journal

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"strconv"

	"penstock/internal/run"
)

// Log is what one run did for a node.
type Log struct {
	Ending
	// Warnings counts the entries of that level.
	Warnings int     `json:"warnings"`
	Timeline []Entry `json:"timeline"`
	// Statements computed the node or its tests.
	Statements []run.Statement   `json:"statements"`
	Variables  map[string]string `json:"variables"`
	// ComputedIn is the earlier run whose Statements these are, if this one only reused the result.
	ComputedIn string `json:"computed_in,omitempty"`
}

// Log is the node's newest run, and nil if there is none. In a run that is still going, the node
// may be pending or running.
func (j Journal) Log(ctx context.Context) (*Log, error) {
	ending, event, err := j.newestBefore(ctx, math.MaxInt64)
	if ending == nil {
		return nil, err
	}
	log := &Log{Ending: *ending, Variables: map[string]string{}}
	t := teller{Ending: &log.Ending, account: accountOf(event), at: event.At}
	start, err := j.start(ctx, log.Run.ID)
	maps.Copy(log.Variables, start.Variables)
	if log.Node.Reused = log.Node.Reused && !t.account.Taken; err == nil && log.Node.Reused {
		t.origin, err = j.origin(ctx, log.Run.ID, t.account.Key)
	}
	if err == nil {
		err = errors.Join(j.addStatements(ctx, log, t.origin), j.addLines(ctx, &t))
	}
	if err != nil {
		return nil, err
	}
	if log.Node.Status == run.Pending && len(log.Statements) > 0 {
		log.Node.Status = run.Running
	}
	log.Timeline = t.timeline()
	for _, entry := range log.Timeline {
		if entry.Level == warning {
			log.Warnings++
		}
	}
	return log, nil
}

// origin is the newest earlier run that made the result with this key. It is 0 if that run is of
// another environment, or no longer kept.
func (j Journal) origin(ctx context.Context, before int64, key string) (origin int64, err error) {
	err = j.trail().Endings(ctx, func(id int64, encoded json.RawMessage) error {
		if origin != 0 || id >= before || key == "" {
			return nil
		}
		event, err := decode(encoded)
		if err == nil && accountOf(event).Key == key && event.Node.Status == run.Finished && (!event.Node.Reused || accountOf(event).Taken) {
			origin = id
		}
		return err
	})
	return origin, err
}

func (j Journal) addStatements(ctx context.Context, log *Log, origin int64) error {
	events, err := decodeAll(j.trail().Statements(ctx, log.Run.ID))
	if err == nil && len(events) == 0 && origin != 0 {
		log.ComputedIn = strconv.FormatInt(origin, 10)
		events, err = decodeAll(j.trail().Statements(ctx, origin))
	}
	log.Statements = make([]run.Statement, len(events))
	for i, event := range events {
		log.Statements[i] = *event.Statement
	}
	return err
}

// addLines reads the run's log about the node, about its sources, and about the run itself.
func (j Journal) addLines(ctx context.Context, t *teller) (err error) {
	subjects := []string{t.Node.Name, ""}
	for _, input := range t.account.Inputs {
		if input.File != "" {
			subjects = append(subjects, input.Name)
		}
	}
	t.lines = map[string][]run.Event{}
	for _, subject := range subjects {
		if t.lines[subject], err = decodeAll(j.History.EventsAbout(ctx, t.Run.ID, "log", subject)); err != nil {
			return err
		}
	}
	return nil
}
