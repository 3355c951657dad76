package plan

import (
	"context"
	"crypto/rand"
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

// unit holds the given rows of the unit test that is being compiled, by lower-case name. A node's
// name has its pipe's before it.
type unit struct {
	given map[string]*Step
	name  diag.Text
}

// instead is what the nodes below read in the place of a step: the step itself, unless it is given.
func (u *unit) instead(step *Step) *Step {
	if u == nil {
		return step
	}
	own := step.outputs
	if own == nil {
		own = func(name diag.Text, forItsTest bool) (*Step, *diag.Diagnostic) {
			return outputOf(&Step{Node: step.Node, Code: step.Code, Problems: step.Problems}, name, forItsTest)
		}
	}
	if given := u.given[strings.ToLower(step.Name)]; given != nil {
		given.inner, given.Sorted, step = step.inner, step.Sorted, given
	}
	key := strings.ToLower(step.Name)
	step.outputs = func(name diag.Text, forItsTest bool) (*Step, *diag.Diagnostic) {
		if given := u.given[key+"."+strings.ToLower(name.Value)]; given != nil {
			return given, nil
		}
		return own(name, forItsTest)
	}
	return step
}

func (u *unit) ofPipe(pipe *project.Pipe) *Step {
	for _, alias := range pipe.Aliases {
		if u != nil && u.given[strings.ToLower(alias.Value)] != nil {
			return u.given[strings.ToLower(alias.Value)]
		}
	}
	return nil
}

// givenFor stands in for a source or an input. Its problem counts only if the tested node reads it.
func (c *Compiler) givenFor(name string, place diag.Text) *Step {
	if given := c.unit.given[strings.ToLower(name)]; given != nil {
		return given
	}
	step := c.newStep(name, place)
	step.Problems = diag.List{c.unit.name.Errorf(diag.Name, "the unit test gives no rows for %q", name).
		Hintf("add it under `given`, or a node that comes after it; a unit test reads no source")}
	return step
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
		if len(t.Problems) == 0 && (!slices.Contains(above, given) || given == tested) {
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

// give makes the step for one table's given rows. A source's declared types hold for them too.
func (c *Compiler) give(ctx context.Context, setUp *Step, pipe *project.Pipe, table *spec.Value) {
	key := table.Key.Value
	var names, types []diag.Text
	for _, column := range table.Get("columns").Items {
		names, types = append(names, column.Key), append(types, column.Text)
	}
	_, isInput := pipe.Input(key)
	source := c.project.Source(key)
	switch first, _, _ := strings.Cut(key, "."); {
	case pipe.Node(first) >= 0 && source == nil:
		key = pipe.Name + "." + key
	case isInput, c.project.Readable(key) != nil, strings.ContainsAny(key, "./") && source == nil:
	case source != nil:
		for i, declared := range source.Types {
			names, types = append(names, table.Key.Becomes(source.Options.Types[i].Name)), append(types, declared)
		}
	default:
		c.fail(setUp, table.Key.Errorf(diag.Name, "no node, input, source or shared pipe is named %q", key).Suggest(key, slices.Concat(pipe.NodeNames(), c.project.Names())))
	}
	for i, declared := range types {
		types[i] = declared.Becomes(c.canonicalType(ctx, setUp, declared))
	}
	c.unit.given[strings.ToLower(key)] = c.writtenStep(key, table.Key, node.Given(table.Get("rows"), names, types), nil)
}

func (c *Compiler) writtenStep(name string, place diag.Text, s node.Select, about *Step) *Step {
	step := c.newStep(name, place)
	if step.Making = (&Making{Select: s, Place: place}); about != nil {
		step.Making.Tables = map[node.Port]Connected{node.Input: {about, about.Node}}
	}
	c.seal(step, rand.Text()) // nothing made from it is ever reused
	return step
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
