package plan

import (
	"context"
	"slices"
	"strings"

	"penstock/internal/diag"
)

// Plan is the steps behind some targets.
type Plan struct {
	// Steps come each after what it needs.
	Steps []*Step
	// Goals are the steps that were asked for.
	Goals []*Step
	// CheckOnly gives, for each step that can be checked but not computed, the param that it lacks.
	CheckOnly map[*Step]string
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
		c.guardDestinations(all)
	}
	p.Steps = Closure(p.Goals...)
	p.markCheckOnly(incomplete)
	return p, c.finish(ctx, p.Steps)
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
	pipeName, nodeName, hasNode := strings.Cut(name, ".")
	pipe := c.project.Pipe(pipeName)
	if pipe == nil {
		pipe = c.project.Readable(pipeName)
	}
	if s := c.project.Source(name); s != nil && (onlySource || pipe == nil || (hasNode && pipe.Node(nodeName) < 0)) {
		return []*Step{c.source(ctx, s)}, nil, nil
	}
	if pipe == nil || onlySource {
		return nil, nil, &UnknownTarget{c.unknownTarget(target)}
	}
	in := c.instantiate(ctx, pipe, nil)
	if !hasNode || len(in.steps) == 0 {
		return in.goals(), in, nil
	}
	if i := pipe.Node(nodeName); i >= 0 {
		return in.steps[i : i+1], in, nil
	}
	if owner, ok := strings.CutSuffix(nodeName, ".rejects"); ok && pipe.Node(owner) >= 0 {
		return nil, nil, diag.Usagef("node %q turns no rows away, so it has no rejects", owner)
	}
	return nil, nil, &UnknownTarget{diag.Usagef("pipe %q has no node named %q", pipe.Name, nodeName).Suggest(nodeName, pipe.NodeNames())}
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
