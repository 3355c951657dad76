package run

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"penstock/internal/diag"
)

// Detail tells what there is to say beside the node's status.
func (n Node) Detail() string {
	var parts []string
	if n.Rows != nil {
		parts = append(parts, diag.Count(*n.Rows, "row"))
	}
	if n.Sampled {
		parts = append(parts, "from a sample")
	}
	if n.File != "" {
		parts = append(parts, "in "+n.File)
	}
	if n.Table != "" && n.Status == Finished {
		parts = append(parts, strings.TrimSuffix("in "+n.Table+": "+n.Note, ": "))
	} else if n.Status != Finished && n.Note != "" {
		parts = append(parts, n.Note)
	}
	return strings.Join(parts, " ")
}

// Outcome tells the verdict. The unit names what the test counts, if that is not rows.
func (t Test) Outcome(unit string) string {
	if t.Failures == 0 {
		return "test " + t.Name + " passed"
	}
	return fmt.Sprintf("test %s fails for %s", t.Name, diag.Count(t.Failures, cmp.Or(unit, "row")))
}

// Summary is the last line of a run.
func (r *Report) Summary() string {
	tally := map[string]int{}
	for _, node := range r.Nodes {
		switch {
		case node.Reused:
			tally["up to date"]++
		case node.Status == Error:
			tally["failed"]++
		default:
			tally[node.Status]++
		}
	}
	var parts []string
	for _, kind := range []string{Finished, "up to date", "failed", Skipped, Aborted} {
		if tally[kind] > 0 {
			parts = append(parts, strconv.Itoa(tally[kind])+" "+kind)
		}
	}
	if len(parts) == 0 {
		parts = []string{"no nodes; a pipe is a YAML file in pipes/"}
	}
	ending := r.Status
	if r.Seconds != nil {
		ending += " in " + Seconds(r.Seconds)
	}
	return fmt.Sprintf("run %d %s: %s", r.ID, ending, strings.Join(parts, ", "))
}

// Seconds spells a duration, and is empty for one that is not known.
func Seconds(duration *float64) string {
	if duration == nil {
		return ""
	}
	return fmt.Sprintf("%.2f s", *duration)
}
