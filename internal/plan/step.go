// Package plan compiles a project into steps, and fuses steps into SQL. Checking, running, showing
// and printing SQL all start from the same steps.
package plan

import (
	"slices"

	"penstock/internal/diag"
	"penstock/internal/format/output"
	"penstock/internal/jinja"
	"penstock/internal/node"
	"penstock/internal/source"
	"penstock/internal/sqlast"
)

// costly is the input size, in bytes, above which work takes much longer than storing a small result.
const costly = 16 << 20

// Step is a source, a query or an export.
type Step struct {
	// Name is how users know it, such as "sales.paid".
	Name string
	// Pipe and Node are empty for a source.
	Pipe, Node string
	Place      diag.Text
	// Table is the quoted name under which other steps' SQL reads it. It is unique in the plan.
	Table string

	Source *source.Source
	// WithFile adds the column that tells which file of a pattern each row is from.
	WithFile bool
	Export   *Export
	SQL      diag.Text
	Values   jinja.Bindings
	sqlast.Traits

	// Inputs has an entry for each time that the SQL names a table.
	Inputs []*Step
	Checks []*Check
	// Gate stands for an invalid definition, which stops every node in it.
	Gate *Step
	// Code hashes all that decides its rows, other than its inputs.
	Code     string
	Problems diag.List

	// size guesses at the bytes of its output, and work at those of its inputs.
	size, work int64
	parsed     *parsed // nil unless ComputeEarly may apply
}

// Export is a file to write.
type Export struct {
	// Path is absolute, and Shown is relative to the project.
	Path, Shown string
	Format      output.Format
	// Sheets has a name for each input.
	Sheets []string
}

// Check is a test or a message of a node.
type Check struct {
	node.Test
	// Query selects what fails, or the messages.
	Query *Step
	// Scan is set if the test looks at one row at a time, and can share a scan with its like.
	Scan *Scan
}

// Scan is a row test: the rows of From that match Where fail.
type Scan struct {
	From  string
	Where diag.Text
}

// Compiled reports whether its own SQL or file is in order. Its tests may still have problems.
func (s *Step) Compiled() bool { return s.Code != "" }

// Rows is the step whose rows this one shows: itself, or an export's first input.
func (s *Step) Rows() *Step {
	if s.Export != nil && len(s.Inputs) > 0 {
		return s.Inputs[0]
	}
	return s
}

// Needs lists the steps that must succeed before this one can.
func (s *Step) Needs() []*Step {
	var needs []*Step
	if s.Gate != nil {
		needs = append(needs, s.Gate)
	}
	needs = append(needs, s.Inputs...)
	for _, check := range s.Checks {
		needs = append(needs, check.Query.Inputs...)
	}
	return slices.DeleteFunc(needs, func(other *Step) bool { return other == s })
}

// Pinned reports whether computing it twice could give two answers. Such a step is stored by its
// run, and everything after it is computed from that one answer.
func (s *Step) Pinned() bool { return s.Volatile || s.OrderDependent }

// Large reports whether its output is probably costly to write down.
func (s *Step) Large() bool { return s.size > costly }

// Checkpoint reports whether it turns much input into little output, which makes it worth storing.
func (s *Step) Checkpoint() bool { return s.Reduces && s.work > costly }

// Estimate guesses at the step's size from those of its inputs.
func (s *Step) Estimate() {
	if s.Source != nil {
		s.size = s.Source.Size()
		return
	}
	for _, input := range s.Inputs {
		s.work = min(s.work+input.size, 1<<50)
	}
	if !s.Reduces {
		s.size = s.work
	}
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
