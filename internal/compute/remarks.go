package compute

import (
	"context"

	"penstock/internal/plan"
)

// remark is a note that binding a step gave.
type remark struct {
	Warning bool   `json:"warning,omitempty"`
	Message string `json:"message"`
}

// remark also records the note, since a step at or above a stored one is not bound again.
func (s *Session) remark(step *plan.Step, warning bool, message string) {
	st := s.states[step]
	st.remarks = append(st.remarks, remark{warning, message})
	s.store.Facts.Put("remarks:"+st.lineage, st.remarks)
	s.noteOnce(step, warning, message)
}

// Recall gives the notes of the goal and the steps above it that a stored result kept from being bound.
func (s *Session) Recall(ctx context.Context, goal *plan.Step) error {
	whole := plan.Fuse(func(*plan.Step) string { return "" })
	whole.Read(goal)
	for _, step := range whole.Steps {
		if step.Source != nil {
			if _, err := s.Bind(ctx, step); err != nil {
				return err
			}
		}
		var remarks []remark
		if step.Making != nil && step.SQL.Value == "" && s.store.Facts.Get("remarks:"+s.Lineage(step), &remarks) {
			for _, r := range remarks {
				s.noteOnce(step, r.Warning, r.Message)
			}
		}
	}
	return nil
}
