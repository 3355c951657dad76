package plan

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/format/output"
	"penstock/internal/jinja"
	"penstock/internal/node"
	"penstock/internal/project"
	"penstock/internal/source"
)

func (c *Compiler) compileExport(ctx context.Context, n names, definition *node.Definition) {
	step, export := n.step, definition.Export
	if n.in.pipe.Template {
		c.fail(step, definition.Settings.Key.Errorf(diag.Forbidden, "a template cannot export, since each of its uses would write the same file").
			Hintf("expose the rows under `outputs`, and export them in the pipe"))
		return
	}
	step.Export = &Export{}
	if problem := c.locateExport(step, export); problem != nil {
		c.fail(step, problem)
	}
	for _, sheet := range export.Sheets {
		if input := n.from(ctx, sheet.From).Step; input != nil {
			step.Inputs, step.Export.Sheets = append(step.Inputs, input), append(step.Export.Sheets, cmp.Or(sheet.Name.Value, output.DefaultSheet))
		}
	}
	if named := export.Sheets[0].Name; named.Value != "" && len(step.Problems) == 0 {
		if err := step.Export.Format.CheckSheets(step.Export.Sheets); err != nil {
			c.fail(step, named.Errorf(diag.YAML, "%v", err))
		}
	}
	c.seal(step, step.Export.Shown, step.Export.Sheets, export.CSV, output.Version)
}

func (c *Compiler) locateExport(step *Step, export *node.Export) *diag.Diagnostic {
	written, problem := jinja.Path(export.File, c.fixed)
	if problem != nil {
		return problem
	}
	file, problem := project.CheckPath(written)
	if problem != nil {
		return problem
	}
	absolute := filepath.Join(c.root, file)
	actual, _ := filepath.Rel(resolved(c.root), resolved(absolute)) // both are absolute
	if project.Reserved(file) || project.Reserved(actual) {
		return written.Errorf(diag.Forbidden, "an export cannot write %q, which is among the project's sources and definitions", file).
			Hintf("write to a folder such as out/; to read these rows from another pipe, use `share:`")
	}
	format, err := output.ForFile(file, export.CSV)
	if err != nil {
		return written.Errorf(diag.YAML, "%v", err)
	}
	if info, err := os.Stat(absolute); err == nil && info.IsDir() {
		return written.Errorf(diag.File, "%q is a folder", file)
	}
	step.Export, step.Place = &Export{Path: absolute, Shown: file, Format: format}, written
	return nil
}

// guardDestinations refuses an export onto a source, or onto another export. It needs the whole
// project compiled, since any pipe may read a file by its path.
func (c *Compiler) guardDestinations(steps []*Step) {
	// Letter case is ignored, as many file systems do.
	key := func(path string) string { return strings.ToLower(resolved(path)) }
	read := map[string]bool{}
	var patterns []*source.Source
	for _, step := range slices.Concat(slices.Collect(maps.Values(c.sources)), slices.Collect(maps.Values(c.files))) {
		if step.Source == nil {
			continue
		}
		for _, file := range step.Source.Files {
			read[key(file.Path)] = true
		}
		if step.Source.Pattern != "" {
			patterns = append(patterns, step.Source)
		}
	}
	written := map[string]*Step{}
	for _, step := range steps {
		if step.Export == nil || step.Export.Path == "" {
			continue
		}
		path := key(step.Export.Path)
		if read[path] || slices.ContainsFunc(patterns, func(s *source.Source) bool { return s.Matches(step.Export.Shown) }) {
			c.fail(step, step.Place.Errorf(diag.Forbidden, "an export cannot write %q, which is a source", step.Export.Shown).
				Hintf("write to another file; to read these rows from another pipe, use `share:`"))
		} else if other := written[path]; other != nil {
			problem := step.Place.Errorf(diag.Name, "%s and %s both write %q", other.Name, step.Name, step.Export.Shown)
			c.fail(step, problem)
			c.fail(other, problem)
		}
		written[path] = step
	}
}
