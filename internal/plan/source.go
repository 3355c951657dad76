package plan

import (
	"context"
	"path/filepath"
	"slices"

	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/jinja"
	"penstock/internal/project"
	"penstock/internal/source"
	"penstock/internal/sqlast"
	"penstock/internal/sqltext"
)

func (c *Compiler) source(ctx context.Context, s *project.Source) *Step {
	if step := c.sources[s]; step != nil {
		return step
	}
	if c.unit != nil {
		return c.givenFor(s.Name, s.Location)
	}
	step := c.newStep(s.Name, s.Location)
	if step.Address = "source:" + s.Name; c.sampled {
		step.Sample = s.Sample
	}
	c.sources[s], step.Problems = step, slices.Clone(s.Problems)
	if len(step.Problems) > 0 {
		return step
	}
	settings := source.Settings{Format: s.Format, Latest: s.Latest, Options: s.Options}
	settings.Options.Types = slices.Clone(s.Options.Types)
	for i, declared := range s.Types {
		settings.Options.Types[i].Type = c.canonicalType(ctx, step, declared)
	}
	at := diag.Span{File: s.Definition}
	if s.Written {
		at = s.Location.Span()
	}
	location, problem := c.location(s)
	if problem == nil && s.Remote {
		step.Source, problem = source.Remote(location, settings, at)
	} else if problem == nil {
		step.Source, problem = source.Find(c.root, location, settings, at)
	}
	if problem != nil {
		step.Source = nil
		c.fail(step, problem)
	}
	c.seal(step)
	return step
}

// location is the source's URL, or its path within the project.
func (c *Compiler) location(s *project.Source) (string, *diag.Diagnostic) {
	if !s.Written {
		return s.Location.Value, nil
	}
	if s.Remote {
		expanded, problem := jinja.URL(s.Location, c.fixed)
		return expanded.Value, problem
	}
	expanded, problem := jinja.Path(s.Location, c.fixed)
	if problem != nil {
		return "", problem
	}
	return project.CheckPath(expanded)
}

// sourceAt finds the source that is the file at a path within the project. Its options then hold
// however the file is named.
func (c *Compiler) sourceAt(ctx context.Context, path string) *Step {
	name, _ := source.Name(path)
	if s := c.project.Source(name); s != nil && len(s.Problems) == 0 {
		if own, _ := c.location(s); own == path {
			return c.source(ctx, s)
		}
	}
	return nil
}

// quotedPath resolves FROM 'folder/file.csv'.
func (c *Compiler) quotedPath(ctx context.Context, written diag.Text) (*Step, *diag.Diagnostic) {
	path, problem := project.CheckPath(written)
	if problem != nil {
		if source.IsURL(written.Value) {
			problem.Hintf("SQL never reaches the network: define a source with `url:` in sources/")
		}
		return nil, problem
	}
	if step := c.sourceAt(ctx, path); step != nil {
		return step, nil
	}
	if c.unit != nil {
		return c.givenFor(path, written), nil
	}
	if step := c.files[path]; step != nil {
		return step, nil
	}
	found, problem := source.Find(c.root, path, source.Settings{}, written.Span())
	if problem != nil {
		return nil, problem
	}
	// Only the project's owner, by defining a source, may follow a link out of the project.
	root := resolved(c.root)
	for _, file := range found.Files {
		relative, _ := filepath.Rel(root, resolved(file.Path)) // both are absolute
		if _, problem := project.CheckPath(written.Becomes(relative)); problem != nil {
			return nil, written.Errorf(diag.Forbidden, "%q is a link to a place outside the project", file.Shown).Hintf("define it as a source in sources/")
		}
	}
	if c.files[path] = c.fileStep(found, written); c.sampled {
		c.files[path].Sample = c.project.Sample
	}
	return c.files[path], nil
}

func (c *Compiler) fileStep(found *source.Source, place diag.Text) *Step {
	step := c.newStep(found.Shown, place)
	step.Source, step.Address = found, "source:"+found.Shown
	c.seal(step)
	return step
}

// withFileColumn is the twin of a pattern's step that also tells each row's file.
func (c *Compiler) withFileColumn(pattern *Step) *Step {
	if c.twins[pattern] == nil {
		twin := c.newStep(pattern.Name+" with "+source.FileColumn, pattern.Place)
		twin.Source, twin.WithFile, twin.Sample, twin.Problems = pattern.Source, true, pattern.Sample, pattern.Problems
		c.seal(twin)
		c.twins[pattern], twin.Name, twin.Address = twin, pattern.Name, pattern.Address
	}
	return c.twins[pattern]
}

// canonicalType has the engine spell a declared type, so that only a type ever reaches a reader.
func (c *Compiler) canonicalType(ctx context.Context, step *Step, declared diag.Text) string {
	if known := c.types[declared.Value]; known != "" {
		return known
	}
	query, err := sqlast.Parse(ctx, c.engine, declared.Format("SELECT CAST(NULL AS %s\n)", declared))
	if err == nil && sqltext.Balanced(declared.Value) && len(query.Tables) == 0 {
		if columns, err := c.engine.Shape(ctx, duck.Statement{SQL: "DESCRIBE " + query.SQL.Value}); err == nil {
			c.types[declared.Value] = columns[0].Type
			return columns[0].Type
		}
	}
	c.fail(step, declared.Errorf(diag.YAML, "%q is not a type", declared.Value).
		Suggest(declared.Value, []string{"VARCHAR", "BIGINT", "INTEGER", "DOUBLE", "DECIMAL(18,2)", "BOOLEAN", "DATE", "TIME", "TIMESTAMP", "TIMESTAMPTZ"}))
	return ""
}

// resolved follows the links in as much of the path as exists.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolved(parent), filepath.Base(path))
	}
	return path
}
