package sqlast

import (
	"cmp"
	"slices"
	"strconv"

	"penstock/internal/quote"
)

// scope is what a FROM offers to its select list.
type scope struct {
	// all has every column of each table. Shown is what * gives, where a key of USING comes once.
	all, shown relation
	// keys are those of USING, which an unqualified name means before any other column.
	keys relation
	// conditions are those of the joins.
	conditions []tree
}

func unknownScope() scope { return scope{all: unknown(), shown: unknown(), keys: unknown()} }

func (r resolver) from(n tree) scope {
	if n.text("type") == "JOIN" {
		return join(n, r.from(n.child("left")), r.from(n.child("right")))
	}
	columns := r.table(n).asTable(n.texts("column_name_alias"))
	for i := range columns {
		columns[i].table = cmp.Or(n.text("alias"), n.text("table_name"), n.child("function").text("function_name"))
	}
	return scope{all: columns, shown: columns}
}

func (r resolver) table(n tree) relation {
	switch n.text("type") {
	case "EMPTY":
		return nil
	case "BASE_TABLE":
		if path := n.child("qualified_name").texts("path"); len(path) == 1 {
			return r.lookUp(path[0])
		}
	case "SUBQUERY":
		return r.query(n.child("subquery").child("node"))
	case "PIVOT":
		return append(keptByPivot(n, r.from(n.child("source"))), unknown()...)
	case "EXPRESSION_LIST":
		if rows, _ := n["values"].([]any); len(rows) > 0 {
			first, _ := rows[0].([]any)
			columns := make(relation, len(first))
			for i := range columns {
				columns[i].name = "col" + strconv.Itoa(i)
			}
			return columns
		}
	}
	return unknown()
}

func (r resolver) lookUp(name string) relation {
	for _, cte := range slices.Backward(r.ctes) {
		if sameName(cte.name, name) {
			return cte.columns
		}
	}
	at := slices.IndexFunc(r.inputs, func(input Input) bool { return sameName(input.Name, quote.Name(name)) })
	if at < 0 {
		return unknown()
	}
	var columns relation
	for i, c := range r.inputs[at].Columns {
		columns = append(columns, column{name: c.Name, holds: unchanged, origins: []Origin{{at, i}}, typeName: c.Type})
	}
	return columns
}

func join(n tree, left, right scope) scope {
	first, second := slices.Clone(left.shown), right.shown
	switch n.text("join_type") {
	case "SEMI", "ANTI":
		// DuckDB drops the right side by its name, and may drop a table on the left that is called the same.
		if slices.ContainsFunc(right.all, func(c column) bool { return c.table != "" && len(left.all.from(c.table)) > 0 }) {
			return unknownScope()
		}
		right.all, right.keys, second = nil, nil, nil
	case "INNER", "LEFT", "RIGHT", "FULL", "OUTER":
	default:
		return unknownScope()
	}
	s := scope{all: slices.Concat(left.all, right.all), keys: slices.Concat(left.keys, right.keys),
		conditions: slices.Concat(left.conditions, right.conditions, []tree{n.child("condition")})}
	names := n.texts("using_columns")
	if n.text("ref_type") == "NATURAL" {
		if !left.shown.named() || !right.shown.named() {
			s.shown, s.keys = unknown(), unknown()
			return s
		}
		for _, c := range left.shown.where(func(c column) bool { return right.shown.index(c.name) >= 0 }) {
			names = append(names, c.name)
		}
	}
	for _, name := range names {
		l, r := left.find(name).spelled(name), right.find(name).spelled(name)
		key := keyOf(n, l, r)
		key.name, key.anyCase = name, l.anyCase || r.anyCase
		others := func(c column) bool { return !c.is(name) }
		s.keys = append(s.keys.where(others), key)
		if !left.showsOnce(name) || !right.showsOnce(name) {
			first, second = unknown(), nil
		} else if i := first.index(name); i >= 0 {
			first[i] = key
		}
		second = second.where(others)
	}
	s.shown = slices.Concat(first, second)
	return s
}

// showsOnce reports that no second column could be taken for a key of this name.
func (s scope) showsOnce(name string) bool {
	if s.keys.mayHave(name) && s.shown.mayHide(name) {
		return len(s.shown.called(name)) == 0
	}
	return len(s.shown.called(name)) < 2
}

// keyOf is the one column that USING makes of two. The side that gives its values comes first.
func keyOf(join tree, left, right column) column {
	switch join.text("join_type") {
	case "SEMI", "ANTI":
		return left
	case "FULL", "OUTER":
		return either(left, right)
	case "RIGHT":
		left, right = right, left
	}
	if left.agrees(right) && join.text("ref_type") != "ASOF" { // which matches unequal values
		return either(left, right)
	}
	return left
}

// find gives the column that a name means, or a computed one with no name. An unknown column cannot
// share the name of a known one, or the query would not bind.
func (s scope) find(path ...string) column {
	var found relation
	switch len(path) {
	case 1:
		if found = s.keys.called(path[0]); !s.keys.mayHave(path[0]) {
			found = s.shown.called(path[0])
		}
	case 2:
		found = s.all.called(path[1]).from(path[0])
	}
	if len(found) != 1 {
		return column{}
	}
	return found[0]
}

func (r relation) from(table string) relation {
	return r.where(func(c column) bool { return sameName(c.table, table) })
}
