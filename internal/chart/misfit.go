package chart

import "penstock/internal/diag"

// Misfit is the error for a chart that is wrong, or that does not suit rows which are themselves in order.
type Misfit struct{ *diag.Diagnostic }

func (m *Misfit) Unwrap() error { return m.Diagnostic }
