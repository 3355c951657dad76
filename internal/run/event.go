package run

import (
	"encoding/json"
	"fmt"
	"time"

	"penstock/internal/diag"
	"penstock/internal/store"
)

// The statuses of a node. A run is Running, Finished, Failed or Aborted.
const (
	Pending  = "pending"
	Running  = "running"
	Finished = "finished"
	Error    = "error"
	Skipped  = "skipped"
	Aborted  = "aborted"
	Failed   = "failed"
)

// Event is one thing that happened in a run; one of the five fields after At is set. The terminal, the
// report and the history all derive from these. The catalogue indexes them by their names in JSON.
type Event struct {
	At        time.Time  `json:"at"`
	Start     *Start     `json:"start,omitempty"`
	Statement *Statement `json:"statement,omitempty"`
	Work      *Work      `json:"work,omitempty"`
	Log       *Log       `json:"log,omitempty"`
	Node      *Node      `json:"node,omitempty"`

	// The rest is for the journal of a single node, and stays out of the report. Account goes with Node.
	Account *Account `json:"account,omitempty"`
	// Source names the one whose reader wrote a Log, and Topic tells a Log that a node's checks wrote.
	Source string `json:"source,omitempty"`
	Topic  string `json:"topic,omitempty"`
}

// The topics of a line of the log.
const (
	OfMessage = "message"
	OfTest    = "test"
)

// Start opens a run.
type Start struct {
	// Heading is for a watcher. The history keeps it apart from the events.
	Heading   store.Run         `json:"-"`
	Nodes     []string          `json:"nodes"`
	Variables map[string]string `json:"variables"`
	// Fingerprint is the same for two runs of the same nodes and tests with the same values.
	Fingerprint string `json:"fingerprint,omitempty"`
}

// Statement is SQL that was sent to the engine, with its values written in.
type Statement struct {
	Nodes  []string          `json:"nodes"`
	SQL    string            `json:"sql"`
	Values map[string]string `json:"values,omitempty"`
}

// Work is a piece of work that has ended, well or not.
type Work struct {
	Label   string  `json:"label"`
	Seconds float64 `json:"seconds"`
}

// Log is a line of the run's log.
type Log struct {
	At      time.Time `json:"at,omitzero"`
	Level   string    `json:"level"`
	Node    string    `json:"node,omitempty"`
	Message string    `json:"message"`
}

// Node is how a node ended.
type Node struct {
	Name   string `json:"name"`
	Status string `json:"status"`
	// Reused means that the node was up to date before the run.
	Reused bool `json:"reused"`
	// Sampled means that it was computed from a development sample.
	Sampled bool `json:"sampled,omitempty"`
	// Rows is nil when they were not counted.
	Rows      *int64    `json:"rows"`
	File      string    `json:"file,omitempty"`
	Table     string    `json:"table,omitempty"`
	Tests     []Test    `json:"tests,omitempty"`
	Error     string    `json:"error,omitempty"`
	Problems  diag.List `json:"problems,omitempty"`
	Note      string    `json:"note,omitempty"`
	BlockedBy string    `json:"blocked_by,omitempty"`
}

// Test is the verdict of one test.
type Test struct {
	Name     string `json:"name"`
	Severity string `json:"severity"`
	Failures int64  `json:"failures"`
}

// Report is a run as its events leave it.
type Report struct {
	store.Run
	Nodes       []Node            `json:"nodes"`
	Variables   map[string]string `json:"variables,omitempty"`
	Fingerprint string            `json:"fingerprint,omitempty"`
	Log         []Log             `json:"log"`
	Statements  []Statement       `json:"statements,omitempty"`

	index map[string]int
	story story
}

// Replay rebuilds the report of a stored run.
func Replay(heading store.Run, events []json.RawMessage) (*Report, error) {
	report := NewReport(heading)
	for _, encoded := range events {
		var event Event
		if err := json.Unmarshal(encoded, &event); err != nil {
			return nil, fmt.Errorf("reading run %d: %w", heading.ID, err)
		}
		report.Apply(event)
	}
	if heading.Status != Running {
		report.AbortRest()
	}
	return report, nil
}

// NewReport is the report of a run before its first event.
func NewReport(heading store.Run) *Report {
	return &Report{Run: heading, Nodes: []Node{}, Log: []Log{}, index: map[string]int{}}
}

// Apply adds the next event.
func (r *Report) Apply(event Event) {
	r.story.tell(event)
	switch {
	case event.Start != nil:
		r.Variables, r.Fingerprint = event.Start.Variables, event.Start.Fingerprint
		for _, name := range event.Start.Nodes {
			r.set(Node{Name: name, Status: Pending})
		}
	case event.Statement != nil:
		r.Statements = append(r.Statements, *event.Statement)
		for _, name := range event.Statement.Nodes {
			if i, ok := r.index[name]; ok && r.Nodes[i].Status == Pending {
				r.Nodes[i].Status = Running
			}
		}
	case event.Log != nil:
		entry := *event.Log
		entry.At = event.At
		r.Log = append(r.Log, entry)
	case event.Node != nil:
		r.set(*event.Node)
	}
}

func (r *Report) set(node Node) {
	if i, ok := r.index[node.Name]; ok {
		r.Nodes[i] = node
		return
	}
	r.index[node.Name], r.Nodes = len(r.Nodes), append(r.Nodes, node)
}

// AbortRest settles the nodes that a run which has ended did not come to.
func (r *Report) AbortRest() {
	for i, node := range r.Nodes {
		if node.Status == Pending || node.Status == Running {
			r.Nodes[i].Status = Aborted
		}
	}
}

// Invalid reports whether a node failed for a fault in the project's definitions, as opposed to its data.
func (r *Report) Invalid() bool {
	for _, node := range r.Nodes {
		for _, problem := range node.Problems {
			if problem.Code.Invalid() {
				return true
			}
		}
	}
	return false
}
