package plan

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/jinja"
	"penstock/internal/project"
	"penstock/internal/source"
	"penstock/internal/sqlast"
	"penstock/internal/sqltext"
	"penstock/internal/tabular"
)

func (c *Compiler) source(ctx context.Context, s *project.Source) *Step {
	if step := c.sources[s]; step != nil {
		return step
	}
	step := c.newStep(s.Name, s.File)
	c.sources[s], step.Problems = step, slices.Clone(s.Problems)
	if len(step.Problems) > 0 {
		return step
	}
	options := s.Options
	options.Types = slices.Clone(options.Types)
	for i, declared := range s.Types {
		options.Types[i].Type = c.canonicalType(ctx, step, declared)
	}
	file, problem := c.sourcePath(s)
	at := diag.Span{File: s.Definition}
	if s.Written {
		at = s.File.Span()
	}
	if problem == nil {
		problem = c.attachFile(step, filepath.Join(c.root, file), file, options, at)
	}
	if problem != nil {
		c.fail(step, problem)
	}
	return step
}

func (c *Compiler) sourcePath(s *project.Source) (string, *diag.Diagnostic) {
	if !s.Written {
		return s.File.Value, nil
	}
	expanded, problem := jinja.Path(s.File, c.fixed)
	if problem != nil {
		return "", problem
	}
	return project.CheckPath(expanded)
}

// quotedPath resolves FROM 'folder/file.csv'. A file that is a source is read as that source is.
func (c *Compiler) quotedPath(ctx context.Context, written diag.Text) (*Step, *diag.Diagnostic) {
	file, problem := project.CheckPath(written)
	if problem != nil {
		return nil, problem
	}
	if name, _ := source.Name(file); c.project.Source(name) != nil {
		if own, _ := c.sourcePath(c.project.Source(name)); own == file && len(c.project.Source(name).Problems) == 0 {
			return c.source(ctx, c.project.Source(name)), nil
		}
	}
	if step := c.files[file]; step != nil {
		return step, nil
	}
	// Only the project's owner, by defining a source, may follow a link out of the project.
	absolute := filepath.Join(c.root, file)
	if relative, err := filepath.Rel(resolved(c.root), resolved(absolute)); err != nil || relative != file {
		if _, problem := project.CheckPath(written.Becomes(relative)); problem != nil {
			return nil, written.Errorf(diag.Forbidden, "%q is a link to a place outside the project", file).Hintf("define it as a source in sources/")
		}
	}
	step := c.newStep(file, written)
	if problem := c.attachFile(step, absolute, file, tabular.Options{}, written.Span()); problem != nil {
		return nil, problem
	}
	c.files[file] = step
	return step, nil
}

func (c *Compiler) attachFile(step *Step, absolute, shown string, options tabular.Options, at diag.Span) (problem *diag.Diagnostic) {
	if step.File, problem = source.Find(absolute, shown, options, at); problem != nil {
		return problem
	}
	c.seal(step, step.File.Settings(), step.File.ID)
	if step.size = step.File.ID.Size; !strings.EqualFold(path.Ext(shown), ".csv") {
		step.size *= 4 // about what compression saves
	}
	return nil
}

// canonicalType has the engine spell a declared type, so that only a type ever reaches a reader.
func (c *Compiler) canonicalType(ctx context.Context, step *Step, declared diag.Text) string {
	query, err := sqlast.Parse(ctx, c.engine, declared.Format("SELECT CAST(NULL AS %s\n)", declared))
	if err == nil && sqltext.Balanced(declared.Value) && len(query.Tables) == 0 {
		if columns, err := c.engine.Columns(ctx, duck.Statement{SQL: "DESCRIBE " + query.SQL.Value}); err == nil {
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
