package plan

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/jinja"
	"penstock/internal/node"
	"penstock/internal/project"
	"penstock/internal/spec"
	"penstock/internal/value"
)

// UnitTest is a unit test, ready to be run. Both steps give text.
type UnitTest struct {
	// Owner is the pipe or the template that holds it.
	Owner, Name      string
	Place            diag.Text
	Expected, Actual *Step
	Ordered          bool
	// Problems keep it from running. It has no steps then.
	Problems diag.List
}

// UnitTests plans the unit tests of the named pipes and templates, or of all. A target may also
// name one test, as in sales.refunds.
func (c *Compiler) UnitTests(ctx context.Context, targets []string) (*Plan, []*UnitTest, error) {
	p, matched := &Plan{}, map[string]bool{}
	var tests []*UnitTest
	var known []string
	wanted := func(names ...string) bool {
		found := len(targets) == 0
		for _, target := range targets {
			if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, target) }) {
				found, matched[target] = true, true
			}
		}
		known = append(known, names[len(names)-1])
		return found
	}
	for _, pipe := range slices.Concat(c.project.Pipes, c.project.Templates) {
		written, problems := node.ReadUnitTests(pipe.UnitTests)
		problems = append(problems, pipe.Problems...)
		whole := wanted(pipe.Name)
		written = slices.DeleteFunc(written, func(test *spec.Value) bool { return !wanted(pipe.Name, pipe.Name+"."+test.Get("name").Text.Value) })
		if len(problems) > 0 && (whole || len(written) > 0) {
			tests = append(tests, &UnitTest{Owner: pipe.Name, Problems: problems})
			continue
		}
		for _, test := range written {
			compiled := c.forUnitTest().compileUnitTest(ctx, pipe, test)
			if tests = append(tests, compiled); len(compiled.Problems) == 0 {
				p.Goals = append(p.Goals, compiled.Actual, compiled.Expected)
			}
		}
	}
	for _, target := range targets {
		if !matched[target] {
			return nil, nil, diag.Usagef("no pipe, template or unit test is named %q", target).Suggest(target, known)
		}
	}
	p.Steps = Closure(p.Goals...)
	return p, tests, ctx.Err()
}

// forUnitTest shares only the table names, so that the steps of all tests fit in one plan.
func (c *Compiler) forUnitTest() *Compiler {
	own := *c
	own.unit, own.fixed, own.instances, own.params = &unit{given: map[string]*Step{}}, maps.Clone(c.fixed), map[string]*instance{}, nil
	return &own
}

func (c *Compiler) compileUnitTest(ctx context.Context, pipe *project.Pipe, test *spec.Value) *UnitTest {
	c.unit.name = test.Get("name").Text
	t := &UnitTest{Owner: pipe.Name, Name: c.unit.name.Value, Place: c.unit.name, Ordered: test.On("ordered")}
	setUp := &Step{} // only gathers problems
	in := &instance{pipe: pipe, name: pipe.Name, home: pipe.Name, inputs: map[string]Connected{}}
	c.fixValues(setUp, test)
	c.passParams(setUp, in, test.Get("params").Items, jinja.Scope{Fixed: c.fixed}, t.Place)
	for _, table := range test.Get("given").Items {
		c.give(ctx, setUp, pipe, table)
	}
	if t.Problems = setUp.Problems; len(t.Problems) > 0 {
		return t
	}
	tested, problem := c.tested(ctx, in, test.Get("node").Text)
	if problem != nil {
		t.Problems = diag.List{problem}
		return t
	}
	above := Closure(tested)
	t.Problems = (&Plan{Steps: above}).Problems()
	for _, given := range c.unit.given {
		if given == tested {
			t.Problems = diag.List{given.Place.Errorf(diag.Name, "these are the very rows under test").Hintf("give rows to what comes before them")}
		} else if len(t.Problems) == 0 && !slices.Contains(above, given) {
			t.Problems = diag.List{given.Place.Errorf(diag.Name, "these rows are never read by the node under test, %q", tested.Node)}
		}
	}
	if c.failure != nil {
		t.Problems = append(t.Problems, t.Place.Errorf(diag.Compute, "%v", c.failure))
	}
	expected, actual := node.Compared(test.Get("expect"))
	t.Expected, t.Actual = c.writtenStep("expected", test.Get("expect").Key, expected, tested), c.writtenStep("actual", test.Get("expect").Key, actual, tested)
	t.Actual.Inputs, t.Expected.Owner = []*Step{tested}, t.Actual
	return t
}

func (c *Compiler) fixValues(setUp *Step, test *spec.Value) {
	set := func(key string, declared project.Declaration, written *spec.Value) {
		v, problem := c.written(declared, written.Written, jinja.Scope{})
		if c.fixed[key] = v; problem != nil {
			c.fail(setUp, problem)
		}
	}
	if date := test.Get("date"); date.Given {
		set("run.date", project.Declaration{Name: date.Key, Spec: value.Spec{Type: value.Date}}, date)
	}
	for _, given := range test.Get("variables").Items {
		if variable, ok := project.Find(c.project.Variables, given.Key.Value); ok {
			set("var."+variable.Name.Value, variable, given)
		} else {
			c.fail(setUp, given.Key.Errorf(diag.Name, "no variable is named %q", given.Key.Value).Suggest(given.Key.Value, project.Names(c.project.Variables)))
		}
	}
}

// tested compiles the pipe or the template on the given rows, and finds the step under test.
func (c *Compiler) tested(ctx context.Context, in *instance, path diag.Text) (*Step, *diag.Diagnostic) {
	if in.pipe.Template {
		for _, input := range in.pipe.Inputs {
			in.inputs[input.Value] = Connected{c.givenFor(input.Value, input), input.Value}
		}
		in.output = c.newStep(in.pipe.Name, in.pipe.Nodes[0].Name)
		in.output.Node = in.pipe.Name
		if c.expand(ctx, in.output, in); len(in.steps) == 0 {
			in.steps = []*Step{in.output}
		}
	} else {
		c.compilePipe(ctx, in)
	}
	if first, _, _ := strings.Cut(path.Value, "."); path.Value == "" || in.gate != nil {
		return in.output, nil
	} else if in.pipe.Template && in.pipe.Node(first) < 0 {
		return outputOf(in.output, path, false)
	}
	step, err := in.address(path.Value)
	if problem, ok := errors.AsType[*diag.Diagnostic](err); ok {
		problem.Span = path.Span()
		return nil, problem
	}
	return step.Rows(), nil
}
