package plan

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/fit"
	"penstock/internal/project"
	"penstock/internal/source"
	"penstock/internal/table"
	"penstock/internal/tabular"
)

// Destination is the table that a step keeps equal to its one input.
type Destination struct {
	source.Kept
	Pipe       string
	AllowEmpty bool
	// Unreadable are pipes that may be writers too, as their files cannot be read.
	Unreadable []string
}

// TableSpec settles the types of a table's definition. The error is a diag.List if that is at fault.
func TableSpec(ctx context.Context, engine *duck.Engine, t *project.Table) (table.Spec, error) {
	c := &Compiler{engine: engine, types: map[string]string{}} // types need no variables
	if len(t.Problems) > 0 {
		return table.Spec{}, t.Problems
	} else if t.Of != nil {
		return table.QuarantineOf(t.Of.Name), nil
	}
	spec, gathered := table.Spec{Name: t.Name}, &Step{}
	for _, column := range t.Columns {
		declared := c.canonicalType(ctx, gathered, column.Type)
		// What pipes write need not be anything that an event can hold.
		if err := fit.Supports(declared); err != nil && declared != "" && len(t.Writers) == 0 {
			c.fail(gathered, column.Type.Errorf(diag.YAML, "%v", err))
		}
		spec.Columns = append(spec.Columns, tabular.Column{Name: column.Name.Value, Type: declared})
	}
	for _, name := range t.Key {
		column := spec.Columns[tabular.Index(spec.Columns, name.Value)]
		if spec.Key = append(spec.Key, column.Name); column.IsList() || column.Is("STRUCT") || column.Is("MAP") {
			c.fail(gathered, name.Errorf(diag.YAML, "a key cannot be of type %s", column.Type))
		}
	}
	if t.Retention.Keep > 0 && len(gathered.Problems) == 0 {
		var problem *diag.Diagnostic
		if spec.Retention, problem = retentionOf(t.Retention, spec.Columns); problem != nil {
			c.fail(gathered, problem)
		}
	}
	return spec, cmp.Or(ctx.Err(), gathered.Problems.Err())
}

func retentionOf(written project.Retention, columns []tabular.Column) (table.Retention, *diag.Diagnostic) {
	times := slices.DeleteFunc(slices.Clone(columns), func(c tabular.Column) bool {
		return (!c.Is("DATE") && !c.Is("TIMESTAMP")) || (written.Column.Value != "" && !strings.EqualFold(c.Name, written.Column.Value))
	})
	switch {
	case len(times) == 1:
		return table.Retention{Column: times[0], Keep: written.Keep}, nil
	case len(times) == 0:
		return table.Retention{}, written.Place.Errorf(diag.YAML, "a retention needs a DATE or TIMESTAMP column that tells a row's age")
	}
	return table.Retention{}, written.Place.Errorf(diag.YAML, "the table has several dates or times, so it is unclear which tells a row's age").
		Hintf("write `retention: {keep: …, column: %s}`", times[0].Name)
}

// kept opens a table for a step, or else gives the step a problem.
func (c *Compiler) kept(ctx context.Context, step *Step, t *project.Table) (kept source.Kept) {
	var err error
	if kept.Spec, err = TableSpec(ctx, c.engine, t); err == nil && c.Tables != nil {
		kept.Store, err = c.Tables(ctx, c.Environment)
	}
	if err != nil {
		c.fail(step, err)
	}
	for _, pipe := range t.Writers {
		kept.Writers = append(kept.Writers, pipe.Name)
	}
	return kept
}

// table is the step that reads a kept table. It waits for the table's writers in a run, and needs
// them wherever only they can tell its columns.
func (c *Compiler) table(ctx context.Context, t *project.Table, written diag.Text) (*Step, *diag.Diagnostic) {
	if c.unit != nil {
		return c.givenFor(t.Name, written), nil
	} else if step := c.keptTables[t]; step != nil {
		return step, nil
	}
	step := c.newStep(t.Name, diag.Text{})
	kept := c.kept(ctx, step, t)
	if step.Address = "table:" + t.Name; len(step.Problems) > 0 || c.failure != nil {
		return step, nil //nolint:nilerr // the compiler reports its failure at the end
	}
	for _, pipe := range t.Writers {
		if !c.upstream && !c.unwritten(ctx, kept, pipe.Name) {
			continue
		}
		if problem := c.cycle(pipe, t.Name, written); problem != nil {
			return nil, problem.Hintf("a pipe cannot read what it writes, so write to another table")
		}
		step.After = append(step.After, c.instantiate(ctx, pipe, nil).sink)
	}
	step.Source, c.keptTables[t] = &source.Source{Shown: t.Name, Kept: &kept}, step
	c.seal(step, kept.Spec)
	return step, nil
}

// unwritten reports whether a table with no declared columns still lacks this pipe's.
func (c *Compiler) unwritten(ctx context.Context, kept source.Kept, pipe string) bool {
	if len(kept.Columns) > 0 || kept.Store == nil {
		return false
	}
	written, err := kept.Store.Written(ctx, kept.Name)
	if err != nil {
		c.fail(nil, err)
	}
	return !slices.ContainsFunc(written, func(w table.Written) bool { return strings.EqualFold(w.Writer, pipe) })
}

// compileSink adds the step that writes a pipe's output to its table.
func (c *Compiler) compileSink(ctx context.Context, in *instance) {
	to, name := in.pipe.To, "to"
	if in.pipe.Node(name) >= 0 {
		name = "to table"
	}
	step := c.newStep(in.name+"."+name, to.Table)
	step.Pipe, step.Node, step.Gate = in.home, name, in.gate
	if in.sink, in.all = step, append(in.all, step); in.gate != nil {
		return
	}
	step.Inputs = []*Step{in.output}
	step.To = &Destination{Kept: c.kept(ctx, step, c.project.Table(to.Table.Value)), Pipe: in.pipe.Name, AllowEmpty: to.AllowEmpty}
	for _, pipe := range c.project.Pipes {
		if len(pipe.Problems) > 0 {
			step.To.Unreadable = append(step.To.Unreadable, pipe.Name)
		}
	}
	c.seal(step, strings.ToLower(to.Table.Value))
}

// Writers plans only the pipes that write to a table, on the other tables as they are.
func (c *Compiler) Writers(ctx context.Context, t *project.Table) (*Plan, error) {
	p := &Plan{}
	for _, pipe := range t.Writers {
		p.Goals = append(p.Goals, c.instantiate(ctx, pipe, nil).sink)
	}
	p.Steps = Closure(p.Goals...)
	return p, c.failed(ctx)
}

// Stages cuts the steps where one reads a table that another writes. A stage's keys are known only once those before it have run.
func (p *Plan) Stages() [][]*Step {
	stages, of := [][]*Step{nil}, map[*Step]int{}
	for _, step := range p.Steps {
		for _, need := range step.Needs() {
			if of[step] = max(of[step], of[need]); step.Source != nil {
				of[step] = max(of[step], of[need]+1)
			}
		}
		if of[step] == len(stages) {
			stages = append(stages, nil)
		}
		stages[of[step]] = append(stages[of[step]], step)
	}
	return stages
}
