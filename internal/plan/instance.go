package plan

import (
	"context"
	"maps"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/digest"
	"penstock/internal/node"
	"penstock/internal/project"
	"penstock/internal/quote"
	"penstock/internal/value"
	"penstock/internal/yamldoc"
)

// instance is a pipe compiled for one set of param values.
type instance struct {
	pipe   *project.Pipe
	name   string // with the arguments, if they differ from the pipe's own values
	params map[string]value.Value
	// missing lists the required params that have only a stand-in, which is good for checking alone.
	missing []string
	steps   []*Step
	gate    *Step // nil for a valid pipe
	output  *Step
	forward []forwardRead
}

// goals are the steps that running the pipe means.
func (in *instance) goals() []*Step {
	if len(in.steps) == 0 {
		return []*Step{in.gate}
	}
	return in.steps
}

var standIns = map[value.Type]string{value.Int: "1", value.Float: "1", value.Boolean: "true", value.Date: "2000-01-01", value.Datetime: "2000-01-01"}

// instantiate compiles the pipe, once for each set of values. A param takes its value from args,
// else from the caller, else from its default.
func (c *Compiler) instantiate(ctx context.Context, pipe *project.Pipe, args map[string]value.Value) *instance {
	in := &instance{pipe: pipe, name: pipe.Name, params: map[string]value.Value{}}
	var shown []string
	for _, param := range pipe.Params {
		name := param.Name.Value
		own, has := c.ownValue(param)
		arg, passed := args[name]
		switch {
		case passed && (!has || digest.Of(arg) != digest.Of(own)):
			own, shown = arg, append(shown, name+" := "+showArgument(arg))
		case !has:
			own, _ = param.Parse([]string{standIns[param.Type]}, c.project.Zone) // each stand-in is valid
			in.missing = append(in.missing, name)
		}
		in.params[name] = own
	}
	if len(shown) > 0 {
		in.name += "(" + strings.Join(shown, ", ") + ")"
	}
	key := pipe.File + "\x00" + in.name
	if known := c.instances[key]; known != nil {
		return known
	}
	c.instances[key] = in
	c.compiling = append(c.compiling, in)
	c.compilePipe(ctx, in)
	c.compiling = c.compiling[:len(c.compiling)-1]
	return in
}

func showArgument(v value.Value) string {
	switch {
	case v.Null:
		return "NULL"
	case v.List:
		return "[" + quote.List(v.Items, quote.Text) + "]"
	}
	return quote.Text(v.String())
}

func (c *Compiler) ownValue(param project.Declaration) (value.Value, bool) {
	for _, name := range slices.Sorted(maps.Keys(c.params)) {
		if !strings.EqualFold(name, param.Name.Value) {
			continue
		}
		v, err := param.FromCaller(c.params[name], c.project.Zone)
		if err == nil {
			return v, true
		}
		if c.failure == nil {
			c.failure = diag.Usagef("wrong value for --param %s: %v", name, err)
		}
	}
	if param.Default == nil {
		return value.Value{}, false
	}
	return *param.Default, true
}

func (c *Compiler) compilePipe(ctx context.Context, in *instance) {
	problems := slices.Clone(in.pipe.Problems)
	for _, written := range in.pipe.Nodes {
		step := c.newStep(in.name+"."+written.Name.Value, written.Name)
		step.Pipe, step.Node = in.pipe.Name, written.Name.Value
		r := &yamldoc.Reader{}
		if definition := node.Read(r, written.Body); len(r.Problems) > 0 {
			step.Problems, problems = r.Problems, append(problems, r.Problems...)
		} else {
			c.compileNode(ctx, in, step, definition)
		}
		in.steps = append(in.steps, step)
	}
	in.explainForwardReads()
	if problem := in.chooseOutput(); problem != nil {
		problems = append(problems, problem)
	}
	if len(problems) == 0 {
		return
	}
	in.gate = c.newStep(in.name, diag.Text{})
	in.gate.Pipe, in.gate.Problems = in.pipe.Name, problems
	for _, step := range in.steps {
		step.Gate = in.gate
	}
	if in.output == nil {
		in.output = in.gate
	}
}

func (in *instance) chooseOutput() *diag.Diagnostic {
	if named := in.pipe.Output; named.Value != "" {
		i := in.pipe.Node(named.Value)
		if i < 0 {
			return named.Errorf(diag.Name, "no node is named %q", named.Value).Suggest(named.Value, in.pipe.NodeNames())
		}
		in.output = in.steps[i].Rows()
		return nil
	}
	read, sound := map[*Step]bool{}, true
	for _, step := range in.steps {
		for _, need := range step.Needs() {
			read[need] = true
		}
		sound = sound && len(step.Problems) == 0
	}
	var ends []string
	for _, step := range in.steps {
		if step.Export == nil {
			in.output = step
			if !read[step] {
				ends = append(ends, step.Node)
			}
		}
	}
	if in.output == nil && len(in.steps) > 0 {
		in.output = in.steps[len(in.steps)-1].Rows()
	}
	// A broken node hides what it reads, so the ends are not known.
	if sound && len(ends) > 1 && len(in.pipe.Aliases) > 0 {
		return in.pipe.Aliases[0].Errorf(diag.Name, "the pipe's output is unclear: nothing reads %s", quote.List(ends, quote.Name)).
			Hintf("name one, as in `output: %s`", ends[len(ends)-1])
	}
	return nil
}
