package job

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"penstock/internal/run"
	"penstock/internal/store"
)

// supervise follows the child until it is gone, and returns how the job ended.
func (j *job) supervise(changed func()) (end *ending, crashed bool) {
	defer j.child.cancel()
	var record *began
	var events []run.Event
	j.child.follow(func(m message) {
		switch {
		case m.Ended != nil:
			end = m.Ended
			return
		case m.Began != nil:
			record = m.Began
		case m.Event != nil:
			events = append(events, *m.Event)
		}
		j.apply(m)
		changed()
	})
	if end != nil {
		return end, false
	}
	end = &ending{Status: run.Aborted}
	if crashed = !j.child.cancelled(); crashed {
		end = &ending{Status: run.Failed, Error: j.child.stderr.explain(j.child.process.ProcessState)}
		events = append(events, j.say("error", end.Error))
	}
	if record != nil {
		if err := record.complete(context.Background(), events, end.Status); err != nil {
			j.say("warning", "the history could not be told how the run ended: "+err.Error())
		}
		end.Seconds = record.Heading.Seconds
	}
	return end, crashed
}

// say adds a line of the parent's own to the log.
func (j *job) say(level, text string) run.Event {
	event := run.Event{At: time.Now().UTC(), Log: &run.Log{Level: level, Message: text}}
	j.apply(message{Event: &event})
	return event
}

// complete writes what a dead child had told and not yet saved, and ends its run. Opening the store
// also removes the child's scratch files.
func (b *began) complete(ctx context.Context, events []run.Event, status string) (err error) {
	state, err := store.Open(ctx, b.State)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, state.Close()) }()
	// The child tells each event before it saves it, so those saved are the first of those told.
	saved, err := state.History.Events(ctx, b.Heading.ID)
	if err != nil {
		return err
	}
	var unsaved []json.RawMessage
	for _, event := range events[min(len(saved), len(events)):] {
		encoded, err := json.Marshal(event)
		if err != nil {
			return err
		}
		unsaved = append(unsaved, encoded)
	}
	return errors.Join(state.History.Append(ctx, b.Heading.ID, unsaved), state.History.Finish(ctx, &b.Heading, status))
}
