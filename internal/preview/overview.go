package preview

import (
	"context"
	"maps"
	"slices"

	"penstock/internal/compute"
	"penstock/internal/diag"
	"penstock/internal/plan"
	"penstock/internal/run"
	"penstock/internal/secret"
	"penstock/internal/source"
	"penstock/internal/workspace"
)

// Overview is the graph of the whole project as it is saved. Making it binds no SQL.
type Overview struct {
	Pipes    []Summary `json:"pipes"`
	Problems []Problem `json:"problems"`
}

// Summary is how a pipe stands.
type Summary struct {
	Name    string   `json:"name"`
	Sources []string `json:"sources,omitempty"`
	Pipes   []string `json:"pipes,omitempty"`
	Exports []string `json:"exports,omitempty"`
	Invalid bool     `json:"invalid,omitempty"`
	// Cause says why its first stale node is stale.
	Cause string `json:"cause,omitempty"`
}

// Overview tells what each pipe reads and writes, and whether it is up to date.
func (s *Service) Overview(ctx context.Context, environment string) (Overview, error) {
	overview := Overview{Pipes: []Summary{}}
	err := s.checks.Use(ctx, nil, func(w *workspace.Workspace) error {
		compiler, err := w.Compiler(plan.Request{Environment: environment})
		if err != nil {
			return err
		}
		p, err := compiler.Targets(ctx, nil, true)
		if err != nil {
			return err
		}
		offline := workspace.Looking(compute.Everything)
		offline.Downloads.Offline = true
		session, err := w.Session(ctx, p, offline, &watcher{})
		if err != nil {
			return err
		}
		statuses, err := run.Statuses(ctx, session, w.Store, p, compiler.Environment)
		if err != nil {
			return err
		}
		overview.Pipes = summarise(p, statuses, secret.Among(w.Project, compiler.Variables()))
		return slices.Concat(w.Project.Strays, p.Strays, p.Problems()).Err()
	})
	overview.Problems, err = placer{}.asProblems(err)
	return overview, err
}

func summarise(p *plan.Plan, statuses []run.Status, secrets secret.Set) []Summary {
	causes, pipes := map[string]string{}, map[string]*Summary{}
	for _, status := range statuses {
		causes[status.Name] = secrets.Cause(status.Cause)
	}
	add := func(names *[]string, name string) {
		if !slices.Contains(*names, name) {
			*names = append(*names, name)
		}
	}
	for _, step := range p.Steps {
		if step.Pipe == "" {
			continue
		}
		if pipes[step.Pipe] == nil {
			pipes[step.Pipe] = &Summary{Name: step.Pipe}
		}
		pipe := pipes[step.Pipe]
		if pipe.Invalid = pipe.Invalid || len(step.Problems) > 0; pipe.Cause == "" {
			pipe.Cause = causes[step.Name]
		}
		if step.Export != nil && step.Export.Shown != "" {
			add(&pipe.Exports, step.Export.Shown)
		}
		for _, input := range step.Inputs {
			if input.Pipe == "" {
				add(&pipe.Sources, input.Name)
			} else if input.Pipe != step.Pipe {
				add(&pipe.Pipes, input.Pipe)
			}
		}
	}
	summaries := []Summary{}
	for _, name := range slices.Sorted(maps.Keys(pipes)) {
		summaries = append(summaries, *pipes[name])
	}
	return summaries
}

// Inspect tells how a source of the project is read.
func (s *Service) Inspect(ctx context.Context, request plan.Request, name string) (reading workspace.Reading, err error) {
	err = s.looks.Use(ctx, nil, func(w *workspace.Workspace) error {
		if w.Project.Source(name) == nil { // any other name would be taken for a path
			return &plan.UnknownTarget{Diagnostic: diag.Usagef("no source is named %q", name)}
		}
		found, err := w.Inspect(ctx, request, name, source.Settings{}, new(watcher).Begin)
		if err == nil {
			reading = found.Describe()
		}
		return err
	})
	return reading, err
}

// Use lends a workspace for other quick work, such as reading the history.
func (s *Service) Use(ctx context.Context, drafts workspace.Drafts, work func(*workspace.Workspace) error) error {
	return s.checks.Use(ctx, drafts, work)
}
