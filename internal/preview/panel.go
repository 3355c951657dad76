package preview

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"penstock/internal/plan"
	"penstock/internal/workspace"
)

// ErrReplaced ends a preview whose panel has asked for a newer one.
var ErrReplaced = errors.New("a newer preview took its place")

// Progress is what a preview is doing.
type Progress struct {
	Label string `json:"label"`
	// Share is nil unless the engine knows it.
	Share *float64 `json:"share,omitempty"`
}

// Note is something to know about the rows.
type Note struct {
	Warning bool   `json:"warning,omitempty"`
	Message string `json:"message"`

	step *plan.Step
}

// watcher is a compute.Monitor that keeps what it is told.
type watcher struct {
	mu    sync.Mutex
	now   *Progress
	notes []Note
}

func (w *watcher) Begin(label string) (progress func(float64), end func()) {
	own := &Progress{Label: label}
	locked := func(change func()) {
		w.mu.Lock()
		defer w.mu.Unlock()
		change()
	}
	locked(func() { w.now = own })
	return func(share float64) { locked(func() { own.Share = &share }) }, func() { locked(func() { *own = Progress{} }) }
}

func (w *watcher) Note(step *plan.Step, warning bool, message string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.notes = append(w.notes, Note{warning, message, step})
}

func (w *watcher) forget() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.notes = nil
}

// about gives the step's own notes, and the warnings of those above it.
func (w *watcher) about(step *plan.Step) []Note {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.DeleteFunc(append([]Note{}, w.notes...), func(note Note) bool { return !note.Warning && note.step != step })
}

// panel is a place on a screen that shows one preview at a time.
type panel struct {
	watcher
	cancel context.CancelCauseFunc
	done   chan struct{}
}

// inPanel lends a workspace to work that takes the place of the panel's older work.
func (s *Service) inPanel(ctx context.Context, name string, drafts workspace.Drafts, work func(context.Context, *workspace.Workspace, *watcher) error) error {
	ctx, watcher, leave := s.occupy(ctx, name)
	defer leave()
	return s.limited(ctx, "the preview", func(ctx context.Context) error {
		return s.looks.Use(ctx, drafts, func(w *workspace.Workspace) error { return work(ctx, w, watcher) })
	})
}

// occupy stops the panel's preview, and makes way for another until leave is called.
func (s *Service) occupy(ctx context.Context, name string) (_ context.Context, _ *watcher, leave func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	own := &panel{cancel: cancel, done: make(chan struct{})}
	s.mu.Lock()
	older := s.panels[name]
	s.panels[name] = own
	s.mu.Unlock()
	if older != nil {
		older.cancel(ErrReplaced)
		// Its engine is warm, and is worth as long a wait as a new one takes to start.
		select {
		case <-older.done:
		case <-time.After(50 * time.Millisecond):
		}
	}
	return ctx, &own.watcher, func() {
		cancel(nil)
		close(own.done)
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.panels[name] == own {
			delete(s.panels, name)
		}
	}
}

// Progress tells what the panel's preview is doing. The label is empty if that is not known.
func (s *Service) Progress(name string) Progress {
	s.mu.Lock()
	p := s.panels[name]
	s.mu.Unlock()
	if p == nil {
		return Progress{}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.now == nil {
		return Progress{}
	}
	return *p.now
}
