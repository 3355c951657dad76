// Package job carries out each run in a child process, so that a cancel is instant, memory comes
// back, and a crash of the engine is only a failed run.
package job

import (
	"maps"
	"slices"
	"strings"
	"time"

	"penstock/internal/diag"
	"penstock/internal/quote"
	"penstock/internal/run"
)

// Order says what to run, as the flags of `penstock run` do.
type Order struct {
	Targets        []string            `json:"targets,omitempty"`
	Environment    string              `json:"environment,omitempty"`
	Params         map[string][]string `json:"params,omitempty"`
	Sampled        bool                `json:"sampled,omitempty"`
	Force          bool                `json:"force,omitempty"`
	ReuseDownloads bool                `json:"reuse_downloads,omitempty"`
}

// State is a job at one moment. Its slices are never nil.
type State struct {
	ID    string `json:"id"`
	Order Order  `json:"order"`
	// Status is run.Running, run.Finished, run.Failed or run.Aborted.
	Status  string    `json:"status"`
	Started time.Time `json:"started"`
	// Seconds is nil while it runs.
	Seconds *float64 `json:"seconds"`
	// RunID is the run's number in the history, and is empty until the run has begun.
	RunID    string     `json:"run_id"`
	Activity []Activity `json:"activity"`
	Nodes    []run.Node `json:"nodes"`
	Log      []run.Log  `json:"log"`
	// Error and Problems tell why it failed, whether in its nodes or as a whole.
	Error    string    `json:"error"`
	Problems diag.List `json:"problems"`
	Crashed  bool      `json:"crashed"`
}

// Activity is a piece of work that is going on.
type Activity struct {
	Label string `json:"label"`
	// Share is how much of it is done, from 0 to 1, and is nil unless that is known.
	Share *float64 `json:"share"`
}

// commandLine is the call that does the same from a shell.
func (o Order) commandLine() string {
	words := append([]string{"penstock", "run"}, o.Targets...)
	if o.Environment != "" {
		words = append(words, "--env", o.Environment)
	}
	for _, name := range slices.Sorted(maps.Keys(o.Params)) {
		for _, value := range o.Params[name] {
			words = append(words, "--param", name+"="+value)
		}
	}
	if o.Sampled {
		words = append(words, "--sample")
	}
	if o.Force {
		words = append(words, "--force")
	}
	if o.ReuseDownloads {
		words = append(words, "--reuse-downloads")
	}
	return strings.Join(copyEach(words, quote.Shell), " ")
}

// StartsIn reports whether the first target lies in a pipe.
func (o Order) StartsIn(pipe string) bool {
	if len(o.Targets) == 0 {
		return false
	}
	first, _, _ := strings.Cut(o.Targets[0], ".")
	return strings.EqualFold(first, pipe)
}

func (o Order) clone() Order {
	params := map[string][]string{}
	for name, values := range o.Params {
		params[name] = append([]string{}, values...)
	}
	o.Targets, o.Params = append([]string{}, o.Targets...), params
	return o
}

func cloneNode(node run.Node) run.Node {
	node.Rows, node.Tests, node.Problems = copyOf(node.Rows), slices.Clone(node.Tests), copyEach(node.Problems, copyOf)
	return node
}

func copyOf[T any](pointer *T) *T {
	if pointer == nil {
		return nil
	}
	return new(*pointer)
}

// copyEach never returns nil, which JSON would spell as null.
func copyEach[From, To any](items []From, copyOne func(From) To) []To {
	copies := make([]To, len(items))
	for i, item := range items {
		copies[i] = copyOne(item)
	}
	return copies
}
