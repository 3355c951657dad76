package plan

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/node"
	"penstock/internal/project"
	"penstock/internal/spec"
)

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
	case pipe.Node(first) >= 0 && source == nil && c.project.Table(key) == nil:
		key = pipe.Name + "." + key
	case c.project.Table(key) != nil:
		for _, column := range c.project.Table(key).Columns {
			names, types = append(names, table.Key.Becomes(column.Name.Value)), append(types, column.Type)
		}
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
