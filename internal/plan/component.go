package plan

import (
	"context"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/project"
)

// expand compiles a template's nodes for one use. A lone node becomes the use's own step. Several
// are a component, whose step passes on the rows of one of them once the tests of all have passed.
func (c *Compiler) expand(ctx context.Context, step *Step, inner *instance) {
	c.compiling = append(c.compiling, inner)
	defer func() { c.compiling = c.compiling[:len(c.compiling)-1] }()
	template := inner.pipe
	step.used = inner
	if len(template.Nodes) == 1 && len(template.Outputs) == 0 {
		step.Within = inner.within(step.Name)
		_ = c.compileNode(ctx, inner, step, template.Nodes[0]) // a template's mistake stops only its uses
		return
	}
	_ = c.compileNodes(ctx, inner)
	step.inner = inner.steps
	main := inner.steps[len(inner.steps)-1]
	exposed := make([]*Step, len(template.Outputs))
	for i, output := range template.Outputs {
		var problem *diag.Diagnostic
		if exposed[i], problem = inner.node(output.From); problem != nil {
			c.fail(step, problem)
			return
		}
		main = exposed[0]
	}
	for _, other := range inner.steps {
		if c.unit == nil && (len(other.Checks) > 0 || len(other.After) > 0 || !other.Compiled()) {
			step.After = append(step.After, other)
		}
	}
	c.passOn(step, main)
	step.outputs = c.exposedOutputs(step, template, main, exposed)
}

// passOn gives a step the rows of another.
func (c *Compiler) passOn(step, rows *Step) {
	step.Inputs, step.SQL, step.Sorted = []*Step{rows}, step.Place.Becomes("SELECT * FROM "+rows.Table), rows.Sorted
	step.shuffledBy = rows.shuffledBy
	c.seal(step, "passed on")
}

func (c *Compiler) exposedOutputs(owner *Step, template *project.Pipe, main *Step, exposed []*Step) outputs {
	made := map[string]*Step{}
	return func(name diag.Text, forItsTest bool) (rows *Step, problem *diag.Diagnostic) {
		lower := strings.ToLower(name.Value)
		switch i := slices.IndexFunc(template.Outputs, func(o project.Exposed) bool { return strings.ToLower(o.Name.Value) == lower }); {
		case i >= 0:
			rows = exposed[i]
		case len(exposed) == 0 && lower == rejects:
			rows, problem = outputOf(main, name, false)
		default:
			problem = name.Errorf(diag.Name, "%s exposes no output named %q", template.Title(), name.Value).Hintf("list it under `outputs` in %s", template.File)
		}
		if problem != nil || forItsTest || c.unit != nil {
			return rows, problem
		}
		if made[lower] == nil {
			if template.Node(lower) >= 0 {
				name.Value += " output"
			}
			made[lower] = c.beside(owner, name.Value)
			made[lower].Address, made[lower].After, made[lower].exposes = owner.Address+"."+lower, []*Step{owner}, true
			c.passOn(made[lower], rows)
		}
		return made[lower], nil
	}
}

// unconnected is a template on its own, with stand-ins for its params and inputs.
func (c *Compiler) unconnected(template *project.Pipe) *instance {
	in := &instance{pipe: template, name: template.Name, inputs: map[string]Connected{}}
	for _, input := range template.Inputs {
		in.inputs[input.Value] = Connected{c.newStep(input.Value, input), input.Value}
	}
	for _, param := range template.Params {
		if param.Default != nil {
			in.set(param, *param.Default)
		} else {
			in.set(param, c.standIn(param))
			in.standIns = true
		}
	}
	return in
}

// checkTemplate finds the problems that a template has whatever it is connected to.
func (c *Compiler) checkTemplate(ctx context.Context, template *project.Pipe) diag.List {
	if len(template.Problems) > 0 {
		return template.Problems
	}
	step, in := c.newStep(template.Title(), diag.Text{}), c.unconnected(template)
	c.expand(ctx, step, in)
	return (&Plan{Steps: append(in.all, step)}).Problems()
}
