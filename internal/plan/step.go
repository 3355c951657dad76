// Package plan compiles a project into steps, and fuses steps into SQL. Checking, running, showing
// and printing SQL all start from the same steps.
package plan

import (
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/format/output"
	"penstock/internal/jinja"
	"penstock/internal/project"
	"penstock/internal/source"
	"penstock/internal/sqlast"
)

// costly is the input size, in bytes, above which work takes much longer than storing a small result.
const costly = 16 << 20

// Step is a source, a query, an export or the writing of a table.
type Step struct {
	// Name is how users know it, such as "sales.paid".
	Name string
	// Pipe and Node are empty for a source.
	Pipe, Node string
	Place      diag.Text
	// Address is where its views and descriptions are kept. All uses of a template share those of its nodes.
	Address string
	// Within tells which use of a template the step is part of, if any.
	Within string
	// Arguments are the params that its pipe's reader passed, as NAME=VALUE.
	Arguments []string
	// Table is the quoted name under which other steps' SQL reads it. It is unique in the plan.
	Table string

	Source *source.Source
	// WithFile adds the column that tells which file of a pattern each row is from.
	WithFile bool
	// Parsed means that a text source is read from its stored copy.
	Parsed bool
	// Sample is the part of a source that is read, and Samples are the partial sources above a step.
	Sample  project.Sample
	Samples []*Step
	Export  *Export
	To      *Destination
	// SQL is empty until the step is bound, if Making is set.
	SQL    diag.Text
	Making *Making
	// Shortcut, if set, gives the same rows as SQL without reading the inputs.
	Shortcut string
	Values   jinja.Bindings
	sqlast.Traits

	// Inputs has an entry for each time that the SQL names a table.
	Inputs []*Step
	Checks []*Check
	// Gate stands for an invalid definition, which stops every node in it.
	Gate *Step
	// After lists nodes whose tests it waits for, though it does not read their rows.
	After []*Step
	// Owner is the node whose settings it shares. A fault in those is reported there alone.
	Owner *Step
	// Wave counts the pivots above it whose columns depend on the data. A wave can be bound only when
	// the one before has been computed.
	Wave int
	// Code hashes all that decides its rows, other than its inputs.
	Code     string
	Problems diag.List

	// size guesses at the bytes of its output, and work at those of its inputs.
	size, work int64
	parsed     *parsed // nil unless ComputeEarly may apply
	outputs    outputs
	// shuffledBy is the node after which the rows have no fixed order, if there is one.
	shuffledBy *Step
	// inner are the steps that a target may name below this one.
	inner []*Step
	// used is the template behind a use.
	used *instance
	// exposes means that it is one of a component's other outputs.
	exposes bool
}

// Export is a file to write.
type Export struct {
	// Path is absolute, and Shown is relative to the project.
	Path, Shown string
	Format      output.Format
	// Sheets has a name for each input.
	Sheets []string
}

// outputs finds one of a node's other outputs by name.
type outputs func(name diag.Text, forItsTest bool) (*Step, *diag.Diagnostic)

// Claim marks a problem as this step's.
func (s *Step) Claim(problem *diag.Diagnostic) { problem.Node, problem.Within = s.Name, s.Within }

// Compiled reports whether its own SQL or file is in order. Its tests may still have problems.
func (s *Step) Compiled() bool { return s.Code != "" }

// Writes reports whether it puts its inputs' rows in a file or a table, and has none of its own.
func (s *Step) Writes() bool { return s.Export != nil || s.To != nil }

// Rows is the step whose rows this one shows: itself, or the first input that it writes.
func (s *Step) Rows() *Step {
	if s.Writes() && len(s.Inputs) > 0 {
		return s.Inputs[0]
	}
	return s
}

// Maker is the node that computes the rows of another output: the owner of rejects, or the inner node that a component exposes.
func (s *Step) Maker() *Step {
	switch {
	case s.Owner != nil:
		return s.Owner
	case s.exposes:
		return s.Inputs[0].Maker()
	}
	return s
}

// Alias is what a condition on its rows may call them.
func (s *Step) Alias() string {
	if s.Node == "" {
		return s.Name
	}
	return s.Node[strings.LastIndex(s.Node, ".")+1:]
}

// Pinned reports whether computing it twice could give two answers. Such a step is stored by its
// run, and everything after it is computed from that one answer.
func (s *Step) Pinned() bool { return s.Volatile || s.OrderDependent }

func (s *Step) orderFrom(input *Step, sorted, shuffles bool) {
	switch {
	case sorted:
	case shuffles:
		s.shuffledBy = s
	case input != nil:
		s.shuffledBy = input.shuffledBy
	}
}

// Large reports whether its output is probably costly to write down.
func (s *Step) Large() bool { return s.size > costly }

// Checkpoint reports whether it turns much input into little output, which makes it worth storing.
func (s *Step) Checkpoint() bool { return s.Reduces && s.work > costly }

// Estimate works out what follows from the steps above: its wave, its samples and a guess at its size.
func (s *Step) Estimate() {
	if s.Source != nil {
		if s.size = s.Source.Size(); s.Sample.Partial() {
			s.Samples, s.size = []*Step{s}, int64(float64(s.size)*s.Sample.Percent/100)
		}
		return
	}
	for _, need := range s.Needs() {
		s.Wave = max(s.Wave, need.Wave)
		for _, sampled := range need.Samples {
			if !slices.Contains(s.Samples, sampled) {
				s.Samples = append(s.Samples, sampled)
			}
		}
	}
	if s.Making != nil && s.Making.Surveys {
		s.Wave++
	}
	for _, input := range s.Inputs {
		s.work = min(s.work+input.size, 1<<50)
	}
	if !s.Reduces {
		s.size = s.work
	}
}
