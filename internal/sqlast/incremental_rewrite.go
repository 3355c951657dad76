package sqlast

import (
	"maps"
	"slices"
	"strings"
)

// mentions looks at the plain names in an expression, outside its aggregates.
func (s *splitter) mentions(node any, match func(name string) bool) bool {
	switch n := node.(type) {
	case []any:
		return slices.ContainsFunc(n, func(item any) bool { return s.mentions(item, match) })
	case map[string]any:
		return s.mentions(tree(n), match)
	case tree:
		if n.text("class") == "COLUMN_REF" {
			return match(strings.ToLower(n.texts("column_names")[0]))
		}
		return !isAggregate(n) && s.mentions(slices.Collect(maps.Values(n)), match)
	}
	return false
}

// isLate reports whether an expression can be worked out only once its group is whole.
func (s *splitter) isLate(n tree) bool {
	return anywhere(n, false, func(n tree) bool { return isAggregate(n) || n.text("class") == "WINDOW" }) ||
		s.mentions(n, func(name string) bool { return s.late[name] })
}

// clause rewrites HAVING, QUALIFY or the modifiers, where a name may mean an alias rather than a column.
func (s *splitter) clause(node any) any {
	modifiers, isList := node.([]any)
	if !isList {
		return s.rewrite(node, true)
	}
	var rewritten []any
	for _, modifier := range modifiers {
		own := maps.Clone(tree(modifier.(map[string]any)))
		var orders []any
		for _, order := range own.children("orders") {
			key := order.child("expression")
			path := key.texts("column_names")
			if key.text("class") == "STAR" && key["expr"] == nil || len(path) == 1 && (s.early[strings.ToLower(path[0])] || s.late[strings.ToLower(path[0])]) {
				orders = append(orders, order) // ALL, or an alias
			} else {
				orders = append(orders, s.rewrite(order, true))
			}
		}
		delete(own, "orders")
		if own = s.rewrite(own, true).(tree); orders != nil {
			own["orders"] = orders
		}
		rewritten = append(rewritten, own)
	}
	return rewritten
}

// rewrite makes an expression read the totals.
func (s *splitter) rewrite(node any, inClause bool) any {
	switch n := node.(type) {
	case []any:
		items := make([]any, len(n))
		for i, item := range n {
			items[i] = s.rewrite(item, inClause)
		}
		return items
	case map[string]any:
		return s.rewrite(tree(n), inClause)
	case tree:
		return s.rewriteObject(n, inClause)
	}
	return node
}

func (s *splitter) rewriteObject(n tree, inClause bool) tree {
	unclear := func(name string) bool {
		return s.isInput(name) && (s.early[name] || (s.late[name] && s.mentions(s.grouping, func(other string) bool { return other == name })))
	}
	switch class := n.text("class"); {
	case class == "":
	case isAggregate(n):
		return aliased(s.total(n), n.text("alias"))
	case inClause && s.mentions(n, unclear):
		s.refuse("one of its aliases is also a column's name")
	case !s.isLate(n) && anywhere(n, false, ofClass("COLUMN_REF", "SUBQUERY")):
		return aliased(s.carry(aliased(n, ""), false), n.text("alias"))
	case ofClass("LAMBDA", "SUBQUERY", "STAR", "POSITIONAL_REFERENCE")(n) || (n["schema"] != nil && class == "FUNCTION"):
		s.refuse("it has a lambda, a subquery or a chained call around an aggregate")
	}
	rewritten := tree{}
	for _, key := range slices.Sorted(maps.Keys(n)) { // so that the totals' columns come in the same order each time
		rewritten[key] = s.rewrite(n[key], inClause)
	}
	return rewritten
}
