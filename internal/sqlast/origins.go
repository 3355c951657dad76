package sqlast

import (
	"slices"

	"penstock/internal/tabular"
)

// Input is a table that a query may read. Its Name is quoted.
type Input struct {
	Name    string
	Columns []tabular.Column
}

// Origin is a column of an input, by the index of each.
type Origin struct{ Input, Column int }

// Origins tells, for each of the query's real columns, the input columns whose values it holds
// unchanged. The list is empty for a column that is computed, or of which the tree leaves any doubt.
// The query must bind: where DuckDB would refuse a name as ambiguous, this may pick a meaning.
func (q *Query) Origins(inputs []Input, output []tabular.Column) [][]Origin {
	origins := make([][]Origin, len(output))
	resolved, fits := resolver{inputs: inputs}.query(q.root).stretched(len(output))
	if !fits || !slices.EqualFunc(resolved, output, func(c column, actual tabular.Column) bool { return c.name == "" || c.is(actual.Name) }) {
		return origins
	}
	for i, c := range resolved {
		if c.holds == unchanged && c.typeName == output[i].Type {
			origins[i] = c.origins
		}
	}
	return origins
}

// resolver follows the columns of a query as DuckDB's binder does.
type resolver struct {
	inputs []Input
	// ctes are those in sight, the innermost last.
	ctes []cte
}

type cte struct {
	name    string
	columns relation
}

func (r resolver) query(n tree) relation {
	for _, entry := range n.child("cte_map").children("map") {
		body := entry.child("value")
		columns := r.query(body.child("query_node")).asTable(body.texts("aliases"))
		r.ctes = append(slices.Clip(r.ctes), cte{entry.text("key"), columns})
	}
	switch n.text("type") {
	case "SELECT_NODE":
		return r.from(n.child("from_table")).selection(n.children("select_list"))
	case "SET_OPERATION_NODE":
		return r.setOperation(n.text("setop_type"), n.children("children"))
	case "RECURSIVE_CTE_NODE":
		var columns relation
		for _, c := range r.query(n.child("left")) {
			columns = append(columns, c.recomputed())
		}
		return columns
	}
	return unknown()
}

func (r resolver) setOperation(operation string, branches []tree) relation {
	if len(branches) == 0 {
		return unknown()
	}
	columns := r.query(branches[0])
	for _, branch := range branches[1:] {
		switch operation {
		case "UNION":
			columns = unionByPlace(columns, r.query(branch))
		case "UNION_BY_NAME":
			columns = unionByName(columns, r.query(branch))
		case "EXCEPT", "INTERSECT":
		default:
			return unknown()
		}
	}
	return columns
}

func unionByPlace(left, right relation) relation {
	width := min(len(left.beforeGap()), len(right.beforeGap()))
	columns := make(relation, width)
	for i := range columns {
		columns[i] = either(left[i], right[i])
	}
	if width < len(left) {
		columns = append(columns, unknown()...)
	}
	return columns
}

func unionByName(left, right relation) relation {
	if !left.named() || !right.named() {
		return unknown()
	}
	columns := slices.Clone(left)
	for _, c := range right {
		if i := left.index(c.name); i >= 0 {
			columns[i] = either(left[i], c)
		} else {
			columns = append(columns, c)
		}
	}
	return columns
}
