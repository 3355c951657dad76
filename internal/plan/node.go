package plan

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/jinja"
	"penstock/internal/node"
	"penstock/internal/quote"
	"penstock/internal/source"
	"penstock/internal/sqlast"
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

// compileQuery parses sql, and rewrites each table name in it to that of the step that it means.
func (c *Compiler) compileQuery(ctx context.Context, n names, sql diag.Text, values jinja.Bindings) {
	step := n.step
	query, err := sqlast.Parse(ctx, c.engine, sql)
	if err != nil {
		c.fail(step, err)
		return
	}
	for _, name := range slices.Sorted(maps.Keys(query.Params)) {
		if _, ours := values[name]; !ours {
			c.fail(step, query.Params[name].Errorf(diag.Forbidden, "SQL placeholders are not allowed").Hintf("declare a param, and write {{ NAME }}"))
		}
	}
	var spliced diag.Builder
	from := 0
	for _, table := range query.Tables {
		written := query.SQL.Slice(table.Start, table.End)
		input := n.resolve(ctx, table, written, values)
		if input == nil || table.Start < from {
			continue
		}
		if slices.ContainsFunc(query.CTEs, func(cte string) bool { return strings.EqualFold(quote.Name(cte), input.Table) }) &&
			!strings.EqualFold(quote.Name(table.Path[0]), input.Table) {
			c.fail(step, written.Errorf(diag.Name, "a CTE named %s hides this table", input.Table).Hintf("rename the CTE"))
		}
		step.Inputs = append(step.Inputs, input)
		if replacement := replacementFor(table, input, query.SQL.Value[table.End:]); replacement != "" {
			spliced.Add(query.SQL.Slice(from, table.Start))
			spliced.Add(written.Becomes(replacement))
			from = table.End
		}
	}
	spliced.Add(query.SQL.Slice(from, len(query.SQL.Value)))
	step.SQL, step.Traits, step.Values = spliced.Text(), query.Traits, jinja.Bindings{}
	// Some values went into the arguments of a call, or belong to another statement of the node.
	for _, token := range sqltext.Code(step.SQL.Value) {
		if binding, ok := values[token.Text[1:]]; ok && token.Kind == sqltext.Param {
			step.Values[token.Text[1:]] = binding
		}
	}
	c.seal(step, query.Hash)
}

// replacementFor is empty when the name is right as written.
func replacementFor(table sqlast.Table, input *Step, after string) string {
	written := table.Path[len(table.Path)-1]
	alias := written
	if input.File != nil && path.Clean(written) == input.File.Shown {
		alias, _ = source.Name(written) // as in DuckDB, 'data/orders.csv' may be called orders
	}
	replacement := input.Table
	if table.NeedsAlias && !strings.EqualFold(quote.Name(alias), input.Table) {
		replacement += " AS " + quote.Name(alias)
	} else if !table.Call && strings.EqualFold(quote.Name(written), input.Table) {
		return ""
	}
	if strings.HasPrefix(after, `"`) {
		replacement += " " // two quotes in a row would be one escaped quote
	}
	return replacement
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
	if sql := check.Query.SQL; len(check.Query.Inputs) == 1 && len(check.Query.Problems) == 0 {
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
