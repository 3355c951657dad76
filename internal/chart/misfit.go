package chart

import "penstock/internal/diag"

// Misfit is the error for a chart that is wrong, or that does not suit rows which are themselves in order.
type Misfit struct{ *diag.Diagnostic }

func (m *Misfit) Unwrap() error { return m.Diagnostic }

// misfit marks a problem, if there is one, as the chart's.
func misfit(problem *diag.Diagnostic) error {
	if problem == nil {
		return nil
	}
	return &Misfit{problem}
}
