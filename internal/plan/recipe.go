package plan

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/jinja"
	"penstock/internal/node"
	"penstock/internal/source"
	"penstock/internal/spec"
	"penstock/internal/sqlast"
)

const rejects = "rejects"

// Making is how a step's SQL is written, once the columns of its tables are known. Its settings
// and its inputs' keys decide that SQL, so a step has its key before any source is opened.
type Making struct {
	node.Select
	Tables map[node.Port]Connected
	Place  diag.Text
	Today  string
	// Caution is a warning to give when the step is bound.
	Caution string
	// Hoisting is known once the SQL is.
	node.Hoisting

	// wholeRows means that an expression may read the input's row as one value.
	wholeRows bool
}

// Connected is a step, with the name by which a node reads it.
type Connected struct {
	*Step
	Alias string
}

// cooking turns the SELECTs of one node's recipe into steps.
type cooking struct {
	*node.Recipe
	c      *Compiler
	owner  *Step
	inputs []node.Port
	shared Making
	values jinja.Bindings
}

func (c *Compiler) compileRecipe(ctx context.Context, n names, d *node.Definition, values jinja.Bindings) {
	step := n.step
	tables := []Connected{n.from(ctx, d.From)}
	for _, table := range d.Settings.Find(spec.Table) {
		tables = append(tables, n.from(ctx, table.Text))
	}
	for _, declared := range d.Settings.Find(spec.SQLType) {
		declared.Text = declared.Text.Becomes(c.canonicalType(ctx, step, declared.Text))
	}
	recipe, err := d.Recipe(ctx, c.engine)
	if err != nil {
		c.fail(step, err)
		return
	}
	if c.refusePlaceholders(step, recipe.Params, values); len(step.Problems) > 0 || c.failure != nil {
		return
	}
	k := &cooking{Recipe: recipe, c: c, owner: step, values: maps.Clone(values), shared: Making{Tables: map[node.Port]Connected{}, Place: d.Settings.Key}}
	for i, table := range tables {
		if table.Source != nil && table.Source.Pattern != "" && recipe.Columns[source.FileColumn] {
			table.Step = c.withFileColumn(table.Step)
		}
		k.inputs, k.shared.Tables[node.Port(i)] = append(k.inputs, node.Port(i)), table
	}
	k.shared.wholeRows = recipe.Columns[strings.ToLower(tables[0].Alias)]
	if recipe.UsesToday {
		k.shared.Today = k.values.Add("run.date", c.fixed["run.date"])
	}
	traits := recipe.Traits
	traits.Sorted = traits.Sorted || (tables[0].Sorted && recipe.Order != node.Shuffles)
	step.orderFrom(tables[0].Step, traits.Sorted, recipe.Order != node.Keeps)
	if recipe.Stage != nil {
		stage := k.fill(c.beside(step, "groups"), *recipe.Stage, "stage")
		stage.Traits, traits = traits, sqlast.Traits{Reduces: true, Sorted: traits.Sorted}
		stage.Sorted, k.shared.Tables[node.Staged] = false, Connected{stage, "groups"}
		n.in.all, step.inner = append(n.in.all, stage), []*Step{stage}
	}
	k.shared.Tables[node.Kept] = Connected{step, step.Node}
	k.fill(step, recipe.Rows, "rows").Traits = traits
	if culprit := tables[0].shuffledBy; culprit != nil && recipe.FollowsOrder != "" {
		step.Making.Caution = fmt.Sprintf("its rows depend on the order of its input, which is not fixed after node %q; %s", culprit.Node, recipe.FollowsOrder)
	}
	step.outputs = k.outputs()
	for _, notice := range recipe.Notices {
		step.Checks = append(step.Checks, k.notice(notice))
	}
}

// fill makes the step one of the recipe's SELECTs.
func (k *cooking) fill(step *Step, s node.Select, role string) *Step {
	making := k.shared
	if making.Select, making.Tables = s, map[node.Port]Connected{}; s.Reads == nil {
		making.Reads = k.inputs
	}
	for _, port := range slices.Concat(making.Reads, making.Sees) {
		making.Tables[port] = k.shared.Tables[port]
	}
	for _, port := range making.Reads {
		step.Inputs = append(step.Inputs, making.Tables[port].Step)
	}
	step.Making, step.Values = &making, k.values
	// A table's alias can appear in the rows, as a union's label does.
	aliases := make([]string, len(k.inputs))
	for i, port := range k.inputs {
		aliases[i] = k.shared.Tables[port].Alias
	}
	k.c.seal(step, k.Hash, making.Place.Value, role, aliases, making.Today)
	return step
}

func (k *cooking) notice(notice node.Notice) *Check {
	check := k.c.newCheck(k.owner, notice.Test)
	k.fill(check.Query, notice.Select, notice.Name).Owner = k.owner
	for _, screen := range notice.Screens {
		step := k.fill(k.c.testStep(k.owner, notice.Test), screen, notice.Name+" screen")
		step.Owner, check.Screens = k.owner, append(check.Screens, step)
	}
	return check
}

// rejectsAreTheRest reports whether they are worked out from the node's own rows.
func (k *cooking) rejectsAreTheRest() bool { return slices.Contains(k.Rejects.Reads, node.Kept) }

func (k *cooking) outputs() outputs {
	made := map[bool]*Step{}
	return func(name diag.Text, forItsTest bool) (*Step, *diag.Diagnostic) {
		switch {
		case !strings.EqualFold(name.Value, rejects):
			problem := name.Errorf(diag.Name, "node %q has no output named %q", k.owner.Node, name.Value)
			if k.Rejects != nil {
				problem.Hintf("did you mean %q?", rejects)
			}
			return nil, problem
		case k.Rejects == nil:
			return nil, name.Errorf(diag.Name, "node %q turns no rows away, so it has no rejects", k.owner.Node).Hintf("%s", k.NoRejects)
		case forItsTest && k.rejectsAreTheRest():
			return nil, name.Errorf(diag.Name, "these rejects follow from the node's own rows, so its tests cannot read them").
				Hintf("put the test on a node below")
		case made[forItsTest] != nil:
			return made[forItsTest], nil
		}
		shown, input := rejects, k.shared.Tables[node.Input].Step
		if forItsTest {
			shown += " for its tests"
		}
		step := k.fill(k.c.beside(k.owner, shown), *k.Rejects, rejects)
		step.Owner, step.Gate, made[forItsTest] = k.owner, k.owner.Gate, step
		step.Sorted = input.Sorted && !k.rejectsAreTheRest()
		step.orderFrom(input, step.Sorted, k.Order != node.Keeps || k.rejectsAreTheRest())
		if k.c.unit == nil && !forItsTest {
			step.After = []*Step{k.owner}
		}
		return step, nil
	}
}
