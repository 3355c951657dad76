package endpoint

import (
	"context"
	"slices"
	"strings"
	"time"

	"penstock/internal/compute"
	"penstock/internal/diag"
	"penstock/internal/explore"
	"penstock/internal/plan"
	"penstock/internal/project"
	"penstock/internal/tabular"
	"penstock/internal/value"
	"penstock/internal/workspace"
)

// examples stand for the values that callers will give.
var examples = map[value.Type]string{value.String: "1", value.Int: "1", value.Float: "1", value.Boolean: "true", value.Date: "2000-01-01", value.Datetime: "2000-01-01"}

// check finds what `penstock check` would in all that a version's rows need, and learns its columns.
func (s *Service) check(ctx context.Context, v *version) diag.List {
	if s.gate.await(ctx) != nil {
		return nil
	}
	defer s.gate.leave()
	required, unset := map[string][]string{}, map[string][]string{}
	for _, param := range v.pipe.Params {
		if example := []string{examples[param.Type]}; param.Default == nil {
			required[param.Name.Value], unset[param.Name.Value] = example, example
		} else if param.Default.Null {
			unset[param.Name.Value] = example
		}
	}
	problems := s.try(ctx, v, nil)
	if len(problems) > 0 && len(required) > 0 {
		// A problem that changes with the values lies in the made-up ones, as in date_trunc('', day).
		again := s.try(ctx, v, required)
		problems = slices.DeleteFunc(problems, func(problem *diag.Diagnostic) bool {
			return !unmendable(problem) && !slices.ContainsFunc(again, func(other *diag.Diagnostic) bool { return other.Message == problem.Message })
		})
	}
	if len(problems) > 0 || len(unset) == 0 {
		return problems
	}
	// This reaches the SQL inside {% if x is defined %}.
	return slices.DeleteFunc(s.try(ctx, v, unset), func(problem *diag.Diagnostic) bool { return !unmendable(problem) })
}

// unmendable reports whether a problem is surely not that of a param's value.
func unmendable(problem *diag.Diagnostic) bool {
	missingColumn := problem.Code == diag.Bind && strings.HasPrefix(problem.Message, "column ")
	return missingColumn || problem.Code == diag.Syntax || problem.Code == diag.Name || problem.Code == diag.Forbidden
}

func (s *Service) try(ctx context.Context, v *version, params map[string][]string) diag.List {
	// A value that is made up would give a pivot the wrong columns.
	madeUp := params != nil || slices.ContainsFunc(v.pipe.Params, func(param project.Declaration) bool { return param.Default == nil })
	err := s.pool.UseVersion(ctx, v.project, func(w *workspace.Workspace) error {
		compiler, err := w.Compiler(plan.Request{Environment: s.live.Environment, Params: params})
		if err == nil {
			err = bindAll(ctx, w, compiler, v, madeUp)
		}
		return w.Hiding(compiler, err)
	})
	if problems := diag.In(err); err == nil || len(problems) > 0 {
		return problems
	}
	return diag.List{diag.Span{File: v.pipe.File}.Errorf(diag.Compute, "it could not be checked: %v", err)}
}

func bindAll(ctx context.Context, w *workspace.Workspace, compiler *plan.Compiler, v *version, madeUp bool) error {
	if len(v.pipe.Problems) > 0 {
		return cloned(v.pipe.Problems)
	}
	p, err := compiler.Output(ctx, v.pipe)
	if err != nil {
		return err
	}
	session, err := w.Session(ctx, p, reading(), silent{})
	if err != nil {
		return err
	}
	if p.CheckOnly = map[*plan.Step]string{}; madeUp {
		for _, step := range p.Steps {
			p.CheckOnly[step] = "a param"
		}
	}
	for _, step := range p.Steps {
		if step.Source != nil && step.Source.Kept == nil {
			if _, err := session.Bind(ctx, step); err != nil {
				return err
			}
		}
	}
	// A file may take any time to read, but binding a pivot runs a query.
	ctx, cancel := context.WithTimeout(ctx, patience(v.project))
	defer cancel()
	problems, err := explore.Check(ctx, session, p)
	if err != nil {
		return err
	}
	if columns := session.Columns(p.Goals[0]); len(problems) == 0 && columns != nil && v.columns == nil {
		v.columns = tabular.Shown(columns)
	}
	return problems.Err()
}

// patience is the time limit of a check, which a short limit on queries must not cut off.
func patience(p *project.Project) time.Duration { return max(p.EndpointTimeout, 30*time.Second) }

// cloned spares the project's own problems, which others read, from having secrets hidden in place.
func cloned(problems diag.List) (clones diag.List) {
	for _, problem := range problems {
		clones = append(clones, new(*problem))
	}
	return clones
}

// reading takes what runs have stored, but for volatile rows, and stores nothing on the way.
func reading() compute.Policy {
	policy := workspace.Looking(compute.Stable)
	policy.Fleeting = true
	return policy
}

// silent drops notes and progress, which a run and the editor give to those who can act on them.
type silent struct{}

func (silent) Begin(string) (func(float64), func()) { return nil, func() {} }
func (silent) Note(*plan.Step, bool, string)        {}
