package sqlast

import (
	"slices"
	"strings"
)

// rowClauses choose or order rows, and so cannot change a column's type.
var rowClauses = set(`where_clause having qualify condition modifiers`)

// arithmetic operators take their type from their operands' types alone.
var arithmetic = set(`+ - * / // % || ~~ !~~ ~~* !~~*`)

// Typing lists the parameters whose value may decide the type of a column, as in round(price, $digits).
// Where it is unsure, it lists one.
func (q *Query) Typing() []string {
	t := typing{query: q, constants: map[string]bool{}}
	t.visit(map[string]any(q.root))
	slices.Sort(t.params)
	return slices.Compact(t.params)
}

type typing struct {
	query  *Query
	params []string
	// constants are the aliases of select items that read no column. The binder puts such an item in its alias's place.
	constants map[string]bool
}

// visit reports whether an expression reads a column. If not, the binder can fold it, with the parameters returned.
func (t *typing) visit(node any) (folded []string, reads bool) {
	switch n := node.(type) {
	case []any:
		for _, item := range n {
			inner, innerReads := t.visit(item)
			folded, reads = append(folded, inner...), reads || innerReads
		}
	case map[string]any:
		if tree(n).text("class") != "" {
			return t.expression(n)
		}
		// A function's argument and a CASE's branch are parts of an expression, with no class of their own.
		if (n["expression"] != nil || n["then_expr"] != nil) && n["type"] == nil {
			return t.visit([]any{n["expression"], n["when_expr"], n["then_expr"]})
		}
		t.clauses(n)
	}
	return folded, reads
}

func (t *typing) clauses(n tree) {
	for _, item := range n.children("select_list") {
		alias := strings.ToLower(item.text("alias"))
		folded, reads := t.expression(item)
		if t.constants[alias] = t.constants[alias] || !reads; t.query.Columns[alias] {
			t.params = append(t.params, folded...)
		}
	}
	for key, child := range n {
		if key != "select_list" && !rowClauses[key] {
			folded, _ := t.visit(child)
			t.params = append(t.params, folded...)
		}
	}
}

func (t *typing) expression(n tree) (folded []string, reads bool) {
	class := n.text("class")
	switch class {
	case "PARAMETER":
		return []string{n.text("identifier")}, false
	case "COLUMN_REF":
		path := n.texts("column_names")
		return nil, len(path) > 1 || !t.constants[strings.ToLower(path[0])]
	}
	for _, child := range n {
		inner, innerReads := t.visit(child)
		folded, reads = append(folded, inner...), reads || innerReads
	}
	steady := slices.Contains([]string{"CAST", "COMPARISON", "BETWEEN", "CONJUNCTION", "CASE"}, class) ||
		(class == "FUNCTION" && arithmetic[n.text("function_name")]) ||
		(class == "OPERATOR" && (strings.HasPrefix(n.text("type"), "OPERATOR_") || strings.HasPrefix(n.text("type"), "COMPARE_")))
	if !steady {
		t.params = append(t.params, folded...)
	}
	if reads || !steady {
		return nil, reads
	}
	return folded, false
}
