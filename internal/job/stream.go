package job

import (
	"encoding/json"
	"sync"
	"sync/atomic"

	"penstock/internal/diag"
	"penstock/internal/run"
	"penstock/internal/store"
)

// message is one line of JSON from the child. One field is set.
type message struct {
	Began    *began     `json:"began,omitempty"`
	Event    *run.Event `json:"event,omitempty"`
	Progress *progress  `json:"progress,omitempty"`
	Ended    *ending    `json:"ended,omitempty"`
}

// began says that the run is in the history.
type began struct {
	Heading store.Run `json:"heading"`
	// State is the folder of that history. The settings that name it may change during the run.
	State string `json:"state"`
}

// progress starts, updates or ends an activity.
type progress struct {
	ID int64 `json:"id"`
	Activity
	Over bool `json:"over,omitempty"`
}

// ending is the last message. A child that exits without it has crashed.
type ending struct {
	Status string `json:"status"`
	// Seconds is the run's duration in the history.
	Seconds  *float64  `json:"seconds"`
	Error    string    `json:"error"`
	Problems diag.List `json:"problems"`
}

// stream is the child's run.Watcher.
type stream struct {
	state string
	// lost is called when nobody reads any more.
	lost       func()
	activities atomic.Int64

	mu      sync.Mutex
	encoder *json.Encoder
	failure error
}

// send returns the first failure, also that of an earlier message.
func (s *stream) send(m message) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.failure == nil {
		if s.failure = s.encoder.Encode(m); s.failure != nil {
			s.lost()
		}
	}
	return s.failure
}

// post is send for a caller that cannot stop. The last send returns any error.
func (s *stream) post(m message) { _ = s.send(m) }

func (s *stream) Event(event run.Event) {
	if event.Start != nil {
		s.post(message{Began: &began{Heading: event.Start.Heading, State: s.state}})
	}
	s.post(message{Event: &event})
}

func (s *stream) Begin(label string) (func(share float64), func()) {
	id := s.activities.Add(1)
	s.post(message{Progress: &progress{ID: id, Activity: Activity{Label: label}}})
	// A reader may report on every block, so only a new percentage is passed on.
	var told atomic.Int64
	update := func(share float64) {
		if percent := int64(100 * share); share > 0 && share <= 1 && told.Swap(percent) != percent {
			s.post(message{Progress: &progress{ID: id, Activity: Activity{Share: &share}}})
		}
	}
	return update, func() { s.post(message{Progress: &progress{ID: id, Over: true}}) }
}
