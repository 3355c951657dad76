package sqlast

import "slices"

// keptByPivot gives the first columns of a PIVOT or an UNPIVOT: those that it leaves as they are.
func keptByPivot(n tree, source scope) relation {
	var kept relation
	if groups := n.texts("groups"); len(groups) > 0 {
		for _, name := range groups {
			kept = append(kept, source.reference([]string{name}, nil))
		}
		return kept
	}
	used := namedIn(n["aggregates"])
	for _, pivot := range n.children("pivots") {
		used = append(used, namedIn(pivot["pivot_expressions"])...)
		if n["unpivot_names"] != nil {
			for _, entry := range pivot.children("entries") {
				used = append(used, source.melted(entry.child("star_expr"))...)
			}
		}
	}
	if !used.named() {
		return nil
	}
	for _, c := range source.shown {
		if c.name == "" || len(source.shown.called(c.name)) > 1 {
			break
		} else if used.index(c.name) < 0 {
			kept = append(kept, c)
		}
	}
	return kept
}

// melted lists the columns that an entry of UNPIVOT turns into rows.
func (s scope) melted(entry tree) relation {
	switch {
	case entry.text("class") == "STAR" && entry["replace_list"] == nil:
		return s.covered(entry)
	case entry == nil, len(within(entry, "CONSTANT")) > 0: // text may name a column here
		return unknown()
	}
	return namedIn(entry)
}

// namedIn lists the columns that some expressions read, with only their names.
func namedIn(expressions any) relation {
	var columns relation
	for _, reference := range within(expressions, "COLUMN_REF") {
		path := reference.texts("column_names")
		if len(path) > 1 {
			return unknown()
		}
		columns = append(columns, column{name: path[0]})
	}
	if len(slices.Concat(within(expressions, "STAR"), within(expressions, "LAMBDA"), within(expressions, "SUBQUERY"))) > 0 {
		return unknown()
	}
	return columns
}
