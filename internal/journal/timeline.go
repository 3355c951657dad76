package journal

import (
	"cmp"
	"fmt"
	"time"

	"penstock/internal/diag"
	"penstock/internal/run"
)

// Entry is one line of a timeline.
type Entry struct {
	At      time.Time `json:"at"`
	Kind    string    `json:"kind" enum:"input,output,message,test,publication,note,error"`
	Level   string    `json:"level" enum:"info,warning,error"`
	Message string    `json:"message"`
}

const (
	info    = "info"
	warning = "warning"
	failure = "error"
)

// teller words what a run recorded of a node.
type teller struct {
	*Ending
	account run.Account
	// at is when the node ended, and zero if it has not.
	at time.Time
	// origin is the run that made the result which this one reused, if that is known.
	origin int64
	// lines are those of the run's log, by the node or source that they are about.
	lines   map[string][]run.Event
	entries []Entry
}

// timeline is in the order of the data's way, which is not always that of the clock.
func (t *teller) timeline() []Entry {
	t.entries = []Entry{}
	for _, input := range t.account.Inputs {
		t.add("input", info, describeInput(input))
		t.addLines("note", input.Name, "")
	}
	if t.Node.Status == run.Finished || t.account.Seconds != nil {
		t.add("output", info, t.output())
	}
	t.addLines("message", t.Node.Name, run.OfMessage)
	for _, test := range t.Node.Tests {
		level := info
		if test.Failures > 0 {
			level = test.Severity
		}
		t.add("test", level, test.Outcome(t.account.Units[test.Name]))
	}
	t.addLines("note", t.Node.Name, "")
	t.conclude()
	return t.entries
}

func (t *teller) add(kind, level, message string) {
	t.entries = append(t.entries, Entry{cmp.Or(t.at, t.Run.Started), kind, level, message})
}

func (t *teller) addLines(kind, subject, topic string) {
	for _, line := range t.lines[subject] {
		if line.Topic == topic {
			t.entries = append(t.entries, Entry{line.At, kind, levelOf(line.Log.Level), line.Log.Message})
		}
	}
}

// levelOf is needed because a message's query may give any text as its level.
func levelOf(written string) string {
	switch written {
	case warning, "warn":
		return warning
	case failure:
		return failure
	}
	return info
}

func describeInput(input run.Input) string {
	text := input.Name
	if input.File != "" && input.File != input.Name {
		text += ", from " + input.File
	}
	if input.Sample != "" {
		text += ", sampled (" + input.Sample + ")"
	}
	if input.Rows != nil {
		text += ": " + diag.Count(*input.Rows, "row")
	}
	return text
}

func (t *teller) output() string {
	text := "rows not counted"
	if rows := cmp.Or(t.Node.Rows, t.account.Rows); rows != nil {
		text = diag.Count(*rows, "row")
	}
	if t.account.Sampled || t.Node.Sampled {
		text += ", from a sample"
	}
	switch seconds := t.account.Seconds; {
	case seconds != nil && t.account.Others > 0:
		return fmt.Sprintf("%s; took %s in one statement with %s", text, duration(*seconds), diag.Count(int64(t.account.Others), "other node"))
	case seconds != nil:
		return text + "; took " + duration(*seconds)
	case t.account.Taken:
		return text + "; taken from a preview"
	case t.Node.Reused:
		return text + "; not computed again"
	}
	return text
}

func duration(seconds float64) string {
	if seconds < 0.01 {
		return "under 0.01 s"
	}
	return run.Seconds(&seconds)
}

// conclude tells what became of the rows, or what stood in the way.
func (t *teller) conclude() {
	switch node := t.Node; node.Status {
	case run.Finished:
		t.add("publication", info, t.publication())
	case run.Error:
		for _, problem := range node.Problems {
			if problem.Code == diag.Test {
				t.add("error", failure, "not published, since "+problem.Message)
			} else {
				t.add("error", failure, problem.Error())
			}
		}
	case run.Skipped:
		if node.BlockedBy != "" {
			t.add("error", failure, node.Note)
		} else {
			t.add("note", info, "skipped: "+node.Note)
		}
	case run.Aborted:
		t.brokenOff()
	}
}

func (t *teller) publication() string {
	since := "up to date"
	if t.origin != 0 {
		since += fmt.Sprintf(" since run %d", t.origin)
	}
	switch node := t.Node; {
	case node.Reused && node.File != "":
		return node.File + " is " + since
	case node.Reused && t.account.Stored:
		return since + "; derived again, and stored"
	case node.Reused && t.account.Seconds != nil:
		return since + "; derived again, since it is not stored"
	case node.Reused:
		return since
	case node.File != "" && node.Rows != nil:
		return fmt.Sprintf("wrote %s with %s", node.File, diag.Count(*node.Rows, "row"))
	case t.account.Stored:
		return "stored in the cache"
	case t.account.Seconds != nil:
		return "not stored, since it can be derived again"
	}
	return "finished"
}

func (t *teller) brokenOff() {
	if t.Run.Seconds != nil {
		t.at = t.Run.Started.Add(time.Duration(*t.Run.Seconds * float64(time.Second)))
	}
	for _, line := range t.lines[""] {
		if line.Log.Level == failure {
			t.entries = append(t.entries, Entry{line.At, "error", failure, line.Log.Message})
		}
	}
	how := "broke off"
	if t.Run.Status == run.Aborted && t.Run.Seconds != nil {
		how = "was cancelled"
	}
	t.add("error", warning, "the run "+how+" before this node had ended")
}
