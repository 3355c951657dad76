package run

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"penstock/internal/jinja"
	"penstock/internal/plan"
	"penstock/internal/store"
)

// Watcher follows a run as it happens. Event is called for one event at a time.
type Watcher interface {
	Event(Event)
	Begin(label string) (progress func(share float64), end func())
}

// recorder sends each event to the watcher, the report and the history.
type recorder struct {
	Watcher
	store *store.Store
	mask  mask
	// following leaves nothing in the history or the cache.
	following bool

	mu       sync.Mutex
	report   *Report
	unsaved  []json.RawMessage
	lastGood map[string]string
	failure  error
}

func (r *recorder) emit(event Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.mask.event(event)
	event.At = time.Now().UTC()
	r.report.Apply(event)
	encoded, err := json.Marshal(event)
	r.unsaved, r.failure = append(r.unsaved, encoded), errors.Join(r.failure, err)
	r.Event(event)
}

func (r *recorder) log(level string, step *plan.Step, message string) {
	event := Event{Log: &Log{Level: level, Message: message}}
	if step != nil && step.Source != nil {
		event.Source = inputName(step)
	} else if step != nil {
		event.Log.Node = step.Name
	}
	r.emit(event)
}

// Begin records how long the work took, so that the history can tell it too.
func (r *recorder) Begin(label string) (progress func(share float64), end func()) {
	began := time.Now()
	progress, ended := r.Watcher.Begin(r.mask.Text(label))
	return progress, func() {
		ended()
		r.emit(Event{Work: &Work{Label: label, Seconds: time.Since(began).Seconds()}})
	}
}

// Note makes the recorder a compute.Monitor.
func (r *recorder) Note(step *plan.Step, warning bool, message string) {
	if warning {
		r.log("warning", step, message)
	} else {
		r.log("info", step, message)
	}
}

func (r *recorder) statement(nodes []string, bound jinja.Bindings, sql string) {
	shown, values := r.mask.Bindings(bound), map[string]string{}
	for _, binding := range shown {
		values[binding.Label] = binding.Value.String()
	}
	r.emit(Event{Statement: &Statement{Nodes: nodes, SQL: shown.Inline(sql), Values: values}})
}

func (r *recorder) remember(name, state string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lastGood[name] = state
}

// save writes what has happened so far. It goes on after a cancel, which it must record too.
func (r *recorder) save(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.following {
		r.store.Facts.Forget()
		r.unsaved, r.lastGood = nil, map[string]string{}
	}
	err := errors.Join(r.failure, r.store.Facts.Flush())
	if len(r.unsaved) > 0 {
		err = errors.Join(err, r.store.History.Append(ctx, r.report.ID, r.unsaved))
	}
	if len(r.lastGood) > 0 {
		err = errors.Join(err, r.store.History.SaveLastGood(ctx, r.report.Environment, r.lastGood))
	}
	r.unsaved, r.lastGood, r.failure = nil, map[string]string{}, nil
	return err
}

// saveSoon is save for a caller that cannot stop. The next save returns any error.
func (r *recorder) saveSoon(ctx context.Context) {
	err := r.save(ctx)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.failure = errors.Join(r.failure, err)
}
