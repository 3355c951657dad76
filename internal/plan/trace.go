package plan

import (
	"context"
	"slices"

	"penstock/internal/diag"
	"penstock/internal/jinja"
	"penstock/internal/node"
	"penstock/internal/project"
	"penstock/internal/spec"
	"penstock/internal/sqlast"
	"penstock/internal/yamldoc"
)

// Read is one place where a node names a table, for a program that edits definitions.
type Read struct {
	sqlast.Table
	// Written lies outside the node if it reads the one before it, or its template's first input, by default.
	Written diag.Text
	// Called is the name that qualifies its columns in SQL.
	Called string
	// Node is the index of the node that reads it.
	Node   int
	InTest bool
	// Step gives the rows.
	Step *Step

	in *instance
}

// Traced is a pipe, or a template in one use, with what compiling it found.
type Traced struct {
	*project.Pipe
	Scope jinja.Scope
	Reads []Read
}

// Trace is a pipe's plan, with all that its nodes read.
type Trace struct {
	*Plan
	Traced
	// NodeSteps has a step for each of the pipe's nodes.
	NodeSteps []*Step
	// OutputStep is nil if the pipe is invalid.
	OutputStep *Step

	c *Compiler
}

// TracedUse is a template, as one node uses it.
type TracedUse struct {
	Traced
	// Connected tells what the use reads for each input, and Passed is its params as written.
	Connected map[string]Read
	Passed    []*spec.Value
}

// Trace plans a pipe for checking. The compiler must not have compiled it yet.
func (c *Compiler) Trace(ctx context.Context, pipe *project.Pipe) (*Trace, error) {
	c.reads = &[]Read{}
	p, err := c.Targets(ctx, []string{pipe.Name}, true)
	if err != nil {
		return nil, err
	}
	in := c.instantiate(ctx, pipe, nil)
	t := &Trace{Plan: p, Traced: c.traced(in), NodeSteps: in.steps, c: c}
	if in.gate == nil {
		t.OutputStep = in.output
	}
	return t, nil
}

// Reads compiles a pipe, or a template on its own, for what its nodes read. With Request.Drafting
// that includes the nodes whose settings are unsound. The compiler must not have compiled it yet.
func (c *Compiler) Reads(ctx context.Context, pipe *project.Pipe) (Traced, error) {
	c.reads = &[]Read{}
	var in *instance
	if pipe.Template {
		if in = c.unconnected(pipe); len(pipe.Nodes) > 0 {
			c.expand(ctx, c.newStep(pipe.Title(), diag.Text{}), in)
		}
	} else {
		in = c.instantiate(ctx, pipe, nil)
	}
	return c.traced(in), c.failed(ctx)
}

// traceUnsound records the tables that a node names, though it cannot be compiled.
func (c *Compiler) traceUnsound(ctx context.Context, in *instance, step *Step, d *node.Definition) {
	if c.reads == nil || d.Kind == nil || d.Kind.Type == spec.Query {
		return
	}
	n := names{c: c, in: in, step: &Step{Node: step.Node}} // it takes the further problems
	if d.Export == nil || len(d.Settings.Get("sheets").Items) == 0 {
		n.from(ctx, d.From)
	}
	for _, table := range d.Settings.Find(spec.Table) {
		n.from(ctx, table.Text)
	}
}

// Use looks inside a node that has no problems. It is nil for any kind but a use.
func (t *Trace) Use(index int) *TracedUse {
	d := node.Read(&spec.Reader{Reader: &yamldoc.Reader{}, Scope: t.Scope, Values: jinja.Bindings{}}, t.Nodes[index].Body)
	if d.Use == nil {
		return nil
	}
	inner := &instance{pipe: t.c.project.Template(d.Use.Template.Text.Value), name: t.NodeSteps[index].Name}
	t.c.passParams(&Step{}, inner, d.Use.Params, t.Scope, d.Name)
	use := &TracedUse{Traced: t.c.traced(inner), Connected: map[string]Read{}, Passed: d.Use.Params}
	// The inputs that are given by name were connected first, and in their order.
	for i, read := range slices.DeleteFunc(slices.Clone(t.Reads), func(read Read) bool { return read.Node != index || read.InTest }) {
		name := use.Inputs[0].Value
		if i < len(d.Use.Inputs) {
			name, _ = use.Input(d.Use.Inputs[i].Key.Value)
		}
		use.Connected[name] = read
	}
	return use
}

func (c *Compiler) traced(in *instance) Traced {
	others := func(read Read) bool { return read.in.pipe != in.pipe || read.in.name != in.name }
	return Traced{Pipe: in.pipe, Scope: c.scope(in), Reads: slices.DeleteFunc(slices.Clone(*c.reads), others)}
}

func (n names) record(table sqlast.Table, written diag.Text, input *Step) {
	if n.c.reads != nil && input != nil {
		*n.c.reads = append(*n.c.reads, Read{Table: table, Written: written, Called: aliasOf(table, input), Node: len(n.in.steps), InTest: n.owner != nil, Step: input, in: n.in})
	}
}

// PassesOn reports whether the step only hands on its input's rows, as a component's own step does.
func (s *Step) PassesOn() bool {
	return len(s.Inputs) == 1 && s.Making == nil && s.SQL.Value == "SELECT * FROM "+s.Inputs[0].Table
}
