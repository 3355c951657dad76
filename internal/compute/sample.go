package compute

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/node"
	"penstock/internal/plan"
	"penstock/internal/project"
)

// settleSample drops a sample that would hold the whole source. Its readers then share their results
// with full runs, and a small table of codes does not count as sampled.
func (s *Session) settleSample(ctx context.Context, step *plan.Step) {
	table, err := s.open(ctx, step)
	switch {
	case err != nil: // binding reports it
	case table.Rows <= step.Sample.First:
		step.Sample = project.Sample{}
	default:
		s.sampled = true
		s.noteOnce(step, false, fmt.Sprintf("%s is sampled: %s; it has %s", step.Name, step.Sample, diag.Count(table.Rows, "row")))
	}
}

// sampled narrows a source's SELECT. A file's rows always come in the same order, so a row's number
// picks the same ones each time.
func sampled(rows string, sample project.Sample) string {
	switch {
	case !sample.Partial():
		return rows
	case sample.First > 0:
		return fmt.Sprintf("SELECT * FROM (%s) LIMIT %d", rows, sample.First)
	}
	return fmt.Sprintf("SELECT * FROM (%s) QUALIFY %s", rows, node.Share("hash(row_number() OVER ())", sample.Percent))
}

// warnOfSamples tells where samples mislead: two of them have few keys in common.
func (s *Session) warnOfSamples(step *plan.Step) {
	for i, left := range step.Inputs {
		for _, right := range step.Inputs[i+1:] {
			if one, other := onlyIn(left, right), onlyIn(right, left); step.Joins && one != nil && other != nil {
				s.noteOnce(step, true, fmt.Sprintf("%s joins samples of %s and %s, so most matches are lost; set `sample: false` on the smaller one", step.Name, one.Name, other.Name))
			}
		}
	}
	if step.Making != nil && step.Making.Surveys && len(step.Samples) > 0 {
		s.noteOnce(step, false, "its columns are only the values in the sample; `values` would fix them")
	}
	for _, check := range step.Checks {
		// A kind's own check reads the node's input first.
		other := func(input *plan.Step) bool {
			own := input == step.Rows() || strings.HasPrefix(input.Name, step.Name+".") || (check.Query.Owner != nil && input == check.Query.Inputs[0])
			return !own && len(input.Samples) > 0
		}
		if !check.Warning && !check.Message && slices.ContainsFunc(check.Query.Inputs, other) {
			check.Warning = true
			s.noteOnce(step, false, fmt.Sprintf("test %s reads another table's sample, so here it only warns", check.Name))
		}
	}
}

// onlyIn finds a sampled source above one step that is not above the other.
func onlyIn(step, other *plan.Step) *plan.Step {
	for _, source := range step.Samples {
		if !slices.ContainsFunc(other.Samples, func(theirs *plan.Step) bool { return theirs.Source == source.Source }) {
			return source
		}
	}
	return nil
}
