package plan

import (
	"context"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/node"
)

// Plan is the steps behind some targets.
type Plan struct {
	// Steps come each after what it needs.
	Steps []*Step
	// Goals are the steps that were asked for.
	Goals []*Step
	// CheckOnly gives, for each step that can be checked but not computed, the param that it lacks.
	CheckOnly map[*Step]string
	// Strays are problems that stop no step, such as those of a template that nothing uses.
	Strays diag.List
}

// Problems lists what compiling found wrong with the steps.
func (p *Plan) Problems() diag.List {
	var problems diag.List
	for _, step := range p.Steps {
		problems = append(problems, step.Problems...)
	}
	return problems.Sorted()
}

// Targets plans the named pipes, nodes and sources, or else every pipe. A named pipe must have all
// its params, unless the plan is only for checking.
func (c *Compiler) Targets(ctx context.Context, targets []string, checking bool) (*Plan, error) {
	p := &Plan{CheckOnly: map[*Step]string{}}
	c.upstream = len(targets) != 1 || !strings.HasPrefix(targets[0], "source:")
	var incomplete []*instance
	add := func(goals []*Step, in *instance) {
		if p.Goals = append(p.Goals, goals...); in != nil && len(in.missing) > 0 {
			incomplete = append(incomplete, in)
		}
	}
	for _, target := range targets {
		goals, in, err := c.target(ctx, target)
		if err == nil && !checking {
			err = in.complete()
		}
		if err != nil {
			return nil, err
		}
		add(goals, in)
	}
	if len(targets) == 0 || slices.ContainsFunc(p.Goals, func(step *Step) bool { return step.Export != nil }) {
		var all []*Step
		for _, pipe := range c.project.Pipes {
			in := c.instantiate(ctx, pipe, nil)
			if all = append(all, in.steps...); len(targets) == 0 {
				add(in.goals(), in)
			}
		}
		for _, s := range c.project.Sources {
			if step := c.source(ctx, s); checking && len(targets) == 0 {
				add([]*Step{step}, nil)
			}
		}
		for _, t := range c.project.Tables {
			if checking && len(targets) == 0 && t.Of == nil {
				step, _ := c.table(ctx, t, diag.Text{}) // no pipe is being compiled, so there is no cycle
				add([]*Step{step}, nil)
			}
		}
		c.guardDestinations(all)
	}
	if checking && len(targets) == 0 {
		p.Strays = c.checkDefinitions(ctx)
	}
	p.Steps = Closure(p.Goals...)
	p.markCheckOnly(incomplete)
	return p, c.finish(ctx, p.Steps)
}

// checkDefinitions finds the problems of templates and of unit tests, without binding them.
func (c *Compiler) checkDefinitions(ctx context.Context) (problems diag.List) {
	for _, template := range c.project.Templates {
		problems = append(problems, c.checkTemplate(ctx, template)...)
	}
	for _, pipe := range slices.Concat(c.project.Pipes, c.project.Templates) {
		_, mistakes := node.ReadUnitTests(pipe.UnitTests)
		problems = append(problems, mistakes...)
	}
	return problems
}

// markCheckOnly spares what a complete pipe needs too.
func (p *Plan) markCheckOnly(incomplete []*instance) {
	for _, in := range incomplete {
		for _, step := range Closure(in.goals()...) {
			p.CheckOnly[step] = in.missing[0]
		}
	}
	own := map[*Step]bool{}
	for _, in := range incomplete {
		for _, step := range in.goals() {
			own[step] = true
		}
	}
	for _, step := range Closure(slices.DeleteFunc(slices.Clone(p.Goals), func(step *Step) bool { return own[step] })...) {
		delete(p.CheckOnly, step)
	}
}

func (in *instance) complete() error {
	if in == nil || len(in.missing) == 0 || in.gate != nil {
		return nil
	}
	return diag.Usagef("pipe %q needs a value for its param %q", in.pipe.Name, in.missing[0]).Hintf("pass --param %s=VALUE", in.missing[0])
}

// target finds what a name on the command line means. The instance is nil for a source.
func (c *Compiler) target(ctx context.Context, target string) ([]*Step, *instance, error) {
	name, onlySource := strings.CutPrefix(target, "source:")
	name, onlyTable := strings.CutPrefix(name, "table:")
	pipeName, nodeName, hasNode := strings.Cut(name, ".")
	pipe := c.project.Pipe(pipeName)
	if pipe == nil {
		pipe = c.project.Readable(pipeName)
	}
	if t := c.project.Table(name); t != nil && (onlyTable || onlySource || pipe == nil) {
		step, _ := c.table(ctx, t, diag.Text{}) // no pipe is being compiled, so there is no cycle
		return []*Step{step}, nil, nil
	}
	if s := c.project.Source(name); s != nil && !onlyTable && (onlySource || pipe == nil || (hasNode && pipe.Node(strings.Split(nodeName, ".")[0]) < 0)) {
		return []*Step{c.source(ctx, s)}, nil, nil
	}
	if pipe == nil || onlySource || onlyTable {
		return nil, nil, &UnknownTarget{c.unknownTarget(target)}
	}
	in := c.instantiate(ctx, pipe, nil)
	if !hasNode || len(in.steps) == 0 {
		return in.goals(), in, nil
	}
	step, err := in.address(nodeName)
	return []*Step{step}, in, err
}

// address follows a path such as tidy.typed.rejects, through components to an inner node or an output.
func (in *instance) address(path string) (*Step, error) {
	parts := strings.Split(path, ".")
	i := in.pipe.Node(parts[0])
	if in.sink != nil && strings.EqualFold(path, in.sink.Node) {
		return in.sink, nil
	} else if i < 0 {
		return nil, &UnknownTarget{diag.Usagef("%s has no node named %q", in.pipe.Title(), parts[0]).Suggest(parts[0], in.pipe.NodeNames())}
	}
	step := in.steps[i]
	for _, part := range parts[1:] {
		var inner []string
		for _, other := range step.inner {
			inner = append(inner, strings.TrimPrefix(other.Name, step.Name+"."))
		}
		if i := slices.IndexFunc(inner, func(name string) bool { return strings.EqualFold(name, part) }); i >= 0 {
			step = step.inner[i]
			continue
		}
		output, problem := outputOf(step, diag.Text{Value: part}, false)
		if problem != nil && len(inner) > 0 && !strings.EqualFold(part, rejects) {
			return nil, diag.Usagef("node %q has no inner node or output named %q", step.Node, part).Suggest(part, inner)
		} else if problem != nil {
			return nil, problem
		}
		step = output
	}
	return step, nil
}

// UnknownTarget is the error for a target that names nothing in the project.
type UnknownTarget struct{ *diag.Diagnostic }

func (u *UnknownTarget) Unwrap() error { return u.Diagnostic }

func (c *Compiler) unknownTarget(target string) *diag.Diagnostic {
	problem := diag.Usagef("no pipe or source is named %q", target)
	candidates := c.project.Names()
	for _, pipe := range c.project.Pipes {
		if pipe.Node(target) >= 0 {
			return problem.Hintf("did you mean %q?", pipe.Name+"."+target)
		}
		candidates = append(candidates, pipe.Name)
	}
	slices.Sort(candidates)
	name, _, _ := strings.Cut(target, ".")
	return problem.Suggest(name, slices.Compact(candidates))
}
