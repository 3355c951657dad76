package workspace

import (
	"context"
	"maps"
	"slices"

	"penstock/internal/diag"
	"penstock/internal/jinja"
	"penstock/internal/plan"
	"penstock/internal/project"
)

// needs collects what a pipe reads in any of the environments.
type needs struct {
	definitions map[*project.Pipe]bool
	sources     map[*project.Source]bool
	tables      map[*project.Table]bool
	// reads holds paths, patterns and URLs, as they are written.
	reads map[string]bool

	project           *project.Project
	followed, guessed map[*project.Pipe]bool
	waiting           []*project.Pipe
}

// needsOf fails if the pipe has a problem in the requested environment. The others may lack their files here.
func (w *Workspace) needsOf(ctx context.Context, p *project.Project, request plan.Request, main *project.Pipe) (*needs, error) {
	chosen, problem := p.Environment(request.Environment)
	if problem != nil {
		return nil, problem
	}
	n := &needs{project: p, definitions: map[*project.Pipe]bool{}, sources: map[*project.Source]bool{}, reads: map[string]bool{}, tables: map[*project.Table]bool{},
		followed: map[*project.Pipe]bool{}, guessed: map[*project.Pipe]bool{}}
	requests := []plan.Request{{Environment: chosen.Name, Date: request.Date, Params: request.Params, Vars: completed(p, chosen, request.Vars)}}
	for _, env := range p.Environments {
		// What the caller gave stands in for a value that this environment lacks, and overrides nothing.
		lacking := map[string][]string{}
		for name, v := range chosen.Variables {
			lacking[name] = v.Items
		}
		for name, texts := range requests[0].Vars {
			if variable, ok := project.Find(p.Variables, name); ok {
				lacking[variable.Name.Value] = texts
			}
		}
		maps.DeleteFunc(lacking, func(name string, _ []string) bool {
			variable, _ := project.Find(p.Variables, name)
			return hasValue(variable, env)
		})
		requests = append(requests, plan.Request{Environment: env.Name, Date: request.Date, Vars: completed(p, env, lacking)})
	}
	for n.follow(main); len(n.waiting) > 0; n.waiting = n.waiting[1:] {
		pipe := n.waiting[0]
		for i, request := range requests {
			if pipe != main {
				request.Params = nil
			}
			c, err := w.compilerOf(p, request)
			if err != nil {
				return nil, err
			}
			compiled, err := c.Targets(ctx, []string{pipe.Name}, true)
			if err != nil {
				return nil, err
			}
			if problems := n.add(compiled); len(problems) > 0 && pipe == main && i == 0 {
				return nil, problems.Sorted()
			}
		}
	}
	return n, nil
}

func hasValue(variable project.Declaration, env project.Environment) bool {
	_, set := env.Variables[variable.Name.Value]
	return set || variable.Default != nil
}

// completed adds a stand-in for each text that a URL lacks, so that bundling needs no secret.
func completed(p *project.Project, env project.Environment, given map[string][]string) map[string][]string {
	vars := map[string][]string{}
	for name, texts := range given {
		if variable, ok := project.Find(p.Variables, name); ok {
			name = variable.Name.Value
		}
		vars[name] = texts
	}
	for _, variable := range p.Variables {
		name := variable.Name.Value
		inURL := slices.ContainsFunc(p.Sources, func(s *project.Source) bool { return s.Remote && jinja.Mentions(s.Location.Value, name) })
		if _, isGiven := vars[name]; inURL && !isGiven && !hasValue(variable, env) {
			vars[name] = []string{"1"}
		}
	}
	return vars
}

// follow has all of a pipe's nodes compiled.
func (n *needs) follow(pipe *project.Pipe) {
	if !n.followed[pipe] {
		n.followed[pipe], n.waiting = true, append(n.waiting, pipe)
	}
}

// add takes in a plan, and returns its problems. A defined source's file or server need not be at hand.
func (n *needs) add(compiled *plan.Plan) (problems diag.List) {
	for _, step := range compiled.Steps {
		if s := n.project.Source(step.Name); s != nil && step.Pipe == "" && s.Location.Value == step.Place.Value {
			n.addSource(s)
			problems = append(problems, s.Problems...)
			problems = append(problems, slices.DeleteFunc(slices.Clone(step.Problems), func(problem *diag.Diagnostic) bool {
				return problem.Code == diag.File || slices.Contains(s.Problems, problem)
			})...)
			continue
		}
		if step.To != nil {
			n.addTable(n.project.Table(step.To.Name))
		}
		if problems = append(problems, step.Problems...); step.Source != nil && step.Source.Kept != nil {
			n.addTable(n.project.Table(step.Name))
		} else if step.Source != nil {
			n.reads[step.Source.Shown] = true
		} else if pipe := n.project.Pipe(step.Pipe); pipe != nil {
			n.addDefinition(pipe)
			if !step.Compiled() {
				n.guessAt(step.Place)
			}
		}
	}
	return problems
}

func (n *needs) addSource(s *project.Source) {
	if n.sources[s] = true; s.Location.Value != "" {
		n.reads[s.Location.Value] = true
	}
}

// addTable takes in all of a table's writers. Were one missing, a run would take its rows out.
func (n *needs) addTable(t *project.Table) {
	if t == nil {
		return
	}
	n.tables[t] = true
	for _, pipe := range t.Writers {
		n.follow(pipe)
	}
}
