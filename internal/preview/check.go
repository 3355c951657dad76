package preview

import (
	"context"
	"slices"

	"penstock/internal/compute"
	"penstock/internal/explore"
	"penstock/internal/plan"
	"penstock/internal/run"
	"penstock/internal/secret"
	"penstock/internal/tabular"
	"penstock/internal/workspace"
)

// Checked is all that is known of a draft without computing a node.
type Checked struct {
	Problems []Problem `json:"problems"`
	// Boxes is keyed by ID.
	Boxes     map[string]Facts  `json:"boxes"`
	Script    []Section         `json:"script"`
	Variables map[string]string `json:"variables"`
}

// Facts are those of one box.
type Facts struct {
	// Key changes when its rows may. It is empty while they cannot be computed.
	Key     string           `json:"key,omitempty"`
	Columns []tabular.Column `json:"columns,omitempty"`
	compute.Kept
	// BlockedBy is the box above whose fault stops this one.
	BlockedBy string `json:"blocked_by,omitempty"`
	// Sample describes the development samples that its rows come from.
	Sample []string `json:"sample,omitempty"`
	Tests  int      `json:"tests,omitempty"`
	// Step is its name in runs.
	Step string `json:"step"`
	// These four are as in `penstock status`.
	Valid    bool              `json:"valid,omitempty"`
	Cause    string            `json:"cause,omitempty"`
	CausedBy string            `json:"caused_by,omitempty"`
	Failed   bool              `json:"failed,omitempty"`
	Values   map[string]string `json:"values,omitempty"`
}

// Check validates a draft as `penstock check` would if it were saved.
func (s *Service) Check(ctx context.Context, subject Subject) (Checked, error) {
	checked, placer := Checked{Boxes: map[string]Facts{}, Script: []Section{}, Variables: map[string]string{}}, placer{}
	err := s.limited(ctx, "the check", func(ctx context.Context) error {
		return s.checks.Use(ctx, subject.Drafts, func(w *workspace.Workspace) error {
			compiler, canvas, err := subject.canvas(ctx, w)
			if err != nil {
				return err
			}
			secrets := secret.Among(w.Project, compiler.Variables())
			placer, checked.Variables = newPlacer(w, canvas), secrets.Variables(compiler.Variables())
			p, err := compiler.Targets(ctx, []string{subject.Pipe}, true)
			if err != nil {
				return err
			}
			canvas.Cover(p)
			rebinding := policy()
			rebinding.Rebind = true
			session, err := w.Session(ctx, p, rebinding, &watcher{})
			if err != nil {
				return err
			}
			problems, err := explore.Check(ctx, session, p)
			if err != nil {
				return err
			}
			statuses, err := run.Statuses(ctx, session, w.Store, p, compiler.Environment)
			if err != nil {
				return err
			}
			checked.Boxes, checked.Script = describe(session, canvas, statuses, secrets), script(session, p, canvas, w.Project.Zone.String(), secrets)
			return append(problems, canvas.UnitTestProblems()...).Err()
		})
	})
	checked.Problems, err = placer.asProblems(err)
	return checked, err
}

func describe(session *compute.Session, canvas *plan.Canvas, statuses []run.Status, secrets secret.Set) map[string]Facts {
	byName := map[string]run.Status{}
	for _, status := range statuses {
		byName[status.Name] = status
	}
	all := map[string]Facts{}
	for _, box := range canvas.Boxes {
		step, status := box.Step, byName[box.Step.Name]
		facts := Facts{Step: step.Name, Columns: session.Columns(step), Sample: samples(step), Tests: countTests(step),
			Valid: status.Valid(), Cause: secrets.Cause(status.Cause), CausedBy: status.CausedBy, Failed: status.Failed, Values: map[string]string{}}
		if rows := step.Rows(); facts.Columns != nil {
			facts.Key, facts.Kept = session.Lineage(rows), session.Kept(rows)
		}
		if step.Source != nil && facts.Columns != nil && !step.Sample.Partial() {
			facts.Rows = &session.Table(step).Rows
		}
		for _, binding := range secrets.Bindings(step.Values) {
			facts.Values[binding.Label] = binding.Value.String()
		}
		all[box.ID] = facts
	}
	for _, box := range canvas.Boxes {
		if facts := all[box.ID]; facts.Columns == nil {
			facts.BlockedBy = blocker(box, all)
			all[box.ID] = facts
		}
	}
	return all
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
