package run

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"penstock/internal/compute"
	"penstock/internal/digest"
	"penstock/internal/jinja"
	"penstock/internal/plan"
	"penstock/internal/source"
)

// Account is what a run did for one node, beyond how that ended.
type Account struct {
	// Version is VersionOf the node, and Key names its result.
	Version string  `json:"version"`
	Key     string  `json:"key"`
	Inputs  []Input `json:"inputs,omitempty"`
	// Seconds is the time of the whole statement that computed it, and nil if none did. Others counts
	// the nodes that were fused into that statement too.
	Seconds *float64 `json:"seconds,omitempty"`
	Others  int      `json:"others,omitempty"`
	// Rows are set for a node that failed after they were counted, since its ending has none.
	Rows *int64 `json:"rows,omitempty"`
	// Stored means that this run put its rows in the cache.
	Stored bool `json:"stored,omitempty"`
	// Taken means that a look had computed it, and that this is the first run to settle it.
	Taken   bool `json:"taken,omitempty"`
	Sampled bool `json:"sampled,omitempty"`
	// Units names, by test, what it counts when that is not rows.
	Units map[string]string `json:"units,omitempty"`
}

// Input is a node or a source that a node reads.
type Input struct {
	Name string `json:"name"`
	// File is set for a source, and Sample if only a part of that was read.
	File   string `json:"file,omitempty"`
	Sample string `json:"sample,omitempty"`
	// Rows is nil if the run did not know them.
	Rows *int64 `json:"rows,omitempty"`
}

// VersionOf changes with all that decides the step's rows and the verdicts on them.
func VersionOf(session *compute.Session, step *plan.Step) string {
	parts := []any{session.Fingerprint(step)}
	for _, check := range step.Checks {
		parts = append(parts, check.Name, check.Warning, check.Message, check.Query.Code)
	}
	// What does not compile has no code to tell it apart by.
	for _, problem := range step.Problems {
		parts = append(parts, problem.Message)
	}
	return digest.Of(parts...)
}

func (r *runner) openAccounts(steps []*plan.Step) {
	for _, step := range steps {
		account := &Account{Version: VersionOf(r.session, step), Key: r.session.Key(step), Sampled: len(step.Samples) > 0, Units: map[string]string{}}
		for _, check := range step.Checks {
			if check.Unit != "" {
				account.Units[check.Name] = check.Unit
			}
		}
		r.accounts[r.tasks[step]] = account
	}
}

// takeFromLooks logs the SQL behind the results that a look has stored, since the run will not execute it again.
func (r *runner) takeFromLooks(steps []*plan.Step) {
	for _, step := range steps {
		t := r.tasks[step]
		if r.accounts[t].Taken = t.known && !t.credited && t.Source == nil; !r.accounts[t].Taken {
			continue
		}
		if look, ok := r.session.LookAt(step); ok {
			values := jinja.Bindings{}
			for _, above := range plan.Closure(step) {
				maps.Copy(values, above.Values)
			}
			r.statement(look.Nodes, values.UsedIn(look.SQL), "-- A preview ran this, and the run took its rows.\n"+look.SQL)
		}
	}
}

// charge gives a statement's time to the tasks whose rows it computed, rather than only tested.
func (r *runner) charge(among []*task, work compute.Work, took time.Duration) {
	computed := slices.DeleteFunc(slices.Clone(among), func(t *task) bool {
		return !t.computes || t.held || t.To != nil || (t.Export != nil && len(work.Copies) == 0)
	})
	seconds := took.Round(time.Microsecond).Seconds()
	for _, t := range computed {
		r.accounts[t].Seconds, r.accounts[t].Others = &seconds, len(computed)-1
	}
}

// end tells how a task ended.
func (r *runner) end(t *task, node Node) {
	account := r.accounts[t]
	if node.Status == Error && account.Seconds != nil && t.Export == nil {
		account.Rows = t.result.Rows
	}
	for _, step := range t.Inputs {
		if !slices.ContainsFunc(account.Inputs, func(other Input) bool { return other.Name == inputName(step) }) {
			account.Inputs = append(account.Inputs, r.input(t, step))
		}
	}
	r.emit(Event{Node: &node, Account: account})
}

func (r *runner) input(t *task, step *plan.Step) Input {
	input := Input{Name: inputName(step)}
	if rows, copied := t.copied[step]; copied {
		input.Rows = &rows
	}
	switch {
	case step.Source == nil:
		input.Rows = cmp.Or(input.Rows, r.tasks[step].result.Rows)
	case step.Sample.Partial():
		input.File, input.Sample = step.Source.Shown, step.Sample.String()
	case r.accounts[t].Seconds == nil || r.session.Table(step) == nil: // so the source may not have been opened
		input.File = step.Source.Shown
	default:
		input.File, input.Rows = step.Source.Shown, r.session.Table(step).Count()
	}
	return input
}

// inputName is the same for both steps of a pattern, which share one reader.
func inputName(step *plan.Step) string {
	return strings.TrimSuffix(step.Name, " with "+source.FileColumn)
}
