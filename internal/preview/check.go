package preview

import (
	"context"
	"slices"

	"penstock/internal/compute"
	"penstock/internal/digest"
	"penstock/internal/explore"
	"penstock/internal/plan"
	"penstock/internal/run"
	"penstock/internal/secret"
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

// survey is a whole pipe, compiled and assessed.
type survey struct {
	compiler *plan.Compiler
	canvas   *plan.Canvas
	plan     *plan.Plan
	session  *compute.Session
	statuses map[string]run.Status
}

func (subject Subject) survey(ctx context.Context, w *workspace.Workspace, sampled bool) (v *survey, err error) {
	v = &survey{}
	if v.compiler, err = w.Compiler(subject.request(sampled)); err != nil {
		return v, err
	}
	if v.canvas, err = v.compiler.Canvas(ctx, subject.Pipe, subject.Within); err != nil {
		return v, err
	}
	if v.plan, err = v.compiler.Targets(ctx, []string{subject.Pipe}, true); err != nil {
		return v, err
	}
	v.canvas.Cover(v.plan)
	rebinding := workspace.Browsing()
	rebinding.Rebind = true
	if v.session, err = w.Session(ctx, v.plan, rebinding, &watcher{}); err != nil {
		return v, err
	}
	statuses, err := run.Statuses(ctx, v.session, w.Store, v.plan, v.compiler.Environment)
	v.statuses = byName(statuses)
	return v, err
}

// Check validates a draft as `penstock check` would if it were saved.
func (s *Service) Check(ctx context.Context, subject Subject) (Checked, error) {
	checked, placer := Checked{Boxes: map[string]Facts{}, Script: []Section{}, Variables: map[string]string{}}, placer{}
	err := s.limited(ctx, "the check", func(ctx context.Context) error {
		return s.checks.Use(ctx, subject.Drafts, func(w *workspace.Workspace) error {
			v, err := subject.survey(ctx, w, true)
			if v.canvas == nil {
				return err
			}
			secrets := secret.Among(w.Project, v.compiler.Variables())
			placer, checked.Variables = newPlacer(w, v.canvas), secrets.Variables(v.compiler.Variables())
			if err != nil {
				return err
			}
			problems, err := explore.Check(ctx, v.session, v.plan)
			if err != nil {
				return err
			}
			var full *survey
			if slices.ContainsFunc(v.plan.Steps, func(step *plan.Step) bool { return len(step.Samples) > 0 }) {
				if full, err = subject.survey(ctx, w, false); err != nil {
					return err
				}
			}
			checked.Boxes, checked.Script = describe(w, v, full, secrets), script(v.session, v.plan, v.canvas, w.Project.Zone.String(), secrets)
			subject.markEdited(ctx, w, v.canvas, checked.Boxes)
			return w.Hiding(v.compiler, append(problems, v.canvas.UnitTestProblems()...).Err())
		})
	})
	checked.Problems, err = placer.asProblems(err)
	return checked, err
}

// markEdited finds the boxes whose rows the drafts change. All are new if what is saved cannot be compiled.
func (subject Subject) markEdited(ctx context.Context, w *workspace.Workspace, drafted *plan.Canvas, boxes map[string]Facts) {
	if !subject.Drafts.Differ(w.Root) {
		return
	}
	saved, code := map[string]string{}, deepCode{}
	if compiler, err := w.SavedCompiler(subject.request(true)); err == nil {
		if canvas, _ := compiler.Canvas(ctx, subject.Pipe, subject.Within); canvas != nil {
			for _, box := range canvas.Boxes {
				saved[box.ID] = code.of(box.Step)
			}
		}
	}
	for _, box := range drafted.Boxes {
		facts := boxes[box.ID]
		switch before, known := saved[box.ID]; {
		case !known && box.Role != plan.SourceRole && box.Role != plan.PipeRole:
			facts.Draft = "new"
		case known && before != code.of(box.Step):
			facts.Draft = "edited"
		}
		boxes[box.ID] = facts
	}
}

// deepCode hashes what a step and all above it do.
type deepCode map[*plan.Step]string

func (d deepCode) of(step *plan.Step) string {
	if d[step] == "" {
		parts := []string{step.Code}
		for _, input := range step.Inputs {
			parts = append(parts, d.of(input))
		}
		d[step] = digest.Of(parts)
	}
	return d[step]
}
