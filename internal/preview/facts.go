package preview

import (
	"slices"
	"strconv"

	"penstock/internal/compute"
	"penstock/internal/plan"
	"penstock/internal/run"
	"penstock/internal/secret"
	"penstock/internal/tabular"
	"penstock/internal/workspace"
)

// Facts are those of one box.
type Facts struct {
	// Key changes when its rows may. It is empty while they cannot be computed.
	Key     string           `json:"key,omitempty"`
	Columns []tabular.Column `json:"columns,omitempty"`
	compute.Kept
	// BlockedBy is the box above whose fault stops this one.
	BlockedBy string `json:"blocked_by,omitempty"`
	// Sample describes the development samples that its rows come from, unless the Full data has a valid result.
	Sample []string `json:"sample,omitempty"`
	Full   bool     `json:"full,omitempty"`
	Tests  int      `json:"tests,omitempty"`
	// Step is its name in runs.
	Step string `json:"step"`
	// These four are as in `penstock status`.
	Valid    bool   `json:"valid,omitempty"`
	Cause    string `json:"cause,omitempty"`
	CausedBy string `json:"caused_by,omitempty"`
	Failed   bool   `json:"failed,omitempty"`
	Unrun    bool   `json:"unrun,omitempty" doc:"The cause is that it has never run."`

	Run    string            `json:"run,omitempty" doc:"The one that gave its valid result."`
	Stale  bool              `json:"stale,omitempty" doc:"It is not valid, but the cache holds its last good result."`
	Draft  string            `json:"draft,omitempty" enum:"edited,new" doc:"Set if its rows differ from those of the saved files."`
	Values map[string]string `json:"values,omitempty"`
}

// describe takes the pipe on its development samples and, if it has any, on the full data.
func describe(w *workspace.Workspace, v, full *survey, secrets secret.Set) map[string]Facts {
	all := map[string]Facts{}
	for i, box := range v.canvas.Boxes {
		step := box.Step
		facts := Facts{Step: step.Name, Columns: v.session.Columns(step), Sample: samples(step), Tests: countTests(step), Values: map[string]string{}}
		if rows := step.Rows(); facts.Columns != nil {
			facts.Key, facts.Kept = v.session.Lineage(rows), v.session.Kept(rows)
			facts.Rows = rowsOf(v.session, rows)
		}
		status, lastGood := v.statusOf(box), []string{v.statuses[step.Name].Last}
		if len(step.Samples) > 0 {
			whole := full.canvas.Boxes[i]
			if lastGood = append(lastGood, full.statuses[step.Name].Last); full.statusOf(whole).Valid() {
				status, facts.Full, facts.Rows = full.statusOf(whole), true, full.session.Kept(whole.Step.Rows()).Rows
			} else if status.Last == "" && !status.Failed {
				status = full.statusOf(whole)
			}
		}
		facts.Valid, facts.Cause, facts.CausedBy, facts.Failed = status.Valid(), secrets.Cause(status.Cause), status.CausedBy, status.Failed
		facts.Unrun = status.Unrun()
		if credit, ok := v.session.CreditOf(status.Last); ok && facts.Valid {
			facts.Run = strconv.FormatInt(credit.Run, 10)
		}
		facts.Stale = !facts.Valid && slices.ContainsFunc(lastGood, func(key string) bool { return key != "" && w.Store.Results.Has(key) })
		for _, binding := range secrets.Bindings(step.Values) {
			facts.Values[binding.Label] = binding.Value.String()
		}
		all[box.ID] = facts
	}
	for _, box := range v.canvas.Boxes {
		if facts := all[box.ID]; facts.Columns == nil {
			facts.BlockedBy = blocker(box, all)
			all[box.ID] = facts
		}
	}
	return all
}

// statusOf gives a node's other outputs the status of their maker, since a run computes them only if something reads them.
// They also wait for the node's tests.
func (v *survey) statusOf(box plan.Box) run.Status {
	if box.Of == "" {
		return v.statuses[box.Step.Name]
	}
	if node := v.statuses[v.canvas.Box(box.Of).Step.Name]; !node.Valid() {
		return node
	}
	return v.statuses[box.Step.Maker().Name]
}

// blocker relies on the boxes above having theirs already.
func blocker(box plan.Box, all map[string]Facts) string {
	for _, id := range append(slices.Clone(box.Reads), box.Of) {
		switch above, known := all[id]; {
		case above.BlockedBy != "":
			return above.BlockedBy
		case known && above.Columns == nil:
			return id
		}
	}
	return ""
}

func countTests(step *plan.Step) (count int) {
	for _, check := range step.Checks {
		if !check.Message && check.Query.Owner == nil {
			count++
		}
	}
	return count
}

func samples(step *plan.Step) (shown []string) {
	for _, sampled := range step.Samples {
		shown = append(shown, sampled.Name+": "+sampled.Sample.String())
	}
	return shown
}
