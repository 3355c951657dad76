package value

// Origin follows a caller's param through a compilation. It is part of a value's hash, so a param is
// never mistaken for a constant that happens to equal it.
type Origin struct {
	Param string
	Spec
	// Shapes is set once the value has had a say in the plan itself, other than by being bound.
	Shapes bool `json:"-"`
}

// Consult records that something was decided by the value.
func (v Value) Consult() {
	if v.Origin != nil {
		v.Origin.Shapes = true
	}
}

// From marks a value that was read from the text of a caller's param, if there is one. Read as
// another type, it is a constant that follows from that param.
func (v Value) From(origin *Origin) Value {
	if origin != nil && origin.Spec == v.Spec {
		v.Origin = origin
	} else if origin != nil {
		origin.Shapes = true
	}
	return v
}
