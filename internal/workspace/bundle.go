package workspace

import (
	"context"
	"io/fs"
	"maps"
	"slices"

	"penstock/internal/diag"
	"penstock/internal/plan"
	"penstock/internal/project"
)

// Bundle makes a Python script that runs the pipe, with the definitions that it needs inside, as they
// are in w.Files. The request only helps to find those: none of its values is in the script.
func (w *Workspace) Bundle(ctx context.Context, request plan.Request, pipe string) ([]byte, error) {
	p, err := project.Load(w.Files, formats)
	if err != nil {
		return nil, err
	}
	main := p.Pipe(pipe)
	if main == nil {
		var known []string
		for _, other := range p.Pipes {
			known = append(known, other.Name)
		}
		return nil, diag.Usagef("no pipe is named %q", pipe).Suggest(pipe, known)
	}
	found, err := w.needsOf(ctx, p, request, main)
	if err != nil {
		return nil, err
	}
	s := script{project: p, pipe: main, reads: slices.Sorted(maps.Keys(found.reads))}
	names := []string{main.File, project.File}
	for _, t := range p.Tables {
		if !found.tables[t] {
			continue
		}
		if s.tables = append(s.tables, t.Name); (len(t.Columns) > 0 || t.Of != nil) && !slices.Contains(names, t.Definition) {
			names = append(names, t.Definition)
		}
	}
	for definition := range found.definitions {
		if definition != main {
			names = append(names, definition.File)
		}
	}
	var sources []*project.Source
	for _, source := range p.Sources {
		if !found.sources[source] {
			continue
		}
		if sources = append(sources, source); !source.Written {
			s.data = append(s.data, source.Location.Value)
		}
		if source.Written || source.Definition != source.Location.Value {
			names = append(names, source.Definition)
		}
	}
	slices.Sort(names[2:])
	slices.Sort(s.data)
	for _, name := range names {
		content, err := fs.ReadFile(w.Files, name)
		if err != nil {
			return nil, diag.Span{File: name}.Errorf(diag.File, "%v", err)
		}
		s.files = append(s.files, bundled{name, string(content)})
	}
	if problems := secretsIn(p, s.files, sources); len(problems) > 0 {
		return nil, problems
	}
	return s.render(), nil
}
