package detach

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/plan"
	"penstock/internal/tabular"
)

// view names the steps of the old or the new pipe as they are called after detaching.
type view struct {
	*Checked
	rename func(string) string
	relays []relay
}

func (d *draft) views(checked *Checked) (before, after view) {
	prefix := d.pipe.Name + "."
	before = view{Checked: d.pipe, rename: func(name string) string {
		path, own := strings.CutPrefix(name, prefix)
		switch {
		case !own:
			return name
		case path == d.name.Value: // a template's only node has no name of its own
			return prefix + d.names[0]
		}
		return prefix + d.address(path, true)
	}}
	return before, view{checked, func(name string) string { return name }, slices.Concat(d.ofHidden, d.ofInputs, []relay{d.closing})}
}

// name looks through the steps that only hand rows on.
func (v view) name(step *plan.Step) string {
	for step.PassesOn() || (len(step.Inputs) == 1 && slices.ContainsFunc(v.relays, func(r relay) bool { return step.Name == v.Name+"."+r.name })) {
		step = step.Inputs[0]
	}
	return strings.ToLower(v.rename(strings.TrimSuffix(step.Name, " for its tests")))
}

func (v view) names(steps []*plan.Step) string {
	names := make([]string, len(steps))
	for i, step := range steps {
		names[i] = v.name(step)
	}
	return strings.Join(names, ", ")
}

// facts is what detaching must not change about some rows.
type facts struct {
	inputs, tests []string
	columns       []tabular.Column
}

func (v view) facts() map[string]*facts {
	all := map[string]*facts{}
	for _, step := range v.Steps {
		if step.Pipe != v.Name {
			continue
		}
		name := v.name(step)
		if all[name] == nil { // what hands its rows on comes later
			all[name] = &facts{columns: v.Columns[step]}
			if strings.HasPrefix(name, strings.ToLower(v.Name)+".") {
				all[name].inputs = []string{v.names(step.Inputs)}
			}
		}
		for _, check := range step.Checks {
			all[name].tests = append(all[name].tests, fmt.Sprint(check.Warning, check.Message, v.names(check.Query.Inputs)))
		}
		slices.Sort(all[name].tests)
	}
	return all
}

func (d *draft) losesOutput(checked *Checked) bool {
	before, after := d.views(checked)
	return after.OutputStep == nil || before.name(before.OutputStep) != after.name(after.OutputStep)
}

// compare explains how the new pipe differs from the old, if it does.
func (d *draft) compare(checked *Checked) diag.List {
	refuse := func(format string, args ...any) diag.List {
		return diag.List{d.name.Errorf(diag.Usage, "cannot detach %q, since %s", d.name.Value, fmt.Sprintf(format, args...))}
	}
	if problem := newProblem(d.pipe, checked); problem != nil {
		problem.File, problem.Within = problem.File+" (as it would be)", ""
		refusal := refuse("the pipe would have a new problem")
		refusal[0].Hintf("%s", problem.Render())
		return refusal
	}
	before, after := d.views(checked)
	old, current := before.facts(), after.facts()
	for _, name := range slices.Sorted(maps.Keys(old)) {
		switch was, is := old[name], current[name]; {
		case is == nil && len(was.tests) == 0 && was.inputs == nil: // a source, which the use only handed on
		case is == nil || !slices.Equal(was.inputs, is.inputs):
			return refuse("%s would read other tables", name)
		case !slices.Equal(was.columns, is.columns):
			return refuse("the columns of %s would change: %s", name, difference(was.columns, is.columns))
		case !slices.Equal(was.tests, is.tests):
			return refuse("%s would have other tests", name)
		}
	}
	if d.losesOutput(checked) {
		return refuse("the pipe's output would change")
	}
	return nil
}

// newProblem passes over the nodes and unit tests that were broken before.
func newProblem(before, after *Checked) *diag.Diagnostic {
	for _, problem := range after.Problems {
		if !slices.ContainsFunc(before.Problems, func(old *diag.Diagnostic) bool { return old.Node == problem.Node }) {
			return problem
		}
	}
	for _, test := range after.UnitTests {
		broken := func(old *plan.UnitTest) bool { return old.Name == test.Name && len(old.Problems) > 0 }
		if len(test.Problems) > 0 && !slices.ContainsFunc(before.UnitTests, broken) {
			return test.Problems[0]
		}
	}
	return nil
}

func difference(was, is []tabular.Column) string {
	for i := range min(len(was), len(is)) {
		if was[i] != is[i] {
			return fmt.Sprintf("%q %s would be %q %s", was[i].Name, was[i].Type, is[i].Name, is[i].Type)
		}
	}
	return fmt.Sprintf("%d would be %d", len(was), len(is))
}

// lostGates tells of the tests that held back an export or the output only because they were in the template.
func (d *draft) lostGates(checked *Checked) (warnings []string) {
	before, after := d.views(checked)
	freed := map[string][]string{}
	for i, step := range before.NodeSteps {
		if step.Export == nil && step != before.OutputStep {
			continue
		}
		still := after.gates(after.NodeSteps[after.Node(d.outer.names[i])])
		for _, gate := range before.gates(step) {
			if !slices.Contains(still, gate) {
				freed[gate] = append(freed[gate], step.Name)
			}
		}
	}
	for _, gate := range slices.Sorted(maps.Keys(freed)) {
		warnings = append(warnings, fmt.Sprintf("the tests of %s no longer hold back %s", gate, strings.Join(freed[gate], ", ")))
	}
	return warnings
}

// gates names the nodes whose tests can stop a step.
func (v view) gates(goal *plan.Step) (names []string) {
	for _, step := range plan.Closure(goal) {
		if slices.ContainsFunc(step.Checks, func(check *plan.Check) bool { return !check.Warning && !check.Message }) {
			names = append(names, v.name(step))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}
