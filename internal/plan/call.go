package plan

import (
	"context"
	"errors"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/jinja"
	"penstock/internal/project"
	"penstock/internal/sqlast"
	"penstock/internal/value"
)

// maxInstances stops calls that multiply at every level, long before memory runs out.
const maxInstances = 20_000

// readPipe resolves FROM name, or FROM name(param := value).
func (c *Compiler) readPipe(ctx context.Context, pipe *project.Pipe, args []sqlast.Arg, written diag.Text, values jinja.Bindings) (*Step, *diag.Diagnostic) {
	if given := c.unit.ofPipe(pipe); given != nil {
		return given, nil
	}
	if problem := c.cycle(pipe, pipe.Name, written); problem != nil {
		return nil, problem.Hintf("move what they have in common to a pipe of its own")
	}
	if len(c.instances) > maxInstances {
		return nil, written.Errorf(diag.Name, "the plan passes the limit of %d pipes and calls", maxInstances)
	}
	passed := map[string]argument{}
	for _, arg := range args {
		if arg.Name == "" {
			return nil, arg.Place.Errorf(diag.Name, "pass a param by name").Hintf("write NAME := VALUE")
		}
		param, ok := project.Find(pipe.Params, arg.Name)
		if !ok {
			return nil, arg.Place.Errorf(diag.Name, "pipe %q has no param named %q", pipe.Name, arg.Name).Suggest(arg.Name, project.Names(pipe.Params))
		}
		if _, twice := passed[param.Name.Value]; twice {
			return nil, arg.Place.Errorf(diag.Name, "param %q is passed twice", arg.Name)
		}
		v, err := c.argument(param, arg.Constant, values)
		if err != nil {
			return nil, arg.Place.Errorf(diag.Template, "wrong value for param %q: %v", arg.Name, err)
		}
		passed[param.Name.Value] = argument{PassedOn(v, arg.Constant, values), c.isSecret(v, arg.Constant, values)}
	}
	in := c.instantiate(ctx, pipe, passed)
	if len(in.missing) > 0 {
		return nil, written.Errorf(diag.Name, "pipe %q needs a value for its param %q", pipe.Name, in.missing[0]).
			Hintf("pass it, as in FROM %s(%s := …)", pipe.Aliases[0].Value, in.missing[0])
	}
	// The output may be a source that the pipe merely exports, which has no gate of its own.
	if in.gate != nil && in.output.Gate == nil {
		return in.gate, nil
	}
	return in.output, nil
}

// cycle is the problem of reading, under a name, a pipe that is still being compiled.
func (c *Compiler) cycle(pipe *project.Pipe, name string, written diag.Text) *diag.Diagnostic {
	i := slices.IndexFunc(c.compiling, func(in *instance) bool { return in.pipe == pipe })
	if i < 0 {
		return nil
	}
	var cycle []string
	for _, in := range c.compiling[i:] {
		cycle = append(cycle, in.pipe.Name+"."+in.pipe.Nodes[len(in.steps)].Name.Value)
	}
	return written.Errorf(diag.Name, "these pipes read each other in a cycle: %s → %s", strings.Join(cycle, " → "), name)
}

func (c *Compiler) argument(param project.Declaration, constant *sqlast.Constant, values jinja.Bindings) (value.Value, error) {
	if constant == nil {
		return value.Value{}, errors.New("it must be a literal, a list of literals or a {{ value }}")
	}
	// NULL means that the param is left out, so an optional param can be handed on.
	if constant.Null || values[constant.Param].Value.Null {
		if param.Default == nil {
			return value.Value{}, errors.New("it is required, so it cannot be NULL")
		}
		return *param.Default, nil
	}
	items := constant.Items
	if items == nil {
		items = []*sqlast.Constant{constant}
	}
	var texts []string
	for _, item := range items {
		if item.Param == "" {
			texts = append(texts, item.Text)
		}
		texts = append(texts, values[item.Param].Value.Items...)
	}
	return param.Parse(texts, c.project.Zone)
}
