package plan

import (
	"slices"

	"penstock/internal/source"
)

// Needs lists the steps that must succeed before this one can.
func (s *Step) Needs() []*Step {
	var needs []*Step
	if s.Gate != nil {
		needs = append(needs, s.Gate)
	}
	needs = slices.Concat(needs, s.Inputs, s.After)
	for _, check := range s.Checks {
		needs = append(needs, check.Query.Inputs...)
	}
	return slices.DeleteFunc(needs, func(other *Step) bool { return other == s })
}

// Binds lists the steps that must be bound before this one can be.
func (s *Step) Binds() []*Step {
	binds := slices.Clone(s.Inputs)
	if s.Making != nil {
		for _, port := range s.Making.Sees {
			binds = append(binds, s.Making.Tables[port].Step)
		}
	}
	if s.Owner != nil {
		binds = append(binds, s.Owner)
	}
	return binds
}

// Closure lists the goals and all that they need, each after what it needs.
func Closure(goals ...*Step) []*Step {
	var ordered []*Step
	seen := map[*Step]bool{}
	var visit func(*Step)
	visit = func(step *Step) {
		if seen[step] {
			return
		}
		seen[step] = true
		for _, need := range step.Needs() {
			visit(need)
		}
		ordered = append(ordered, step)
	}
	for _, goal := range goals {
		visit(goal)
	}
	return ordered
}

// Sources lists the files and the tables that the plan reads.
func (p *Plan) Sources() (sources []*source.Source) {
	for _, step := range p.Steps {
		if step.Source != nil {
			sources = append(sources, step.Source)
		}
	}
	return sources
}
