package project

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing/fstest"
	"time"

	"penstock/internal/diag"
	"penstock/internal/spec"
	"penstock/internal/yamldoc"
)

// Pipe is a file in pipes/, or a template.
type Pipe struct {
	Name, File  string
	Description string
	Params      []Declaration
	Nodes       []Node
	// Aliases are the names under which other pipes read it. A draft has none.
	Aliases []diag.Text
	// Published is the one of them under which it is an endpoint, if any.
	Published diag.Text
	Output    diag.Text
	// To is nil unless the pipe is materialized.
	To *Destination
	// Only a template has Inputs and Outputs.
	Template bool
	Inputs   []diag.Text
	Outputs  []Exposed
	// UnitTests is left for package node to read.
	UnitTests yamldoc.Value
	// Problems make the whole pipe invalid.
	Problems diag.List
}

// Destination is the table that a pipe fills.
type Destination struct {
	Table diag.Text
	// AllowEmpty lets a file with no rows take all of the pipe's rows out of the table.
	AllowEmpty bool
}

// Node is a name and a body, which package node reads.
type Node struct {
	Name diag.Text
	Body yamldoc.Value
}

// Title is how messages name it.
func (p *Pipe) Title() string {
	if p.Template {
		return fmt.Sprintf("template %q", p.Name)
	}
	return fmt.Sprintf("pipe %q", p.Name)
}

// Node returns the index of the node with that name, or -1.
func (p *Pipe) Node(name string) int {
	return slices.IndexFunc(p.Nodes, func(n Node) bool { return strings.EqualFold(n.Name.Value, name) })
}

// NodeNames lists the nodes in order.
func (p *Pipe) NodeNames() []string {
	names := make([]string, len(p.Nodes))
	for i, node := range p.Nodes {
		names[i] = node.Name.Value
	}
	return names
}

// Loose reads a pipe that is in no file of the project, as if it were in this one.
func (p *Project) Loose(file, text string) *Pipe {
	return loadPipe(fstest.MapFS{file: {Data: []byte(text)}}, file, p.Zone)
}

func loadPipe(files fs.FS, file string, zone *time.Location) *Pipe {
	return load(files, file, PipeShape, zone, func(pipe *Pipe, r *yamldoc.Reader, fields yamldoc.Fields) {
		pipe.Output = r.Text(fields["output"])
		pipe.Published = pipe.readAlias(r, fields["publish"])
		pipe.readAlias(r, fields["share"])
		pipe.readDestination(r, fields)
	})
}

// load reads what pipes and templates have in common, and leaves the other keys to rest.
func load(files fs.FS, file string, shape *spec.Field, zone *time.Location, rest func(*Pipe, *yamldoc.Reader, yamldoc.Fields)) *Pipe {
	pipe := &Pipe{Name: stem(file), File: file}
	root, problem := parse(files, file)
	if problem != nil {
		pipe.Problems = diag.List{problem}
		return pipe
	}
	r := &yamldoc.Reader{}
	fields := shape.Split(r, root)
	if strings.ContainsAny(pipe.Name, ".:") {
		r.Problems = append(r.Problems, diag.Span{File: file}.Errorf(diag.Name, "a pipe's name cannot hold a dot or a colon").Hintf("rename the file"))
	}
	pipe.Description, pipe.UnitTests = r.Text(fields["description"]).Value, fields["unit_tests"]
	for _, item := range r.List(fields["params"]) {
		paramShape := shape.Field("params").Of
		param := paramShape.Split(r, item)
		name := r.Text(param["name"])
		checkName(r, name, "a param")
		pipe.Params = appendDeclaration(r, pipe.Params, name, paramShape, param, zone)
	}
	pipe.readNodes(r, fields["nodes"])
	rest(pipe, r, fields)
	pipe.Problems = r.Problems
	return pipe
}

func (p *Pipe) readAlias(r *yamldoc.Reader, v yamldoc.Value) diag.Text {
	name := p.readName(r, v)
	if name.Value != "" {
		p.Aliases = append(p.Aliases, name)
	}
	return name
}

func (p *Pipe) readName(r *yamldoc.Reader, v yamldoc.Value) diag.Text {
	if v.IsBool() {
		r.Errorf(r.Text(v), "%q takes a name", v.Key.Value).Hintf("write `%s: %s`, or leave the key out", v.Key.Value, p.Name)
		return diag.Text{}
	}
	return r.Text(v)
}

func (p *Pipe) readDestination(r *yamldoc.Reader, fields yamldoc.Fields) {
	name, to := fields["to"], &Destination{}
	if name.IsMap() {
		long := destinationShape.Split(r, name)
		r.Choice(long["mode"], destinationShape.Field("mode").Choices...)
		name, to.AllowEmpty = long["table"], r.Bool(long["allow_empty"])
	}
	if to.Table = p.readName(r, name); to.Table.Value == "" {
		return
	}
	if p.To = to; len(p.Params) > 0 {
		r.Errorf(fields["params"].Key, "a materialized pipe has no params, since its table holds one answer").
			Hintf("use a variable, or filter the table in a published pipe")
	}
}

func (p *Pipe) readNodes(r *yamldoc.Reader, list yamldoc.Value) {
	items := r.List(list)
	if list.IsList() && len(items) == 0 {
		r.Errorf(list.Key, "a pipe needs at least one node")
	}
	lines := map[string]diag.Text{}
	for _, item := range items {
		if !item.IsMap() {
			r.Errorf(item.Place(), "expected a node here").Hintf("a node is `- NAME:` with its keys indented below")
			continue
		}
		entries := r.Entries(item)
		if len(entries) == 0 {
			r.Errorf(item.Place(), "this node has no name")
			continue
		}
		name := entries[0].Key
		if len(entries) > 1 {
			r.Errorf(entries[1].Key, "%q stands beside the node's name instead of below it", entries[1].Key.Value).
				Hintf("a node is `- NAME:` with its keys indented further than NAME")
			continue
		}
		if first, taken := lines[strings.ToLower(name.Value)]; taken {
			r.Errorf(name, "a node named %q already stands on line %d", name.Value, first.Span().Line)
		} else if strings.Contains(name.Value, ".") {
			r.Errorf(name, "a node's name cannot hold a dot")
		}
		lines[strings.ToLower(name.Value)] = name
		p.Nodes = append(p.Nodes, Node{Name: name, Body: entries[0]})
	}
}
