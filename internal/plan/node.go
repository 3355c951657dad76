package plan

import (
	"context"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/jinja"
	"penstock/internal/node"
	"penstock/internal/project"
	"penstock/internal/spec"
	"penstock/internal/yamldoc"
)

// compileNodes compiles a pipe's or a template's nodes, and returns the mistakes in their YAML.
func (c *Compiler) compileNodes(ctx context.Context, in *instance) (mistakes diag.List) {
	for _, written := range in.pipe.Nodes {
		step := c.newStep(in.name+"."+written.Name.Value, written.Name)
		step.Pipe, step.Node, step.Within, step.Arguments = in.home, in.prefix+written.Name.Value, in.within(step.Name), in.arguments
		if step.Address = in.pipe.Name + "." + written.Name.Value; in.pipe.Template {
			step.Address = "template:" + step.Address
		}
		mistakes = append(mistakes, c.compileNode(ctx, in, step, written)...)
		in.all, in.steps = append(in.all, step), append(in.steps, c.unit.instead(step))
	}
	in.explainForwardReads()
	return mistakes
}

func (c *Compiler) compileNode(ctx context.Context, in *instance, step *Step, written project.Node) (mistakes diag.List) {
	defer func() {
		for _, problem := range step.Problems {
			step.Claim(problem)
		}
	}()
	r := &spec.Reader{Reader: &yamldoc.Reader{}, Scope: c.scope(in), Values: jinja.Bindings{}}
	definition := node.Read(r, written.Body)
	if in.standIns && r.FromParam && !slices.ContainsFunc(r.Problems, func(p *diag.Diagnostic) bool { return p.Code == diag.Template }) {
		return nil // a stand-in is no choice or constant that the user made, so the node waits for a real value
	}
	if step.Problems = r.Problems; len(r.Problems) > 0 && c.drafting {
		c.traceUnsound(ctx, in, step, definition)
		return nil
	} else if len(r.Problems) > 0 {
		return slices.DeleteFunc(slices.Clone(r.Problems), func(problem *diag.Diagnostic) bool { return problem.Code != diag.YAML })
	}
	n, tests := names{c: c, in: in, step: step}, definition.Tests
	switch {
	case definition.Export != nil:
		c.compileExport(ctx, n, definition)
	case definition.Use != nil:
		c.compileUse(ctx, n, definition)
	case definition.HasRecipe():
		c.compileRecipe(ctx, n, definition, r.Values)
	default:
		tests = slices.Concat(tests, c.compileSQL(ctx, n, definition.SQL, r.Values))
	}
	if c.unit != nil {
		step.Checks = nil // they are about real data, and may read sources that are not given
		return nil
	}
	for _, test := range tests {
		check := c.compileCheck(ctx, in, step, test, r.Values)
		step.Checks, step.Problems = append(step.Checks, check), append(step.Problems, check.Query.Problems...)
	}
	return nil
}

// compileSQL returns the tests that follow the query.
func (c *Compiler) compileSQL(ctx context.Context, n names, sql diag.Text, values jinja.Bindings) []node.Test {
	expanded, problem := jinja.SQL(sql, c.scope(n.in), values)
	if problem != nil {
		c.fail(n.step, problem)
		return nil
	}
	query, tests, problems := node.Sections(expanded)
	n.step.Problems = problems
	c.compileQuery(ctx, n, query, values)
	if step := n.step; len(step.Inputs) > 0 {
		// What reduces without depending on order is an aggregate, and not a LIMIT.
		step.orderFrom(step.Inputs[0], step.Sorted, step.Joins || (step.Reduces && !step.OrderDependent))
	}
	return tests
}

func (c *Compiler) scope(in *instance) jinja.Scope {
	tables := map[string]string{"output": node.Output}
	for _, input := range in.pipe.Inputs {
		tables[input.Value] = input.Value
	}
	return jinja.Scope{Params: in.params, Columns: in.columns, Fixed: c.fixed, Tables: tables}
}

// beside makes a step that belongs to a node, such as its rejects.
func (c *Compiler) beside(owner *Step, name string) *Step {
	step := c.newStep(owner.Name+"."+name, owner.Place)
	step.Pipe, step.Node, step.Within, step.Arguments = owner.Pipe, owner.Node+"."+name, owner.Within, owner.Arguments
	step.Address = owner.Address + "." + name
	return step
}

// outputOf finds NODE.rejects, or an output that a template exposes. It waits for the node's tests,
// unless it is one of them that reads it.
func outputOf(owner *Step, name diag.Text, forItsTest bool) (*Step, *diag.Diagnostic) {
	switch {
	case owner.outputs != nil:
		return owner.outputs(name, forItsTest)
	case !owner.Compiled():
		return owner, nil // it fails, and so blocks the reader
	case strings.EqualFold(name.Value, rejects):
		return nil, name.Errorf(diag.Name, "node %q turns no rows away, so it has no rejects", owner.Node)
	}
	return nil, name.Errorf(diag.Name, "node %q has no output named %q", owner.Node, name.Value)
}
