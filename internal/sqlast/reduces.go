package sqlast

import (
	"slices"
	"strings"
)

// reduces reports whether the query's own rows come from an aggregate or a limit. One in a
// condition does not count: WHERE x > (SELECT avg(x) …) may keep millions of rows.
func reduces(query tree, ctes []tree) bool {
	if query == nil {
		return false
	}
	ctes = slices.Concat(ctes, query.child("cte_map").children("map"))
	limited := slices.ContainsFunc(query.children("modifiers"), func(m tree) bool { return m.text("type") == "LIMIT_MODIFIER" && m["limit"] != nil })
	grouped := query["group_expressions"] != nil || query.text("aggregate_handling") == "FORCE_AGGREGATES"
	if limited || grouped || aggregates(query["select_list"]) {
		return true
	}
	from := query.child("from_table")
	for i, cte := range slices.Backward(ctes) {
		if from.text("type") == "BASE_TABLE" && strings.EqualFold(cte.text("key"), from.text("table_name")) {
			return reduces(cte.child("value").child("query_node"), ctes[:i])
		}
	}
	return reduces(from.child("subquery").child("node"), ctes)
}

func aggregates(expression any) bool { return anywhere(expression, false, isAggregate) }

func isAggregate(n tree) bool {
	return n.text("class") == "FUNCTION" && aggregateFunctions[strings.ToLower(n.text("function_name"))]
}
