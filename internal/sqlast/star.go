package sqlast

import (
	"slices"
	"sort"
	"strings"
)

// Edit inserts text at a byte of Query.SQL.
type Edit struct {
	At   int
	Text string
}

// Star is a * in a select list, with the tables that it covers.
type Star struct {
	// tables holds the place of each table's name in FROM.
	tables []int
	// next is the index of the token after it.
	next     int
	excluded []string
}

// stars records the select's stars with the tables in its own FROM.
func (w *walker) stars(selection tree) {
	for _, item := range selection.children("select_list") {
		start, _ := item.location()
		if item.text("class") != "STAR" || item["columns"] != nil || start < 0 {
			continue
		}
		star := Star{excluded: item.texts("exclude_list")}
		for _, qualified := range item.children("qualified_exclude_list") {
			star.excluded = append(star.excluded, qualified.text("column"))
		}
		star.next = sort.Search(len(w.query.tokens), func(i int) bool { return w.query.tokens[i].Start >= start })
		for star.next < len(w.query.tokens) && !w.query.tokens[star.next].Is("*") {
			star.next++
		}
		star.next++
		for _, table := range joined(selection.child("from_table")) {
			name := table.text("alias")
			if name == "" {
				name = table.text("table_name")
			}
			if only := item.text("relation_name"); only == "" || strings.EqualFold(only, name) {
				at, _ := table.location()
				star.tables = append(star.tables, at)
			}
		}
		w.query.stars = append(w.query.stars, star)
	}
}

func joined(from tree) []tree {
	switch from.text("type") {
	case "JOIN":
		return append(joined(from.child("left")), joined(from.child("right"))...)
	case "BASE_TABLE":
		return []tree{from}
	}
	return nil
}

// Hide gives the edits that keep a column of some tables out of every *, so that only naming it
// selects it. Each table comes with the qualified name of its column.
func (q *Query) Hide(column string, qualified map[*Table]string) []Edit {
	var edits []Edit
	for _, star := range q.stars {
		var names []string
		for i := range q.Tables {
			if name, ok := qualified[&q.Tables[i]]; ok && slices.Contains(star.tables, q.Tables[i].location) {
				names = append(names, name)
			}
		}
		if len(names) > 0 && !slices.ContainsFunc(star.excluded, func(name string) bool { return strings.EqualFold(name, column) }) {
			edits = append(edits, q.exclude(star, strings.Join(names, ", "))...)
		}
	}
	return edits
}

func (q *Query) exclude(star Star, names string) []Edit {
	after := q.tokens[star.next:]
	switch {
	case len(star.excluded) == 0:
		return []Edit{{q.tokens[star.next-1].End, " EXCLUDE (" + names + ") "}}
	case after[1].Is("("):
		return []Edit{{after[1].End, names + ", "}}
	}
	last := 1
	for last+2 < len(after) && after[last+1].Is(".") {
		last += 2
	}
	return []Edit{{after[1].Start, "(" + names + ", "}, {after[last].End, ")"}}
}
