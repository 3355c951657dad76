package plan

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/jinja"
	"penstock/internal/node"
	"penstock/internal/quote"
	"penstock/internal/sqltext"
)

// Check is a test or a message of a node.
type Check struct {
	node.Test
	// Query selects what fails, or the messages.
	Query *Step
	// Scan is set if the test looks at one row at a time, and can share a scan with its like.
	Scan *Scan
	// Screens run in place of Query. One that gives no row shows that Query would give none.
	Screens []*Step
}

// Scan is a row test: the rows of From that match Where fail.
type Scan struct {
	From  string
	Where diag.Text
}

// Fused is what a statement computes for the check: its surest screen, or else its query.
func (c *Check) Fused() *Step {
	if len(c.Screens) > 0 {
		return c.Screens[len(c.Screens)-1]
	}
	return c.Query
}

// ScreensApart reports whether the screens read only a columnar file, and so gain nothing by being fused.
func (c *Check) ScreensApart() bool {
	return len(c.Screens) > 0 && c.Fused().Inputs[0].Source != nil && !c.Fused().Inputs[0].Source.Text()
}

func (c *Compiler) newCheck(owner *Step, test node.Test) *Check {
	check := &Check{Test: test, Query: c.testStep(owner, test)}
	for n := 2; slices.ContainsFunc(owner.Checks, func(other *Check) bool { return other.Name == check.Name }); n++ {
		check.Name = fmt.Sprintf("%s_%d", test.Name, n)
	}
	return check
}

// testStep leaves the test's name out, so that renaming a test does not run it again.
func (c *Compiler) testStep(owner *Step, test node.Test) *Step {
	step := c.newStep(owner.Name+" test", test.Place)
	step.Pipe, step.Node, step.Within = owner.Pipe, owner.Node, owner.Within
	return step
}

func (c *Compiler) compileCheck(ctx context.Context, in *instance, owner *Step, test node.Test, values jinja.Bindings) *Check {
	check := c.newCheck(owner, test)
	scope := names{c: c, in: in, step: check.Query, owner: owner}
	if test.Condition.Value == "" && !test.Templated {
		c.compileQuery(ctx, scope, test.SQL, values)
		return check
	}
	condition := test.Condition
	if test.Templated {
		var problem *diag.Diagnostic
		if condition, problem = jinja.SQL(condition, c.scope(in), values); problem != nil {
			c.fail(check.Query, problem)
			return check
		}
	}
	alias := test.Place.Becomes(quote.Name(in.pipe.Nodes[len(in.steps)].Name.Value))
	c.compileFilter(ctx, scope, alias, condition, diag.Text{}, values)
	from := owner.Rows().Table + " AS " + alias.Value
	if sql := check.Query.SQL; slices.Equal(check.Query.Inputs, []*Step{owner.Rows()}) && len(check.Query.Problems) == 0 {
		start := strings.Index(sql.Value, from) + len(from) + len(" WHERE ")
		check.Scan = &Scan{From: from, Where: sql.Slice(start, len(sql.Value))}
	}
	return check
}

// compileFilter compiles a query of the owner's rows that match a condition, with clauses after it.
func (c *Compiler) compileFilter(ctx context.Context, n names, alias, condition, clauses diag.Text, values jinja.Bindings) {
	if !sqltext.Balanced(condition.Value) || len(sqltext.Code(condition.Value)) == 0 {
		c.fail(n.step, condition.Errorf(diag.Syntax, "expected one condition, with its parentheses balanced"))
		return
	}
	c.compileQuery(ctx, n, condition.Format("SELECT * FROM "+quote.Name(node.Output)+" AS %s WHERE (%s\n)%s", alias, condition, clauses), values)
}
