package job

import (
	"slices"
	"strconv"
	"sync"
	"time"

	"penstock/internal/run"
)

// job is what the parent knows of one child.
type job struct {
	id      string
	order   Order
	started time.Time
	child   *child

	mu       sync.Mutex
	report   *run.Report // nil until the run has begun
	activity []progress
	// end and seconds are set once the child is gone and the history is final.
	end     *ending
	seconds float64
	crashed bool
}

func (j *job) apply(m message) {
	j.mu.Lock()
	defer j.mu.Unlock()
	switch {
	case m.Began != nil:
		j.report = run.NewReport(m.Began.Heading)
	case m.Event != nil && j.report != nil:
		j.report.Apply(*m.Event)
		j.report.Log, j.report.Statements = nil, nil // these have no bound, and the history has them
	case m.Progress != nil:
		j.track(*m.Progress)
	}
}

func (j *job) track(update progress) {
	switch i := slices.IndexFunc(j.activity, func(p progress) bool { return p.ID == update.ID }); {
	case i < 0 && update.Label != "":
		j.activity = append(j.activity, update)
	case i < 0:
	case update.Over:
		j.activity = slices.Delete(j.activity, i, i+1)
	default:
		j.activity[i].Share = update.Share
	}
}

func (j *job) finish(end *ending, crashed bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.end, j.crashed, j.seconds, j.activity = end, crashed, time.Since(j.started).Seconds(), nil
	if j.report != nil {
		j.report.Status, j.report.Seconds = end.Status, end.Seconds
		j.report.AbortRest()
	}
}

func (j *job) state() State {
	j.mu.Lock()
	defer j.mu.Unlock()
	s := State{ID: j.id, Order: j.order.clone(), Status: run.Running, Started: j.started.UTC(), Crashed: j.crashed}
	s.Activity = copyEach(j.activity, func(p progress) Activity { return Activity{p.Label, copyOf(p.Share)} })
	if j.end != nil {
		s.Status, s.Seconds, s.Error, s.Problems = j.end.Status, new(j.seconds), j.end.Error, j.end.Problems
	}
	s.Problems = copyEach(s.Problems, copyOf)
	if j.report == nil {
		s.Nodes, s.Log = []run.Node{}, j.whyNotBegun()
	} else {
		s.RunID, s.Nodes, s.Log = strconv.FormatInt(j.report.ID, 10), copyEach(j.report.Nodes, cloneNode), run.LogOf(j.report)
	}
	return s
}

// whyNotBegun is the log of a job that has no run in the history.
func (j *job) whyNotBegun() []run.Log {
	lines := []run.Log{}
	say := func(level, message string) {
		at := j.started.Add(time.Duration(j.seconds * float64(time.Second))).UTC()
		lines = append(lines, run.Log{At: at, Level: level, Message: message})
	}
	switch {
	case j.end == nil:
	case j.end.Status == run.Aborted:
		say("warning", "the run was cancelled before it began")
	case len(j.end.Problems) == 0:
		say("error", j.end.Error)
	default:
		for _, problem := range j.end.Problems {
			say("error", problem.Render())
		}
	}
	return lines
}
