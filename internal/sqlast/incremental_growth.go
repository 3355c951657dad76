package sqlast

import (
	"maps"
	"slices"
	"strings"
)

// Growth tells what becomes of a query's rows when some of its tables gain rows. The zero Growth means nothing.
type Growth struct {
	// Grows means that it gains just the rows that it gives for the new rows alone.
	Grows bool
	// Breaks, if set, says why its earlier rows may change too, as in "it has a LIMIT".
	Breaks string
	// Idle names the tables of a UNION's other branches. It would grow if those counted as growing, by no rows.
	Idle []string
}

func (g Growth) fixed() bool { return !g.Grows && g.Breaks == "" }

func breaks(reason string) Growth { return Growth{Breaks: reason} }

// growths holds the tables and CTEs that are in scope, by lower-case name. One that is missing does not change.
type growths map[string]Growth

// Growth follows the tables that grow, given by their names in lower case, through the query.
func (q *Query) Growth(growing []string) Growth { return scopeOf(growing).query(q.root, false) }

// GrowthOfGroups is Growth for the rows that go into the outermost SELECT's groups.
func (q *Query) GrowthOfGroups(growing []string) Growth { return scopeOf(growing).query(q.root, true) }

// Groups reports whether the outermost SELECT aggregates, or is a plain DISTINCT.
func (q *Query) Groups() bool {
	return q.root.text("type") == "SELECT_NODE" && (grouped(q.root) || slices.ContainsFunc(q.root.children("modifiers"), isDistinct))
}

func scopeOf(growing []string) growths {
	scope := growths{}
	for _, name := range growing {
		scope[name] = Growth{Grows: true}
	}
	return scope
}

func isDistinct(modifier tree) bool {
	return modifier.text("type") == "DISTINCT_MODIFIER" && modifier["distinct_on_targets"] == nil
}

func grouped(n tree) bool {
	return n["group_sets"] != nil || n["having"] != nil || n.text("aggregate_handling") == "FORCE_AGGREGATES" ||
		aggregates([]any{n["select_list"], n["qualify"], n["modifiers"]})
}

// touches reports whether anything below node names a table that changes. An inner CTE of that name counts too, to be safe.
func (scope growths) touches(node ...any) bool {
	return anywhere(node, true, func(n tree) bool {
		return n.text("type") == "BASE_TABLE" && !scope[strings.ToLower(n.text("table_name"))].fixed()
	})
}

func (scope growths) query(n tree, intoGroups bool) Growth {
	for _, cte := range n.child("cte_map").children("map") {
		inner := scope.query(cte.child("value").child("query_node"), false)
		scope = maps.Clone(scope)
		scope[strings.ToLower(cte.text("key"))] = inner
	}
	own := maps.Clone(n)
	if delete(own, "cte_map"); !scope.touches(own) {
		return Growth{}
	}
	if scope.touches(n["select_list"], n["where_clause"], n["group_expressions"], n["having"], n["qualify"], n["modifiers"]) {
		return breaks("a subquery in it reads the rows that changed")
	}
	var g Growth
	switch n.text("type") {
	case "SELECT_NODE":
		g = scope.from(n.child("from_table"))
	case "SET_OPERATION_NODE":
		g = scope.union(n)
	default:
		return breaks("it is recursive")
	}
	switch {
	case !g.Grows:
		return g
	case n["sample"] != nil:
		return breaks("it takes a sample")
	case intoGroups:
		return g
	}
	if reason := acrossRows(n); reason != "" {
		return breaks(reason)
	}
	return g
}

// acrossRows says why one of a SELECT's rows may depend on several of those that it reads.
func acrossRows(n tree) string {
	for _, modifier := range n.children("modifiers") {
		if modifier.text("type") == "DISTINCT_MODIFIER" {
			return "it has a DISTINCT that is not that of a plain outermost SELECT"
		} else if !isOrder(modifier) {
			return "it has a LIMIT"
		}
	}
	// An aggregate in a subquery with no FROM belongs to the query around it.
	borrowed := func(inner tree) bool { return inner.child("from_table").text("type") == "EMPTY" && grouped(inner) }
	switch {
	case grouped(n) || anywhere(n["select_list"], true, borrowed):
		return "it has an aggregate that is not in its outermost SELECT"
	case n["qualify"] != nil || anywhere([]any{n["select_list"], n["modifiers"]}, false, ofClass("WINDOW")):
		return "it has a window, which looks at other rows"
	}
	return ""
}

func (scope growths) union(n tree) Growth {
	// The tree leaves out a default, and ALL is that.
	if n["setop_all"] == false || !strings.HasPrefix(n.text("setop_type"), "UNION") {
		return breaks("it has an EXCEPT, an INTERSECT or a UNION without ALL")
	}
	whole := Growth{}
	for _, branch := range n.children("children") {
		switch g := scope.query(branch, false); {
		case g.Breaks != "":
			return g
		case g.Grows:
			whole.Grows = true
		default:
			whole.Idle = append(whole.Idle, firstTable(branch))
		}
	}
	if !whole.Grows {
		return Growth{}
	} else if len(whole.Idle) > 0 {
		return Growth{Breaks: "a branch of its UNION does not go row by row", Idle: whole.Idle}
	}
	return whole
}

func firstTable(n tree) string {
	for _, inner := range []tree{n.child("from_table"), n.child("left"), n.child("subquery").child("node")} {
		if inner != nil {
			return firstTable(inner)
		}
	}
	return strings.ToLower(n.text("table_name"))
}

func (scope growths) from(n tree) Growth {
	switch kind := n.text("type"); {
	case !scope.touches(n):
		return Growth{}
	case n["sample"] != nil:
		return breaks("it takes a sample")
	case kind == "BASE_TABLE":
		return scope[strings.ToLower(n.text("table_name"))]
	case kind == "SUBQUERY":
		return scope.query(n.child("subquery").child("node"), false)
	case kind == "JOIN" && !scope.touches(n["condition"]):
		return joinGrowth(n, scope.from(n.child("left")), scope.from(n.child("right")))
	case kind == "PIVOT" && n["unpivot_names"] != nil && !scope.touches(n["pivots"]):
		return scope.from(n.child("source"))
	case kind == "PIVOT":
		return breaks("it has a PIVOT")
	}
	return breaks("a subquery in it reads the rows that changed")
}

func joinGrowth(n tree, left, right Growth) Growth {
	how := n.text("join_type")
	switch {
	case left.Breaks != "" || (left.fixed() && right.fixed()):
		return left
	case right.Breaks != "":
		return right
	case left.Grows && right.Grows:
		return breaks("both sides of its join have new rows")
	case !slices.Contains([]string{"REGULAR", "NATURAL", "CROSS"}, n.text("ref_type")):
		return breaks("its join goes by order")
	case how == "INNER", right.Grows && how == "RIGHT", left.Grows && slices.Contains([]string{"LEFT", "SEMI", "ANTI"}, how):
		return Growth{Grows: true}
	}
	return breaks("the new rows may match earlier rows of its " + strings.ToLower(how) + " join")
}
