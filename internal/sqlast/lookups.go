package sqlast

import "slices"

// LookedUp names the columns that the query compares for equality with a parameter, as it spells them.
func (q *Query) LookedUp() (columns []string) {
	anywhere(q.root, true, func(n tree) bool {
		if left, right := n.child("left"), n.child("right"); n.text("type") == "COMPARE_EQUAL" {
			columns = slices.Concat(columns, lookedUp(left, right), lookedUp(right, left))
		}
		return false // so that every comparison is seen
	})
	return columns
}

func lookedUp(column, key tree) []string {
	path := column.texts("column_names")
	if value := constant(key); len(path) == 0 || value == nil || value.Param == "" {
		return nil
	}
	return path[len(path)-1:]
}
