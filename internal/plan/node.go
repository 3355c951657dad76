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

func (c *Compiler) compileNode(ctx context.Context, in *instance, step *Step, definition node.Definition) {
	values, tests := jinja.Bindings{}, definition.Tests
	if definition.Export != nil {
		c.compileExport(ctx, in, step, definition)
	} else if expanded, problem := jinja.SQL(definition.SQL, c.scope(in), values); problem != nil {
		c.fail(step, problem)
	} else {
		query, inline, problems := node.Sections(expanded)
		step.Problems, tests = problems, slices.Concat(tests, inline)
		c.compileQuery(ctx, names{c: c, in: in, step: step}, query, values)
	}
	for _, test := range tests {
		check := c.compileCheck(ctx, in, step, test, values)
		step.Checks, step.Problems = append(step.Checks, check), append(step.Problems, check.Query.Problems...)
	}
	for _, problem := range step.Problems {
		problem.Node = step.Name
	}
}

func (c *Compiler) scope(in *instance) jinja.Scope {
	return jinja.Scope{Params: in.params, Fixed: c.fixed, Tables: map[string]string{"output": node.Output}}
}

func (c *Compiler) compileCheck(ctx context.Context, in *instance, owner *Step, test node.Test, values jinja.Bindings) *Check {
	// The name stays out of the query, so that renaming a test does not run it again.
	check := &Check{Test: test, Query: c.newStep(owner.Name+" test", test.Place)}
	check.Query.Pipe, check.Query.Node = owner.Pipe, owner.Node
	for n := 2; slices.ContainsFunc(owner.Checks, func(other *Check) bool { return other.Name == check.Name }); n++ {
		check.Name = fmt.Sprintf("%s_%d", test.Name, n)
	}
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
	alias := test.Place.Becomes(quote.Name(owner.Node))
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
