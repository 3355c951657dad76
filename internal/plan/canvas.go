package plan

import (
	"context"
	"maps"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/node"
	"penstock/internal/project"
	"penstock/internal/sqlast"
)

// Role says what a box on the canvas stands for.
type Role string

// The roles. The last three lie outside the pipe.
const (
	NodeRole    Role = "node"
	RejectsRole Role = "rejects"
	OutputRole  Role = "output"
	SourceRole  Role = "source"
	PipeRole    Role = "pipe"
	InputRole   Role = "input"
)

// Box is a node, one of its other outputs, or a table that the nodes read.
type Box struct {
	// ID is unique on the canvas. A table's has a prefix, since a node may take its name.
	ID string `json:"id"`
	// Name is how `from:` names it.
	Name string `json:"name"`
	Role Role   `json:"role" enum:"node,rejects,output,source,pipe,input"`
	// Of is the node that an output belongs to.
	Of string `json:"of,omitempty"`
	// Reads holds the IDs of a node's inputs, the main one first.
	Reads []string `json:"reads,omitempty"`
	// Broken means that it did not compile, so that Reads may lack some.
	Broken bool  `json:"broken,omitempty"`
	Step   *Step `json:"-"`
}

// Canvas is a pipe, or a template in one use, as a graph.
type Canvas struct {
	Definition *project.Pipe
	Boxes      []Box
	// Output is the ID of the box whose rows are the pipe's.
	Output string
	// Templates are the files of those that the pipe uses, at any depth.
	Templates []string

	top *instance
}

// Canvas compiles a pipe, and looks into the use at a path such as tidy.typed unless that is empty.
// The compiler must not have compiled the pipe yet.
func (c *Compiler) Canvas(ctx context.Context, name, within string) (*Canvas, error) {
	pipe := c.project.Pipe(name)
	if pipe == nil {
		return nil, &UnknownTarget{c.unknownTarget(name)}
	}
	c.reads = &[]Read{}
	top := c.instantiate(ctx, pipe, nil)
	in, steps := top, top.steps
	if within != "" {
		use, err := top.address(within)
		switch {
		case err != nil:
			return nil, err
		case use.used == nil && len(use.Problems) > 0:
			return nil, use.Problems
		case use.used == nil:
			return nil, diag.Usagef("node %q uses no template, so it cannot be opened", within)
		}
		if in, steps = use.used, use.used.steps; len(steps) == 0 {
			steps = []*Step{use} // a lone node is the use itself
		}
	}
	v := &Canvas{Definition: in.pipe, Templates: slices.Sorted(maps.Keys(c.templates)), top: top}
	for i, step := range steps {
		v.addNode(in.pipe.Nodes[i].Name.Value, step)
	}
	for _, input := range in.pipe.Inputs {
		v.add(Box{ID: "input:" + input.Value, Name: input.Value, Role: InputRole, Step: in.inputs[input.Value].Step})
	}
	v.connect(c.traced(in).Reads, in)
	if i := slices.IndexFunc(v.Boxes, func(box Box) bool { return box.Step == in.output && box.Role == NodeRole }); i >= 0 {
		v.Output = v.Boxes[i].ID
	} else if len(steps) > 0 {
		v.Output = in.pipe.Nodes[len(steps)-1].Name.Value
	}
	return v, c.failed(ctx)
}

func (v *Canvas) add(box Box) string {
	if box.Step != nil && (box.Role == NodeRole || v.Box(box.ID) == nil) {
		v.Boxes = append(v.Boxes, box)
	}
	return box.ID
}

func (v *Canvas) addNode(name string, step *Step) {
	v.add(Box{ID: name, Name: name, Role: NodeRole, Broken: !step.Compiled(), Step: step})
	others := []string{rejects}
	if step.used != nil && len(step.used.pipe.Outputs) > 0 {
		others = nil
		for _, exposed := range step.used.pipe.Outputs[1:] {
			others = append(others, exposed.Name.Value)
		}
	}
	for _, other := range others {
		if output, problem := outputOf(step, diag.Text{Value: other}, false); problem == nil && output != step {
			v.Boxes = append(v.Boxes, outputBox(name, other, output))
		}
	}
}

func outputBox(owner, name string, step *Step) Box {
	box := Box{ID: owner + "." + strings.ToLower(name), Name: owner + "." + name, Role: OutputRole, Of: owner, Step: step}
	if strings.EqualFold(name, rejects) || (step.PassesOn() && step.Inputs[0].Owner != nil) {
		box.Role = RejectsRole
	}
	return box
}

func (v *Canvas) connect(reads []Read, in *instance) {
	nodes := map[int]int{}
	for i, box := range v.Boxes {
		if box.Role == NodeRole {
			nodes[len(nodes)] = i
		}
	}
	for _, read := range reads {
		if at, ok := nodes[read.Node]; ok && !read.InTest {
			if id := v.idOf(read.Table, read.Step, read.Node, in); !slices.Contains(v.Boxes[at].Reads, id) {
				v.Boxes[at].Reads = append(v.Boxes[at].Reads, id)
			}
		}
	}
}

// idOf adds a box for a table that has none yet.
func (v *Canvas) idOf(table sqlast.Table, step *Step, reader int, in *instance) string {
	name := table.Path[0]
	input, isInput := in.pipe.Input(name)
	switch position := in.pipe.Node(name); {
	case table.Call:
	case position >= 0 && position < reader && len(table.Path) > 1:
		return v.add(outputBox(in.pipe.Nodes[position].Name.Value, table.Path[1], step))
	case position >= 0 && position < reader:
		return in.pipe.Nodes[position].Name.Value
	case isInput:
		return "input:" + input
	case step.Pipe == "":
		return v.add(Box{ID: "source:" + step.Name, Name: step.Name, Role: SourceRole, Step: step})
	}
	id := "pipe:" + strings.ToLower(name)
	if len(step.Arguments) > 0 {
		id += "(" + strings.Join(step.Arguments, ", ") + ")"
	}
	return v.add(Box{ID: id, Name: name, Role: PipeRole, Step: step})
}

// Box finds a box by its ID.
func (v *Canvas) Box(id string) *Box {
	if i := slices.IndexFunc(v.Boxes, func(box Box) bool { return box.ID == id }); i >= 0 {
		return &v.Boxes[i]
	}
	return nil
}

// Look plans the rows of one box.
func (v *Canvas) Look(id string) (*Plan, error) {
	box := v.Box(id)
	if box == nil {
		return nil, &UnknownTarget{diag.Usagef("%s has no node named %q", v.Definition.Title(), id)}
	}
	if box.Step.Pipe == v.top.home {
		if err := v.top.complete(); err != nil {
			return nil, err
		}
	}
	return &Plan{Steps: Closure(box.Step), Goals: []*Step{box.Step}}, nil
}

// UnitTestProblems lists the mistakes in the YAML of the definition's unit tests.
func (v *Canvas) UnitTestProblems() diag.List {
	_, mistakes := node.ReadUnitTests(v.Definition.UnitTests)
	return mistakes
}

// Cover adds the steps of all boxes to a plan of the pipe.
func (v *Canvas) Cover(p *Plan) {
	steps := slices.Clone(p.Steps)
	for _, box := range v.Boxes {
		steps = append(steps, box.Step)
		if param := p.CheckOnly[box.Step.Owner]; param != "" {
			p.CheckOnly[box.Step] = param
		}
	}
	p.Steps = Closure(steps...)
}
