package node

import (
	"context"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/digest"
	"penstock/internal/duck"
	"penstock/internal/spec"
	"penstock/internal/sqlast"
	"penstock/internal/sqltext"
)

// Port is a table that a SELECT may read: the node's input, then those that its settings name.
type Port int

// The ports with a name.
const (
	Input Port = 0
	With  Port = 1
	// Kept is the node's own rows, and Staged is those of its stage.
	Kept   Port = -1
	Staged Port = -2
)

// Select is SQL that can be written only when its tables' columns are known.
type Select struct {
	// Reads is nil for every input. Sees adds tables of which only the columns matter.
	Reads, Sees []Port
	// Surveys means that the columns depend on the rows of the first table.
	Surveys bool
	SQL     func(*Builder) diag.Text
}

// Order is what a node does to the order of its input's rows.
type Order int

// Keeping any order through a join or a window costs a sort, so that is done only for one that was asked for.
const (
	Keeps Order = iota
	KeepsIfSorted
	Shuffles
)

// Recipe is all that a node with settings compiles to.
type Recipe struct {
	Rows Select
	// Rejects is nil if no row can be turned away, and NoRejects then tells how to change that.
	Rejects   *Select
	NoRejects string
	// Stage comes before Rows as a step of its own, and takes the recipe's traits.
	Stage   *Select
	Notices []Notice
	sqlast.Traits
	Order Order
	// FollowsOrder, if set, tells how to make the rows independent of the input's order.
	FollowsOrder string
	// UsesToday means that the rows depend on run.date.
	UsesToday bool

	// Hash covers the settings, and Columns holds the names that they use, in lower case.
	Hash    string
	Columns map[string]bool
	// Params are the SQL parameters in its expressions.
	Params map[string]diag.Text
}

// Notice is a message or a test that a kind brings along.
type Notice struct {
	Test
	Select
	// Screens are much cheaper, the cheapest first. Each gives a row whenever Select might.
	Screens []Select
}

// Node is what a recipe is made from: the settings, and the traits of the expressions in them.
type Node struct {
	*spec.Value
	sqlast.Traits

	parsed   map[*spec.Value]*sqlast.Expression
	uses     map[string]bool // the names of columns in its expressions, in lower case
	reorders bool
	problems diag.List
}

func (n *Node) errorf(at diag.Text, format string, args ...any) *diag.Diagnostic {
	n.problems = append(n.problems, at.Errorf(diag.YAML, format, args...))
	return n.problems[len(n.problems)-1]
}

// input is the input of a kind that works row by row.
func (n *Node) input(b *Builder) Table {
	if n.reorders {
		return b.input().keepingOrder()
	}
	return b.input()
}

// Recipe parses the node's expressions and compiles its settings. The error is a diag.List unless
// the engine itself failed.
func (d *Definition) Recipe(ctx context.Context, engine *duck.Engine) (*Recipe, error) {
	n := &Node{Value: d.Settings, parsed: map[*spec.Value]*sqlast.Expression{}}
	query, err := n.parse(ctx, engine)
	if err != nil {
		return nil, err
	}
	recipe := d.Kind.recipe(n)
	if len(n.problems) > 0 {
		return nil, n.problems
	}
	if n.reorders {
		recipe.Order = max(recipe.Order, KeepsIfSorted)
	}
	recipe.Volatile, recipe.OrderDependent = recipe.Volatile || n.Volatile, recipe.OrderDependent || n.OrderDependent
	recipe.Hash, recipe.Columns, recipe.Params = digest.Of(Version, d.Settings.Meaning(), query.Hash), query.Columns, query.Params
	for _, name := range d.Settings.ColumnNames() {
		recipe.Columns[strings.ToLower(name)], recipe.Columns[strings.ToLower(direction.ReplaceAllString(name, "$1"))] = true, true
	}
	return &recipe, nil
}

func (n *Node) parse(ctx context.Context, engine *duck.Engine) (*sqlast.Query, error) {
	var expressions []*sqlast.Expression
	for _, v := range n.Find(spec.Expression, spec.Aggregate, spec.Window) {
		e := &sqlast.Expression{SQL: v.SQL, Grouped: v.Field.Type != spec.Expression}
		if v.Field.Type == spec.Window {
			e.SQL = sqlast.Windowed(e.SQL)
		}
		expressions, n.parsed[v] = append(expressions, e), e
	}
	if len(expressions) == 0 {
		return &sqlast.Query{Columns: map[string]bool{}}, nil
	}
	query, err := sqlast.ParseExpressions(ctx, engine, expressions)
	if err != nil {
		return nil, err
	}
	for v, e := range n.parsed {
		n.reorders = n.reorders || e.Reorders
		// Unlike a column that was looked up, "A" may turn out to be called a.
		if v.SQL = e.SQL; len(sqltext.Code(e.SQL.Value)) == 1 && e.SQL.Value[0] == '"' {
			v.SQL = sql(e.SQL, "(%s)", e.SQL)
		}
	}
	n.Traits, n.uses = query.Traits, query.Columns
	return query, nil
}

// theRest is the input's rows that the node did not keep. It is for a node whose choice of rows
// could differ a second time: the rejects must agree with the one stored answer.
var theRest = &Select{Reads: []Port{Input, Kept}, SQL: func(b *Builder) diag.Text {
	return b.sql("SELECT %s FROM %s\nEXCEPT ALL\nSELECT * FROM %s", b.input().star(), b.input().Name, b.table(Kept).Name)
}}

// splitBy keeps the rows for which a condition is true, and rejects those for which it is false or NULL.
func splitBy(n *Node, condition func(*Builder) diag.Text) Recipe {
	where := func(layout string) Select {
		return Select{SQL: func(b *Builder) diag.Text {
			t := n.input(b)
			b.carry()
			return b.sql("SELECT %s FROM %s\nWHERE "+layout+"%s", t.star(), t.from(), condition(b), t.inOrder())
		}}
	}
	return Recipe{Rows: where("%s"), Rejects: new(where("(%s) IS NOT TRUE"))}
}

// only is the recipe of a kind with one SELECT.
func only(sql func(*Builder) diag.Text) Recipe { return Recipe{Rows: Select{SQL: sql}} }
