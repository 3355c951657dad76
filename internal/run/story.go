package run

import (
	"fmt"
	"strings"
	"time"

	"penstock/internal/diag"
)

// A long log keeps its start and its end, which is where a failure is.
const (
	firstLines = 4000
	lastLines  = 1000
)

// story is all of a run's events as lines to read.
type story struct {
	first, last []Log
	leftOut     int64
	// said holds the problems that have been told, since one can stop many nodes.
	said map[string]bool
}

// LogOf tells a run in order: its own log, each piece of work, each node's outcome and, once it has
// ended, the summary. A live run and the same run from the history give the same lines.
func LogOf(report *Report) []Log {
	s := &report.story
	lines := append(make([]Log, 0, len(s.first)+len(s.last)+2), s.first...)
	if s.leftOut > 0 {
		lines = append(lines, Log{At: s.last[0].At, Level: "warning", Message: fmt.Sprintf(
			"%s left out here; `penstock history %d` prints every node and message", diag.Count(s.leftOut, "line"), report.ID)})
	}
	lines = append(lines, s.last...)
	if report.Status == Running {
		return lines
	}
	summary := Log{At: report.Started, Level: "info", Message: report.Summary()}
	if report.Seconds != nil {
		summary.At = report.Started.Add(time.Duration(*report.Seconds * float64(time.Second)))
	} else if len(lines) > 0 {
		summary.At = lines[len(lines)-1].At
	}
	switch report.Status {
	case Failed:
		summary.Level = "error"
	case Aborted:
		summary.Level = "warning"
	}
	return append(lines, summary)
}

func (s *story) tell(event Event) {
	switch node := event.Node; {
	case event.Log != nil:
		s.add(Log{event.At, event.Log.Level, event.Log.Node, event.Log.Message})
	case event.Work != nil:
		s.add(Log{event.At, "info", "", event.Work.Label + " took " + Seconds(&event.Work.Seconds)})
	case node != nil:
		level, message := outcome(*node)
		s.add(Log{event.At, level, node.Name, message})
		for _, problem := range node.Problems {
			if text := problem.Render(); s.isNew(text) {
				s.add(Log{event.At, "error", node.Name, text})
			}
		}
	}
}

func (s *story) isNew(problem string) bool {
	if s.said == nil {
		s.said = map[string]bool{}
	}
	said := s.said[problem]
	s.said[problem] = true
	return !said
}

func outcome(node Node) (level, message string) {
	level, message = "info", node.Status
	switch {
	case node.Status == Error:
		level, message = "error", Failed
	case node.Status != Finished:
		level = "warning"
	case node.Reused:
		message = "up to date"
	case node.File != "":
		message, node.File = "wrote "+node.File, ""
	}
	return level, strings.TrimSuffix(message+": "+node.Detail(), ": ")
}

func (s *story) add(line Log) {
	if len(s.first) < firstLines {
		s.first = append(s.first, line)
	} else if s.last = append(s.last, line); len(s.last) > lastLines {
		s.last, s.leftOut = s.last[1:], s.leftOut+1
	}
}
