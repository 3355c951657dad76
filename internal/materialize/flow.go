package materialize

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/plan"
	"penstock/internal/source"
	"penstock/internal/sqlast"
	"penstock/internal/sqltext"
)

// kind is what becomes of a step's rows.
type kind int

const (
	// fixed rows stay as they are.
	fixed kind = iota
	// growing rows gain those that the step gives for its new input alone.
	growing
	// folding rows are the groups of growing ones, and follow from running totals.
	folding
	// derived rows follow from folding and fixed ones, which are few enough to go over again.
	derived
	// broken rows must be computed from all of the input.
	broken
)

type fate struct {
	kind
	// why is set if it is broken. Idle are sources that would mend that by counting as growing.
	why  string
	idle []*source.Source
}

// flow follows one way in which the sources may change through the steps.
type flow struct {
	*Job
	ctx     context.Context
	sources map[*source.Source]fate
	fates   map[*plan.Step]fate
	failure error

	fewNewRows bool
}

// follow works out each step's fate. A union grows only if all its branches do, so it may add sources that grow by no rows.
func (j *Job) follow(ctx context.Context, sources map[*source.Source]fate) (*flow, error) {
	f := &flow{Job: j, ctx: ctx, sources: maps.Clone(sources)}
	for more := true; more && f.failure == nil; {
		f.fates, more = map[*plan.Step]fate{}, false
		for _, idle := range f.of(j.output).idle {
			if f.sources[idle].kind == fixed {
				f.sources[idle], more = fate{kind: growing}, true
			}
		}
	}
	return f, f.failure
}

func (f *flow) of(step *plan.Step) fate {
	if step.Source != nil {
		return f.sources[step.Source]
	}
	if _, known := f.fates[step]; !known {
		f.fates[step] = f.decide(step)
	}
	return f.fates[step]
}

func brokenBy(step *plan.Step, reason string) fate {
	return fate{kind: broken, why: fmt.Sprintf("%s cannot be updated from new rows alone: %s", step.Name, reason)}
}

func (f *flow) decide(step *plan.Step) fate {
	var grown []string
	below := false
	for _, input := range step.Inputs {
		switch above := f.of(input); above.kind {
		case broken:
			return above
		case growing:
			grown = append(grown, tableName(input))
		case folding, derived:
			below = true
		case fixed:
		}
	}
	switch {
	case step.Volatile && (len(grown) > 0 || !below):
		return brokenBy(step, "it is volatile")
	case len(grown) == 0 && below:
		return fate{kind: derived}
	case len(grown) == 0:
		return fate{}
	case below:
		return brokenBy(step, "it reads both the rows and an aggregate of them")
	case step.Making != nil && step.Making.Surveys:
		return brokenBy(step, "its columns depend on the rows")
	}
	return f.grow(step, grown)
}

// grow decides for a step that reads growing rows.
func (f *flow) grow(step *plan.Step, grown []string) fate {
	query := f.parse(step)
	if query == nil {
		return brokenBy(step, "its SQL cannot be followed")
	}
	growth, outcome := query.Growth(grown), growing
	if query.Groups() {
		growth, outcome = query.GrowthOfGroups(grown), folding
	}
	switch {
	case !growth.Grows:
		failed := brokenBy(step, cmp.Or(growth.Breaks, "it does not read them row by row"))
		for _, input := range step.Inputs {
			if first := above(input)[0]; slices.Contains(growth.Idle, tableName(input)) && first.Source != nil {
				failed.idle = append(failed.idle, first.Source)
			}
		}
		return failed
	case outcome == growing && step.Pinned():
		return brokenBy(step, "its rows depend on the order of its input")
	case outcome == folding:
		if _, err := f.split(f.ctx, step, query); err != nil {
			reason, ok := errors.AsType[sqlast.Unsplittable](err)
			if !ok {
				f.failure = err
			}
			return brokenBy(step, string(reason))
		}
	}
	return fate{kind: outcome}
}

// tableName is what SQL calls the step, as the parser gives it but in lower case.
func tableName(step *plan.Step) string { return strings.ToLower(sqltext.Code(step.Table)[0].Name()) }

// parse is nil for a step that does not bind, which the run reports.
func (f *flow) parse(step *plan.Step) *sqlast.Query {
	sound, err := f.session.Bind(f.ctx, step)
	var query *sqlast.Query
	if sound {
		query, err = sqlast.Parse(f.ctx, f.session.Engine(), step.SQL)
	}
	if err != nil && diag.In(err) == nil {
		f.failure = err
	}
	return query
}
