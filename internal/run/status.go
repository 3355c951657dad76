package run

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"penstock/internal/compute"
	"penstock/internal/materialize"
	"penstock/internal/plan"
	"penstock/internal/store"
)

// Status says whether a node is up to date. It is worked out when asked for, and never stored.
type Status struct {
	Name string `json:"name"`
	// Status is "valid" or "stale".
	Status string `json:"status"`
	Rows   *int64 `json:"rows"`
	Cause  string `json:"cause,omitempty"`
	// CausedBy names the node above, if the cause lies there.
	CausedBy string `json:"caused_by,omitempty"`
	// Failed means that the node, or a test of it, failed on these very inputs.
	Failed bool `json:"failed,omitempty"`
	// Last is the key of its last good result, which is its present one if it is valid. Before is that of the one before.
	Last, Before string `json:"-"`
}

// Unrun reports whether the node is stale only because no run has computed it yet.
func (s Status) Unrun() bool { return s.Cause == neverRun }

// Valid reports whether a run has computed and tested the node as it is now.
func (s Status) Valid() bool { return s.Status == "valid" }

func failureKey(session *compute.Session, step *plan.Step) string {
	return "failure:" + session.Fingerprint(step)
}

func lastFailure(session *compute.Session, cache *store.Store, step *plan.Step) (message string) {
	cache.Facts.Get(failureKey(session, step), &message)
	return message
}

// Statuses lists the status of each node of the plan, and of each invalid definition.
func Statuses(ctx context.Context, session *compute.Session, cache *store.Store, p *plan.Plan, environment string) ([]Status, error) {
	lastGood, err := cache.History.LastGood(ctx, environment)
	if err != nil {
		return nil, err
	}
	all := tasks{}
	if err := all.assess(ctx, session, cache, p.Steps, materialize.Options{}); err != nil {
		return nil, err
	}
	statuses, byStep := []Status{}, map[*plan.Step]Status{}
	for _, step := range p.Steps {
		if step.Source != nil {
			cause, causedBy := inheritedCause(step.Needs(), byStep) // a table is as stale as its writers
			byStep[step] = Status{Cause: cause, CausedBy: causedBy}
			continue
		}
		status, last := Status{Name: step.Name, Status: "stale"}, goodStates(lastGood).of(step)
		if last != nil {
			status.Last, status.Before = last.Key, last.Before
		}
		failure := failureCause(session, cache, all[step])
		all[step].known = all[step].known && all[step].credited
		status.Failed = failure != ""
		if status.Cause = ownCause(session, all[step], last, failure); status.Cause == "" {
			status.Cause, status.CausedBy = inheritedCause(all[step].dependsOn(byStep), byStep)
		}
		if status.Cause == "" {
			status.Cause = otherCause(session, all[step], last)
		}
		if param := p.CheckOnly[step]; param != "" && len(step.Problems) == 0 && step.Gate == nil {
			status.Cause, status.CausedBy = fmt.Sprintf("it needs --param %s=VALUE", param), ""
		}
		if status.Cause == "" {
			status.Status, status.Rows = "valid", all[step].result.Rows
			status.Last, status.Before = session.Key(step), last.followedBy(session.Key(step))
		}
		statuses, byStep[step] = append(statuses, status), status
	}
	return statuses, nil
}

func failureCause(session *compute.Session, cache *store.Store, t *task) string {
	for _, check := range t.Checks {
		if verdict := t.verdicts[check]; verdict.Fails(check) {
			return describeFailure(check, verdict)
		}
	}
	// A node that was only ever fused may yet fail when it is computed in full.
	if failure := lastFailure(session, cache, t.Step); failure != "" && (!t.known || (!t.result.Whole && t.Export == nil)) {
		return "its last run failed: " + failure
	}
	return ""
}

// ownCause finds a cause in the node itself, or in a file that it reads.
func ownCause(session *compute.Session, t *task, last *goodState, failure string) string {
	switch {
	case len(t.Problems) > 0:
		return "it is invalid: " + summarise(t.Problems)
	case t.job != nil && !t.known:
		return "table " + t.To.Name + " is out of date, since " + t.job.Cause
	case failure != "" || t.known || last == nil:
		return failure
	}
	now := stateOf(session, t.Step)
	for _, label := range slices.Sorted(maps.Keys(now.Values)) {
		switch before, ok := last.Values[label]; {
		case !ok || before == now.Values[label] || before == sealed(now.Values[label]):
		case strings.HasPrefix(before, sealedPrefix):
			return label + " changed"
		default:
			return fmt.Sprintf("%s changed from %s to %s", label, before, now.Values[label])
		}
	}
	if now.Code != last.Code {
		return "its definition changed"
	}
	for _, input := range t.Inputs {
		if input.Source != nil && input.Source.Kept != nil && now.Inputs[input.Name] != last.Inputs[input.Name] {
			return "table " + input.Name + " changed"
		} else if input.Source != nil && now.Inputs[input.Name] != last.Inputs[input.Name] {
			return input.Source.Shown + " changed, or the way it is read"
		}
	}
	return ""
}

const neverRun = "it has never run"

// dependsOn lists the steps whose staleness is the task's too. A table that is up to date needs nothing of the cache.
func (t *task) dependsOn(statuses map[*plan.Step]Status) []*plan.Step {
	if t.job == nil || !t.known {
		return t.Needs()
	}
	return slices.DeleteFunc(slices.Clone(t.job.Steps()), func(step *plan.Step) bool {
		return step.Source == nil && !statuses[step].Failed && len(step.Problems) == 0
	})
}

func inheritedCause(needs []*plan.Step, above map[*plan.Step]Status) (cause, causedBy string) {
	for _, need := range needs {
		switch status := above[need]; {
		case status.CausedBy != "":
			return status.Cause, status.CausedBy
		case status.Cause != "" && status.Cause != neverRun:
			return need.Name + " is stale: " + status.Cause, need.Name
		}
	}
	return "", ""
}

func otherCause(session *compute.Session, t *task, last *goodState) string {
	switch {
	case t.known && len(t.pending) > 0:
		return "test " + t.pending[0].Name + " has not run on these rows"
	case t.known:
		return ""
	case last == nil:
		return neverRun
	}
	for _, input := range t.Inputs {
		if session.Key(input) != last.Inputs[input.Name] {
			return "its input " + input.Name + " has changed"
		}
	}
	if t.Export == nil {
		return "its result is no longer in the cache"
	}
	if _, err := os.Stat(t.Export.Path); err != nil {
		return t.Export.Shown + " is missing"
	}
	return t.Export.Shown + " is not the file that was written"
}
