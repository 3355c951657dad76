package plan

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/digest"
	"penstock/internal/project"
	"penstock/internal/quote"
	"penstock/internal/value"
)

// instance is a pipe compiled for one set of param values, or a template for one use.
type instance struct {
	pipe *project.Pipe
	name string // with the arguments, if they differ from the pipe's own values
	// home is the pipe that its steps belong to, and prefix the way from there to its nodes.
	home, prefix    string
	params, columns map[string]value.Value
	inputs          map[string]Connected
	usedAt          diag.Text
	// missing lists the required params that have only a stand-in, which is good for checking alone.
	missing []string
	// standIns means that it, or what uses it, has such a param.
	standIns bool
	// arguments are the values that its reader passed, as NAME=VALUE.
	arguments []string
	// steps has one for each node, and all has the steps inside those too.
	steps, all []*Step
	gate       *Step // nil for a valid pipe
	output     *Step
	sink       *Step // writes the output, if the pipe is materialized
	forward    []forwardRead
}

// goals are the steps that running the pipe means.
func (in *instance) goals() []*Step {
	if len(in.steps) == 0 {
		return []*Step{in.gate}
	}
	return in.all
}

func (in *instance) set(param project.Declaration, v value.Value) {
	if in.params == nil {
		in.params, in.columns = map[string]value.Value{}, map[string]value.Value{}
	}
	if param.Column {
		in.columns[param.Name.Value] = v
	} else {
		in.params[param.Name.Value] = v
	}
}

func (in *instance) within(step string) string {
	if in.usedAt.Value == "" {
		return ""
	}
	return fmt.Sprintf("node %s, where %s:%d uses %s", step, in.usedAt.Span().File, in.usedAt.Span().Line, in.pipe.Title())
}

// node finds NODE or NODE.OUTPUT among the compiled nodes.
func (in *instance) node(path diag.Text) (*Step, *diag.Diagnostic) {
	name, _, hasOutput := strings.Cut(path.Value, ".")
	i := in.pipe.Node(name)
	if i < 0 {
		return nil, path.Errorf(diag.Name, "no node is named %q", name).Suggest(name, in.pipe.NodeNames())
	}
	if hasOutput {
		return outputOf(in.steps[i], path.Slice(len(name)+1, len(path.Value)), false)
	}
	return in.steps[i].Rows(), nil
}

var standIns = map[value.Type]string{value.Int: "1", value.Float: "1", value.Boolean: "true", value.Date: "2000-01-01", value.Datetime: "2000-01-01"}

func (c *Compiler) standIn(param project.Declaration) value.Value {
	text := standIns[param.Type]
	if param.Column {
		text = param.Name.Value
	}
	v, _ := param.Parse([]string{text}, c.project.Zone) // each stand-in is valid
	return v
}

// instantiate compiles the pipe, once for each set of values. A param takes its value from args,
// else from the caller, else from its default.
func (c *Compiler) instantiate(ctx context.Context, pipe *project.Pipe, args map[string]argument) *instance {
	in := &instance{pipe: pipe, name: pipe.Name, home: pipe.Name}
	var shown []string
	for _, param := range pipe.Params {
		name := param.Name.Value
		own, has := c.ownValue(param)
		arg, passed := args[name]
		switch {
		case passed && (!has || digest.Of(arg.value) != digest.Of(own)):
			own, shown = arg.value, append(shown, name+" := "+arg.String())
			for _, item := range arg.items() {
				in.arguments = append(in.arguments, name+"="+item)
			}
		case !has:
			own, in.missing, in.standIns = c.standIn(param), append(in.missing, name), true
		}
		in.set(param, own)
	}
	if len(shown) > 0 {
		in.name += "(" + strings.Join(shown, ", ") + ")"
	}
	key := digest.Of(pipe.File, in.name, in.params)
	if known := c.instances[key]; known != nil {
		return known
	}
	c.instances[key] = in
	if c.compilePipe(ctx, in); pipe.To != nil && c.unit == nil {
		c.compileSink(ctx, in)
	}
	return in
}

func (c *Compiler) ownValue(param project.Declaration) (value.Value, bool) {
	for _, name := range slices.Sorted(maps.Keys(c.params)) {
		if !strings.EqualFold(name, param.Name.Value) {
			continue
		}
		v, err := param.FromCaller(c.params[name], c.project.Zone)
		if err == nil {
			return v.From(c.origins[name]), true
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
	c.compiling = append(c.compiling, in)
	problems := slices.Concat(in.pipe.Problems, c.compileNodes(ctx, in))
	c.compiling = c.compiling[:len(c.compiling)-1]
	if problem := in.chooseOutput(); problem != nil {
		problems = append(problems, problem)
	}
	if len(problems) == 0 {
		return
	}
	in.gate = c.newStep(in.name, diag.Text{})
	in.gate.Pipe, in.gate.Problems = in.pipe.Name, problems
	for _, step := range in.all {
		step.Gate = in.gate
	}
	if in.output == nil {
		in.output = in.gate
	}
}

func (in *instance) chooseOutput() (problem *diag.Diagnostic) {
	if in.pipe.Output.Value != "" {
		in.output, problem = in.node(in.pipe.Output)
		return problem
	}
	read, sound := map[*Step]bool{}, true
	for _, step := range in.all {
		for _, need := range step.Needs() {
			read[need] = true
		}
		sound = sound && step.Compiled() && len(step.Problems) == 0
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
	offered := in.pipe.Aliases
	if in.pipe.To != nil {
		offered = []diag.Text{in.pipe.To.Table}
	}
	if sound && len(ends) > 1 && len(offered) > 0 {
		return offered[0].Errorf(diag.Name, "the pipe's output is unclear: nothing reads %s", quote.List(ends, quote.Name)).
			Hintf("name one, as in `output: %s`", ends[len(ends)-1])
	}
	return nil
}
