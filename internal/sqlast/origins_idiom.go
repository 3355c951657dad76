package sqlast

import "slices"

// idiom sees through the two expressions that only hand a value on, and that nodes write for that:
//
//	coalesce(l.id, r.id)                        the key of an outer join ON l.id = r.id
//	CASE WHEN varies THEN error(…) ELSE least END  the one value that a lookup finds in a group
//
// Anything else is computed.
func (s scope) idiom(n tree) column {
	switch n.text("type") {
	case "OPERATOR_COALESCE":
		if sides := n.children("children"); len(sides) == 2 && s.equates(s.conditions, sides[0], sides[1]) {
			return either(s.plain(sides[0]), s.plain(sides[1]))
		}
	case "FUNCTION":
		return s.extreme(n, "min", least)
	case "CONJUNCTION_OR":
		if first := n.children("children")[0]; first.text("type") == "COMPARE_DISTINCT_FROM" || first.text("type") == "CONJUNCTION_OR" {
			return s.idiom(first)
		}
	case "COMPARE_DISTINCT_FROM":
		if low := s.extreme(n.child("left"), "min", varies); slices.Equal(low.origins, s.extreme(n.child("right"), "max", varies).origins) {
			return low
		}
	case "CASE_EXPR":
		if checks := n.children("case_checks"); len(checks) == 1 && calls(checks[0].child("then_expr"), "error") {
			guard, value := s.plain(checks[0].child("when_expr")), s.plain(n.child("else_expr"))
			if guard.holds == varies && value.holds == least && slices.Equal(guard.origins, value.origins) {
				value.holds = unchanged
				return value
			}
		}
	}
	return column{}
}

// plain is the column that an expression is, if it is no more than a name.
func (s scope) plain(n tree) column { return s.find(n.texts("column_names")...) }

// extreme marks the origins of the column that a call of min or max reads.
func (s scope) extreme(n tree, function string, mark content) column {
	if given := arguments(n); calls(n, function) && len(given) == 1 {
		if c := s.plain(given[0]); c.holds == unchanged {
			c.holds = mark
			return c
		}
	}
	return column{}
}

// equates reports whether the conditions hold only where two columns are equal.
func (s scope) equates(conditions []tree, a, b tree) bool {
	same := func(x, y tree) bool {
		one, other := s.plain(x), s.plain(y)
		return one.is(other.name) && one.table == other.table
	}
	return slices.ContainsFunc(conditions, func(n tree) bool {
		switch left, right := n.child("left"), n.child("right"); n.text("type") {
		case "CONJUNCTION_AND":
			return s.equates(n.children("children"), a, b)
		case "COMPARE_EQUAL", "COMPARE_NOT_DISTINCT_FROM":
			return (same(left, a) && same(right, b)) || (same(left, b) && same(right, a))
		}
		return false
	})
}
