package sqlast

import (
	"regexp"
	"slices"
)

// star expands *, t.* or COLUMNS(…).
func (s scope) star(n tree, before relation) relation {
	if n["alias"] != nil {
		return unknown() // the alias is a pattern for the names
	}
	covered := s.covered(n)
	columns := slices.Clone(covered)
	for i, c := range covered {
		for _, replaced := range n.children("replace_list") {
			// Of several columns with the name, DuckDB replaces the first and drops the others.
			switch name := replaced.text("key"); {
			case c.mayBe(name), c.is(name) && (len(covered.called(name)) > 1 || covered[:i].mayHide(name)):
				columns[i] = column{holds: gap}
			case c.is(name):
				columns[i] = s.item(replaced.child("value"), name, slices.Concat(before, columns[:i]))
			}
		}
		for _, renamed := range n.children("rename_list") {
			if old := renamed.child("key"); c.mayBe(old.text("column")) {
				columns[i] = column{holds: gap}
			} else if c.matches(old) && columns[i].holds != gap {
				columns[i].name = renamed.text("value")
			}
		}
	}
	return columns
}

// covered lists the columns that a star takes, before any is replaced or renamed.
func (s scope) covered(n tree) relation {
	columns := s.shown
	if table := n.text("relation_name"); table != "" {
		if columns = s.all.from(table); len(columns) == 0 {
			return unknown() // the fields of a struct
		}
	} else if s.qualifiesKey(n) {
		return unknown()
	}
	excluded := n.children("qualified_exclude_list")
	for _, name := range n.texts("exclude_list") {
		excluded = append(excluded, tree{"column": name})
	}
	picks := picker(n.child("expr"))
	if picks == nil {
		return unknown()
	}
	var kept relation
	for _, c := range columns {
		doubtful := slices.ContainsFunc(excluded, func(name tree) bool { return c.mayBe(name.text("column")) })
		if doubtful || (n["expr"] != nil && (c.name == "" || c.anyCase)) {
			kept = append(kept, column{holds: gap})
		} else if !slices.ContainsFunc(excluded, c.matches) && picks(c) {
			kept = append(kept, c)
		}
	}
	return kept
}

// qualifiesKey reports whether EXCLUDE or RENAME names one side of a key of USING, which can move the key.
func (s scope) qualifiesKey(star tree) bool {
	names := star.children("qualified_exclude_list")
	for _, renamed := range star.children("rename_list") {
		names = append(names, renamed.child("key"))
	}
	return slices.ContainsFunc(names, func(name tree) bool { return name["table"] != nil && s.keys.mayHave(name.text("column")) })
}

func (c column) matches(name tree) bool {
	return c.is(name.text("column")) && (name["table"] == nil || sameName(c.table, name.text("table")))
}

// picker is the test that the argument of COLUMNS makes, or nil if it would have to be computed.
func picker(argument tree) func(column) bool {
	if argument == nil {
		return func(column) bool { return true }
	}
	given := constant(argument)
	if given == nil || len(within(argument, "PARAMETER")) > 0 {
		return nil
	}
	if given.Items != nil {
		return func(c column) bool {
			return slices.ContainsFunc(given.Items, func(item *Constant) bool { return c.is(item.Text) })
		}
	}
	pattern, err := regexp.Compile(given.Text) // DuckDB's syntax is RE2 too
	if err != nil {
		return nil
	}
	return func(c column) bool { return pattern.MatchString(c.name) }
}
