package sqlast

import "slices"

// LookedUp names the columns that the query compares for equality with a parameter, as it spells them.
func (q *Query) LookedUp() (columns []string) {
	var visit func(any)
	visit = func(node any) {
		switch n := node.(type) {
		case []any:
			for _, item := range n {
				visit(item)
			}
		case map[string]any:
			if left, right := tree(n).child("left"), tree(n).child("right"); n["type"] == "COMPARE_EQUAL" {
				columns = slices.Concat(columns, lookedUp(left, right), lookedUp(right, left))
			}
			for _, child := range n {
				visit(child)
			}
		}
	}
	visit(map[string]any(q.root))
	return columns
}

func lookedUp(column, key tree) []string {
	path := column.texts("column_names")
	if value := constant(key); len(path) == 0 || value == nil || value.Param == "" {
		return nil
	}
	return path[len(path)-1:]
}
