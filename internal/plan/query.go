package plan

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/jinja"
	"penstock/internal/quote"
	"penstock/internal/source"
	"penstock/internal/sqlast"
)

// splice replaces the bytes from start to end of a query, unless its text is empty.
type splice struct {
	start, end int
	text       string
}

// compileQuery parses sql, and rewrites each table name in it to that of the step that it means.
// The rest stays as the user wrote it, so that errors and plans show their own SQL.
func (c *Compiler) compileQuery(ctx context.Context, n names, sql diag.Text, values jinja.Bindings) {
	step := n.step
	query, err := sqlast.Parse(ctx, c.engine, sql)
	if err != nil {
		c.fail(step, err)
		return
	}
	c.refusePlaceholders(step, query.Params, values)
	kept := &parsed{Query: query}
	fileColumns := map[*sqlast.Table]string{}
	for i, table := range query.Tables {
		written := query.SQL.Slice(table.Start, table.End)
		input := n.resolve(ctx, table, written, values)
		if input == nil {
			continue
		}
		alias := aliasOf(table, input)
		if input.Source != nil && input.Source.Pattern != "" && query.Columns[source.FileColumn] {
			input, fileColumns[&query.Tables[i]] = c.withFileColumn(input), quote.Name(alias)+"."+source.FileColumn
		}
		replacement := replacementFor(table, alias, input, query.SQL.Value[table.End:])
		if replacement != "" && slices.ContainsFunc(query.CTEs, func(cte string) bool { return strings.EqualFold(quote.Name(cte), input.Table) }) {
			// A template's author cannot know what its input is called, so the table gets another name.
			unhidden := c.beside(step, alias)
			c.passOn(unhidden, input)
			input, replacement = unhidden, replacementFor(table, alias, unhidden, query.SQL.Value[table.End:])
		}
		step.Inputs, kept.aliases = append(step.Inputs, input), append(kept.aliases, alias)
		kept.names = append(kept.names, splice{table.Start, table.End, replacement})
	}
	if len(query.Early) > 0 && len(fileColumns) == 0 {
		step.parsed = kept
	}
	splices := slices.Concat(kept.names, insertions(query.Hide(source.FileColumn, fileColumns)))
	step.SQL, step.Traits = apply(query.SQL, splices), query.Traits
	// Some values went into the arguments of a call, or belong to another statement of the node.
	step.Values = values.UsedIn(step.SQL.Value)
	c.seal(step, query.Hash)
}

// refusePlaceholders catches a $name or a ? that the user wrote, for which no value is bound.
func (c *Compiler) refusePlaceholders(step *Step, params map[string]diag.Text, values jinja.Bindings) {
	for _, name := range slices.Sorted(maps.Keys(params)) {
		if _, ours := values[name]; !ours {
			c.fail(step, params[name].Errorf(diag.Forbidden, "SQL placeholders are not allowed").Hintf("declare a param, and write {{ NAME }}"))
		}
	}
}

func insertions(edits []sqlast.Edit) (splices []splice) {
	for _, edit := range edits {
		splices = append(splices, splice{edit.At, edit.At, edit.Text})
	}
	return splices
}

func apply(sql diag.Text, splices []splice) diag.Text {
	slices.SortFunc(splices, func(a, b splice) int { return cmp.Compare(a.start, b.start) })
	var spliced diag.Builder
	from := 0
	for _, s := range splices {
		if s.text != "" && s.start >= from {
			spliced.Add(sql.Slice(from, s.start))
			spliced.Add(sql.Slice(s.start, s.end).Becomes(s.text))
			from = s.end
		}
	}
	spliced.Add(sql.Slice(from, len(sql.Value)))
	return spliced.Text()
}

// aliasOf is what the query calls the table. As in DuckDB, 'data/orders.csv' is called orders.
func aliasOf(table sqlast.Table, input *Step) string {
	alias := table.Path[len(table.Path)-1]
	if input.Source != nil && path.Clean(alias) == input.Source.Shown {
		alias, _ = source.Name(alias)
	}
	return cmp.Or(table.Alias, alias)
}

// replacementFor is empty when the name is right as written.
func replacementFor(table sqlast.Table, alias string, input *Step, after string) string {
	replacement := input.Table
	if table.NeedsAlias && !strings.EqualFold(quote.Name(alias), input.Table) {
		replacement += " AS " + quote.Name(alias)
	} else if !table.Call && strings.EqualFold(quote.Name(table.Path[0]), input.Table) {
		return ""
	}
	if strings.HasPrefix(after, `"`) {
		replacement += " " // two quotes in a row would be one escaped quote
	}
	return replacement
}
