package sqlast

import (
	"penstock/internal/tabular"
)

func (s scope) selection(items []tree) relation {
	var columns relation
	for _, item := range items {
		if item.text("class") == "STAR" {
			columns = append(columns, s.star(item, columns)...)
		} else {
			columns = append(columns, s.item(item, item.text("alias"), columns))
		}
	}
	return columns
}

// item resolves an expression of a select list, which may use the aliases of those before it.
func (s scope) item(n tree, alias string, before relation) column {
	if hasStar(n) || s.spreads(n) {
		return column{holds: gap}
	}
	c := s.value(n, before)
	if alias != "" {
		c.name, c.anyCase = alias, false
	}
	return c
}

func (s scope) value(n tree, before relation) column {
	switch n.text("class") {
	case "COLUMN_REF":
		return s.reference(n.texts("column_names"), before)
	case "POSITIONAL_REFERENCE":
		if place, _ := n["index"].(float64); place >= 1 && int(place) <= len(s.all.beforeGap()) {
			return s.all[int(place)-1]
		}
		return column{holds: gap} // since its name is not known
	case "CONSTANT":
		if constant(n).Null {
			return column{holds: onlyNull}
		}
	case "CAST":
		if s.value(n.child("child"), before).holds == onlyNull {
			return column{holds: onlyNull}
		}
	}
	c := s.idiom(n)
	c.name = ""
	return c
}

func (s scope) reference(path []string, before relation) column {
	name := path[len(path)-1]
	if c := s.find(path...); c.name != "" {
		return c.spelled(name)
	}
	// A column comes before an alias, and so does a table, which is read as a whole row.
	aliased := before.called(name)
	if len(path) == 1 && len(aliased) == 1 && !before.mayHide(name) &&
		!s.all.mayHave(name) && len(s.all.from(name)) == 0 {
		return aliased[0].spelled(name)
	}
	return column{name: name, anyCase: true}
}

// spreads reports whether an expression may be the unnest of a struct, which gives a column for each field.
func (s scope) spreads(n tree) bool {
	if !calls(n, "unnest") && !calls(n, "unlist") {
		return false
	}
	given := arguments(n)
	return len(given) != 1 || !s.isList(given[0])
}

var listFunctions = set(`list_value list_slice range generate_series string_split str_split split string_to_array
	string_split_regex regexp_split_to_array regexp_extract_all map_entries map_keys map_values list array_agg`)

func (s scope) isList(n tree) bool {
	if n.text("class") == "CASE" {
		return s.isList(n.child("else_expr"))
	}
	c := s.value(n, nil)
	return listFunctions[fold(n.text("function_name"))] || (c.holds == unchanged && tabular.Column{Type: c.typeName}.IsList())
}

func calls(n tree, function string) bool {
	return n.text("class") == "FUNCTION" && sameName(n.text("function_name"), function)
}

func arguments(call tree) []tree {
	var expressions []tree
	for _, argument := range call.children("arguments") {
		expressions = append(expressions, argument.child("expression"))
	}
	return expressions
}

// hasStar reports whether an expression is repeated for several columns, as min(COLUMNS(*)) is.
func hasStar(n tree) bool { return len(within(n, "STAR")) > 0 }

// within lists the expressions of a class at or below node, but not those of a subquery.
func within(node any, class string) (found []tree) {
	switch n := node.(type) {
	case []any:
		for _, item := range n {
			found = append(found, within(item, class)...)
		}
	case map[string]any:
		return within(tree(n), class)
	case tree:
		if n.text("class") == class {
			found = append(found, n)
		}
		for key, child := range n {
			if key != "subquery" {
				found = append(found, within(child, class)...)
			}
		}
	}
	return found
}
