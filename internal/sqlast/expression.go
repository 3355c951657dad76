package sqlast

import (
	"context"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/sqltext"
)

// WindowName is the window that Windowed puts calls in.
const WindowName = "w"

// longestPlainList is how many operands an IN may have before the engine makes a join of it.
const longestPlainList = 5

// Expression is a setting that must be exactly one expression over a table's columns.
type Expression struct {
	SQL diag.Text
	// Grouped allows aggregates and windows.
	Grouped bool

	// The rest is set by ParseExpressions.

	Volatile bool
	// NeedsOrder means that it has a function such as rank or lag, with no order of its own.
	NeedsOrder bool
	// Reorders means that it has an IN which the engine runs as a join, and so may not keep the rows' order.
	Reorders bool
	// EarlyColumn is set if the whole of it is a Call of that column.
	EarlyColumn string
}

// ParseExpressions checks the expressions with one call of the engine, and trims each so that it can
// stand between parentheses. The error is a diag.List unless the engine itself failed.
func ParseExpressions(ctx context.Context, engine *duck.Engine, expressions []*Expression) (*Query, error) {
	var problems diag.List
	items := make([]diag.Text, len(expressions))
	for i, e := range expressions {
		if problem := e.trim(); problem != nil {
			problems = append(problems, problem)
		}
		items[i] = e.SQL.Format("(%s)", e.SQL)
	}
	if len(problems) > 0 {
		return nil, problems
	}
	query, err := Parse(ctx, engine, items[0].Format("SELECT %s WINDOW "+WindowName+" AS ()", diag.Join(items, ", ")))
	if diag.In(err) != nil && len(items) > 1 {
		return nil, eachAlone(ctx, engine, expressions, err)
	} else if err != nil {
		return nil, cutShort(items[0], err)
	}
	w, parsed := &walker{query: query}, query.root.children("select_list")
	if len(parsed) != len(items) || query.root.child("from_table").text("type") != "EMPTY" {
		return nil, diag.List{items[0].Errorf(diag.Forbidden, "only one expression is allowed here")}
	}
	for i, item := range parsed {
		w.confine(expressions[i], item)
		alone := walker{query: &Query{Params: map[string]diag.Text{}, Columns: map[string]bool{}}}
		if query.Volatile && len(w.problems) == 0 {
			alone.walk(item, nil)
		}
		expressions[i].Volatile = alone.query.Volatile
		if column := columnUnder(item); len(column) == 1 && item.text("class") == "FUNCTION" {
			expressions[i].EarlyColumn = column[0]
		}
	}
	if len(w.problems) > 0 {
		return nil, w.problems.Sorted()
	}
	query.Reduces, query.Joins = false, false
	return query, nil
}

// cutShort rewords an error at the closing parenthesis, which the author never wrote.
func cutShort(wrapped diag.Text, err error) error {
	for _, problem := range diag.In(err) {
		if strings.HasSuffix(problem.Message, `near ")"`) && problem.Span == At(wrapped, len(wrapped.Value)-1, 1).Span() {
			problem.Message = "the expression ends too soon"
		}
	}
	return err
}

// eachAlone reports every expression that is wrong, where the parser stops at the first.
func eachAlone(ctx context.Context, engine *duck.Engine, expressions []*Expression, together error) error {
	var problems diag.List
	for _, e := range expressions {
		_, err := ParseExpressions(ctx, engine, []*Expression{e})
		problems = append(problems, diag.In(err)...)
	}
	if len(problems) == 0 {
		return together
	}
	return problems
}

func (e *Expression) trim() *diag.Diagnostic {
	if all := sqltext.Scan(e.SQL.Value); len(all) > 0 && all[len(all)-1].Open && !strings.HasPrefix(all[len(all)-1].Text, "--") {
		return At(e.SQL, all[len(all)-1].Start, 1).Errorf(diag.Syntax, "this quote or comment is never closed")
	}
	tokens := sqltext.Code(e.SQL.Value)
	if len(tokens) == 0 {
		return e.SQL.Errorf(diag.Syntax, "expected an expression, but it is empty")
	}
	if !sqltext.Balanced(e.SQL.Value) {
		return e.SQL.Errorf(diag.Syntax, "expected one expression, with its parentheses balanced")
	}
	depth := 0
	for _, token := range tokens {
		switch {
		case token.Is("(", "[", "{"):
			depth++
		case token.Is(")", "]", "}"):
			depth--
		case token.Is(";"), token.Is(",") && depth == 0:
			return e.SQL.Slice(token.Start, token.End).Errorf(diag.Forbidden, "only one expression is allowed here")
		}
	}
	e.SQL = e.SQL.Slice(tokens[0].Start, tokens[len(tokens)-1].End)
	e.SQL = respell(e.SQL, sqltext.Code(e.SQL.Value))
	return nil
}

// confine refuses what would read another table, or change the number of rows or of columns.
func (w *walker) confine(e *Expression, node any) {
	switch n := node.(type) {
	case []any:
		for _, item := range n {
			w.confine(e, item)
		}
	case map[string]any:
		w.confine(e, tree(n))
	case tree:
		name := strings.ToLower(n.text("function_name"))
		switch class := n.text("class"); {
		case class == "SUBQUERY" && listsValues(n.child("subquery").child("node")):
			e.Reorders = true
			w.confine(e, n["child"])
			return
		case n.text("type") == "COMPARE_IN", n.text("type") == "COMPARE_NOT_IN":
			e.Reorders = e.Reorders || len(n.children("children")) > longestPlainList
		case class == "SUBQUERY":
			w.refuseIn(e, n, "an expression cannot hold a subquery").Hintf("bring the other table in with a join or a lookup, or write a sql node")
			return
		case class == "STAR", class == "POSITIONAL_REFERENCE":
			w.refuseIn(e, n, "an expression names its columns, so it cannot use *, COLUMNS or #")
		case class == "WINDOW" && e.Grouped && n.text("schema") != "":
			w.refuseIn(e, n, "a window cannot call "+name+" after a dot").Hintf("write %s(%s)", name, n.text("schema"))
		case class == "WINDOW" && e.Grouped:
			e.NeedsOrder = e.NeedsOrder || (windowFunctions[name] && n["orders"] == nil && n["partitions"] == nil)
		case unnesting[name]:
			w.refuseIn(e, n, name+" would add rows").Hintf("use an unnest node")
		case class == "WINDOW", windowFunctions[name], aggregateFunctions[name] && !e.Grouped:
			w.refuseIn(e, n, strings.TrimSuffix(name, "_star")+" works on many rows, and this expression on one").Hintf("use an aggregate or a window node")
		}
		for _, child := range n {
			w.confine(e, child)
		}
	}
}

// listsValues recognises what IN {{ list }} expands to.
func listsValues(selection tree) bool {
	items := selection.children("select_list")
	if len(items) != 1 || items[0].text("function_name") != "unnest" || len(items[0].children("arguments")) != 1 ||
		selection.child("from_table").text("type") != "EMPTY" || len(selection.child("cte_map")) > 0 || len(selection) != 5 {
		return false
	}
	list := constant(items[0].children("arguments")[0].child("expression"))
	return list != nil && list.Param != ""
}

func (w *walker) refuseIn(e *Expression, n tree, message string) *diag.Diagnostic {
	problem := w.refuse(n, message)
	if start, _ := n.location(); start < 0 {
		problem.Span = e.SQL.Span()
	}
	return problem
}
