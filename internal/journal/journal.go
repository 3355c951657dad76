// Package journal reads the past of one node from the history of runs: how it last ended, the
// verdicts of its tests, and the log of its newest run.
package journal

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"penstock/internal/run"
	"penstock/internal/store"
)

// Journal is the past of a node in one environment. A source has none, since runs tell only of its failures.
type Journal struct {
	History     *store.History
	Environment string
	// Node is the step's name in runs, such as "sales.paid", in any letter case. A name with
	// arguments, such as "sales(region := 'South').paid", must be exact.
	Node string
}

// Ending is how a node ended in a run.
type Ending struct {
	Run store.Run `json:"run"`
	// Node has the status aborted if the run was cancelled or broke off before it.
	Node run.Node `json:"node"`
	// Cause is the node or source whose failure blocked this one, however far above.
	Cause *run.Node `json:"cause,omitempty"`
	// Version is run.VersionOf the node at that time, and empty if that is unknown.
	Version string `json:"-"`
}

// Latest is how the node ended in the newest run that came to an end for it, and nil if there is none.
func (j Journal) Latest(ctx context.Context) (*Ending, error) {
	for before := int64(math.MaxInt64); ; {
		ending, _, err := j.newestBefore(ctx, before)
		if ending == nil || ending.Node.Status != run.Pending {
			return ending, err
		}
		before = ending.Run.ID
	}
}

// newestBefore also returns the event that ended the node, which is empty if there is none.
func (j Journal) newestBefore(ctx context.Context, before int64) (*Ending, run.Event, error) {
	id, err := j.trail().NewestBefore(ctx, before)
	if err != nil || id == 0 {
		return nil, run.Event{}, err
	}
	// The heading is read first: if it says that the run is over, all the events are there.
	headings, err := j.History.Runs(ctx, store.Filter{ID: id})
	if err != nil || len(headings) == 0 {
		return nil, run.Event{}, err
	}
	ending := &Ending{Run: headings[0]}
	event, err := j.last(ctx, id, "node", j.Node)
	switch {
	case err != nil:
	case event.Node == nil:
		ending.Node, err = j.unended(ctx, ending.Run)
	default:
		ending.Node, ending.Version = *event.Node, accountOf(event).Version
	}
	if blocker := ending.Node.BlockedBy; blocker != "" {
		var cause run.Event
		cause, err = j.last(ctx, id, "node", blocker)
		ending.Cause = cause.Node
	}
	if err != nil {
		return nil, run.Event{}, err
	}
	return ending, event, nil
}

// unended is the node in a run that has not come to it.
func (j Journal) unended(ctx context.Context, heading store.Run) (run.Node, error) {
	node := run.Node{Name: j.Node, Status: run.Aborted}
	if heading.Status == run.Running {
		node.Status = run.Pending
	}
	start, err := j.start(ctx, heading.ID)
	for _, name := range start.Nodes {
		if strings.EqualFold(name, j.Node) && !strings.Contains(name, "(") {
			node.Name = name
		}
	}
	return node, err
}

func (j Journal) trail() store.Trail {
	// The name of the pipe is followed by its arguments, if a reader passed any.
	pipe, _, _ := strings.Cut(j.Node, ".")
	pipe, _, _ = strings.Cut(pipe, "(")
	return store.Trail{History: j.History, Environment: j.Environment, Pipe: pipe, Node: j.Node}
}

func (j Journal) start(ctx context.Context, id int64) (run.Start, error) {
	event, err := j.last(ctx, id, "start", "")
	if event.Start == nil {
		return run.Start{}, err
	}
	return *event.Start, nil
}

// last is empty if the run has no such event.
func (j Journal) last(ctx context.Context, id int64, kind, subject string) (run.Event, error) {
	events, err := decodeAll(j.History.EventsAbout(ctx, id, kind, subject))
	if len(events) == 0 {
		return run.Event{}, err
	}
	return events[len(events)-1], nil
}

func decodeAll(encoded []json.RawMessage, err error) ([]run.Event, error) {
	if err != nil {
		return nil, err
	}
	events := make([]run.Event, len(encoded))
	for i := range encoded {
		if events[i], err = decode(encoded[i]); err != nil {
			return nil, err
		}
	}
	return events, nil
}

func decode(encoded json.RawMessage) (event run.Event, err error) {
	if err := json.Unmarshal(encoded, &event); err != nil {
		return event, fmt.Errorf("reading the history: %w", err)
	}
	return event, nil
}

// accountOf is empty for a run that was recorded without accounts.
func accountOf(event run.Event) run.Account {
	if event.Account == nil {
		return run.Account{}
	}
	return *event.Account
}
