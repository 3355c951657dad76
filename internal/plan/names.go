package plan

import (
	"context"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/jinja"
	"penstock/internal/node"
	"penstock/internal/source"
	"penstock/internal/sqlast"
)

// names resolves the tables that one step reads.
type names struct {
	c    *Compiler
	in   *instance
	step *Step
	// owner is the node that a test, or a filter on rows being shown, belongs to.
	owner *Step
}

// resolve returns nil after recording a problem.
func (n names) resolve(ctx context.Context, table sqlast.Table, written diag.Text, values jinja.Bindings) *Step {
	if owner, _, _ := strings.Cut(table.Path[0], "."); len(table.Path) == 1 && n.in.pipe.Node(owner) >= 0 {
		table.Path = n.split(table.Path[0]) // a test's `to:` is quoted whole
	}
	input, problem := n.lookUp(ctx, table, written, values)
	if problem != nil {
		n.c.fail(n.step, problem)
		return nil
	}
	n.record(table, written, input)
	return input
}

// from resolves a table that a setting names. With no name it is the node before, or a template's
// first input. It has no step if a problem was recorded.
func (n names) from(ctx context.Context, name diag.Text) Connected {
	switch {
	case name.Value == "" && len(n.in.steps) > 0:
		before := len(n.in.steps) - 1
		n.record(sqlast.Table{Path: []string{n.in.pipe.Nodes[before].Name.Value}}, diag.Text{}, n.in.steps[before])
		return Connected{n.in.steps[before].Rows(), n.in.pipe.Nodes[before].Name.Value}
	case name.Value == "" && len(n.in.pipe.Inputs) > 0:
		name = n.in.pipe.Inputs[0]
	case name.Value == "":
		n.c.fail(n.step, n.step.Place.Errorf(diag.Name, "node %q has no input, since it is the first", n.step.Node).Hintf("name one with `from:`"))
		return Connected{}
	}
	table := sqlast.Table{Path: n.split(name.Value)}
	step := n.resolve(ctx, table, name, nil)
	if step == nil {
		return Connected{}
	} else if len(table.Path) > 1 {
		return Connected{step, name.Value}
	}
	return Connected{step, aliasOf(table, step)}
}

// split cuts a name at its dots, unless they belong to a source's name or to a path.
func (n names) split(name string) []string {
	if _, isFile := source.Name(name); isFile || n.c.project.Source(name) != nil || strings.Contains(name, "/") {
		return []string{name}
	}
	return strings.Split(name, ".")
}

// lookUp tries an earlier node, then a template's input, a source, a table, a shared pipe and a path.
func (n names) lookUp(ctx context.Context, table sqlast.Table, written diag.Text, values jinja.Bindings) (*Step, *diag.Diagnostic) {
	name, p := table.Path[0], n.c.project
	position := n.in.pipe.Node(name)
	own := n.owner != nil && (name == node.Output || position == len(n.in.steps))
	input, isInput := n.in.pipe.Input(name)
	_, isFile := source.Name(name)
	switch {
	case len(table.Path) == 2 && !table.Call && own:
		return outputOf(n.owner, written.Becomes(table.Path[1]), true)
	case len(table.Path) == 2 && !table.Call && position >= 0 && position < len(n.in.steps):
		return outputOf(n.in.steps[position], written.Becomes(table.Path[1]), false)
	case len(table.Path) > 1:
		return nil, n.qualified(table.Path, written)
	case table.Call && p.Readable(name) != nil:
		return n.c.readPipe(ctx, p.Readable(name), table.Args, written, values)
	case table.Call && p.Pipe(name) == nil:
		return nil, written.Errorf(diag.Forbidden, "the table function %s is not allowed", name).
			Hintf("SQL reads only the project's sources, nodes and shared pipes; for a file in the project, write FROM 'folder/file.csv'")
	case table.Call:
	case name == node.Output && n.owner == nil:
		return nil, written.Errorf(diag.Name, "{{ output }} is the node's own result, so only its tests and messages can read it")
	case own:
		return n.owner.Rows(), nil
	case position >= 0 && position < len(n.in.steps):
		return n.in.steps[position].Rows(), nil
	case isInput:
		return n.in.inputs[input].Step, nil
	case p.Source(name) != nil:
		return n.c.source(ctx, p.Source(name)), nil
	case p.Table(name) != nil:
		return n.c.table(ctx, p.Table(name), written)
	case p.Readable(name) != nil:
		return n.c.readPipe(ctx, p.Readable(name), nil, written, values)
	case position >= 0:
		problem := written.Errorf(diag.Name, "node %q comes later in the pipe", name).Hintf("a node reads only the nodes above it, so move it up")
		n.in.forward = append(n.in.forward, forwardRead{from: len(n.in.steps), to: position, problem: problem})
		return nil, problem
	case isFile || strings.ContainsAny(name, `/\`) || strings.HasPrefix(written.Value, "'"):
		return n.c.quotedPath(ctx, written.Becomes(name))
	}
	return n.unknown(ctx, name, written)
}

func (n names) unknown(ctx context.Context, name string, written diag.Text) (*Step, *diag.Diagnostic) {
	pipe := n.c.project.Pipe(name)
	switch {
	case pipe != nil && len(pipe.Nodes) == 0:
		// The file could not be read, so whether it is shared is not known.
		return n.c.instantiate(ctx, pipe, nil).gate, nil
	case pipe != nil && len(pipe.Aliases) > 0:
		return nil, written.Errorf(diag.Name, "pipe %q is shared under another name", name).Hintf("read it as %s", pipe.Aliases[0].Value)
	case pipe != nil && pipe.To != nil:
		return nil, written.Errorf(diag.Name, "pipe %q is materialized under another name", name).Hintf("read its table, %s", pipe.To.Table.Value)
	case pipe != nil && pipe != n.in.pipe:
		return nil, written.Errorf(diag.Name, "pipe %q is a draft, which nothing else can read", name).
			Hintf("add `share: %s` to %s", pipe.Name, pipe.File)
	}
	problem := written.Errorf(diag.Name, "no node, source or shared pipe is named %q", name)
	for _, other := range n.c.project.Pipes {
		if other != n.in.pipe && other.Node(name) >= 0 {
			return nil, problem.Hintf("pipe %q has a node of that name, but only a pipe's output can be read: see `share:` and `output:`", other.Name)
		}
	}
	if file := n.c.project.Overlooked(name); file != "" {
		return nil, problem.Hintf("%s is not a source by itself: name it under `file:` in sources/%s.yaml", file, name)
	}
	candidates := slices.Concat(n.in.pipe.NodeNames()[:len(n.in.steps)], n.c.project.Names())
	for _, input := range n.in.pipe.Inputs {
		candidates = append(candidates, input.Value)
	}
	return nil, problem.Hintf("put a file named %s in data/", name).Suggest(name, candidates)
}

func (n names) qualified(path []string, written diag.Text) *diag.Diagnostic {
	whole := strings.Join(path, ".")
	problem := written.Errorf(diag.Name, "no node, source or shared pipe is named %s", whole)
	if name, isFile := source.Name(whole); isFile {
		return problem.Hintf("a source is named without its extension, as in FROM %s", name)
	}
	if position := n.in.pipe.Node(path[0]); position >= len(n.in.steps) {
		return problem.Hintf("a node reads only the nodes above it, so move %q up", path[0])
	} else if position >= 0 {
		return problem.Hintf("only the outputs that a template exposes can be read")
	}
	if n.c.project.Pipe(path[0]) != nil {
		return problem.Hintf("only a pipe's output can be read, under the name in its `share:`")
	}
	return problem.Hintf("names have no schema; put a name that holds a dot in double quotes")
}

// forwardRead is a node's read of itself or of a later node.
type forwardRead struct {
	from, to int
	problem  *diag.Diagnostic
}

// explainForwardReads spells out those reads that close a cycle, which moving a node cannot mend.
func (in *instance) explainForwardReads() {
	for _, read := range in.forward {
		if path := in.pathBetween(read.to, read.from, map[int]bool{}); path != nil {
			read.problem.Message = "these nodes read each other in a cycle: " + strings.Join(append([]string{in.steps[read.from].Node}, path...), " → ")
			read.problem.Hint = "a node reads only sources, shared pipes and the nodes above it"
		}
	}
}

func (in *instance) pathBetween(from, to int, seen map[int]bool) []string {
	if from == to {
		return []string{in.steps[to].Node}
	}
	if from < 0 || seen[from] {
		return nil
	}
	seen[from] = true
	var next []int
	for _, need := range in.steps[from].Needs() {
		next = append(next, slices.Index(in.steps, need))
	}
	for _, read := range in.forward {
		if read.from == from {
			next = append(next, read.to)
		}
	}
	for _, i := range next {
		if rest := in.pathBetween(i, to, seen); rest != nil {
			return append([]string{in.steps[from].Node}, rest...)
		}
	}
	return nil
}
