package sqlast

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"penstock/internal/duck"
)

// Split is a grouping query in two halves, with running totals between them that can be kept and added to.
type Split struct {
	// Totals gives a row for each group of the query's input.
	Totals string

	final  string
	keys   []string // the columns that tell groups apart
	merges []string // one for each column of the totals
	values []string // the same
}

// Merge adds up two SELECTs of totals.
func (s *Split) Merge(earlier, later string) string {
	return fmt.Sprintf("SELECT %s FROM ((%s) UNION ALL (%s)) AS totals GROUP BY (%s)", strings.Join(s.merges, ", "), earlier, later, strings.Join(s.keys, ", "))
}

// Finish gives the query's own rows from a SELECT of totals.
func (s *Split) Finish(totals string) string {
	return fmt.Sprintf("WITH totals AS (SELECT %s FROM (%s)) %s", strings.Join(s.values, ", "), totals, s.final)
}

// Unsplittable is the error for a query whose groups cannot be added to. It says why, as Growth.Breaks does.
type Unsplittable string

func (u Unsplittable) Error() string { return string(u) }

// splitter moves all that comes before the grouping, and all that is the same throughout a group, into the totals.
type splitter struct {
	Split
	selected []any    // the items of the totals' SELECT
	taken    []string // their names there, or "" for one that only holds a place
	// isInput reports whether a lower-case name may be that of an input's column.
	isInput func(string) bool
	// early and late are the aliases of items that are in the totals, and that are worked out from them.
	early, late map[string]bool
	grouping    []any
	failure     error
}

// Split divides a query that Groups. Outputs names its columns, and inputs those of its tables in lower case. The
// caller must see that the result binds to the same columns, since names are resolved here without the engine.
func (q *Query) Split(ctx context.Context, engine *duck.Engine, outputs []string, inputs map[string]bool) (*Split, error) {
	root, items := q.root, q.root.children("select_list")
	sets, _ := root["group_sets"].([]any)
	switch {
	case len(sets) > 1:
		return nil, Unsplittable("it has grouping sets")
	case len(items) != len(outputs) || anywhere([]any{root["select_list"], root["group_expressions"]}, false, ofClass("STAR", "POSITIONAL_REFERENCE")):
		return nil, Unsplittable("it groups, and does not name each of its columns")
	case anywhere(root["select_list"], false, func(n tree) bool { return unnesting[strings.ToLower(n.text("function_name"))] }):
		return nil, Unsplittable("it groups and unnests in one SELECT")
	case !grouped(root) && anywhere([]any{root["select_list"], root["qualify"]}, false, ofClass("WINDOW")):
		return nil, Unsplittable("it has a window, which looks at other rows")
	}
	s := &splitter{early: map[string]bool{}, late: map[string]bool{}, grouping: []any{root["group_expressions"]}}
	s.isInput = func(name string) bool {
		return inputs[name] || mayName([]any{root["from_table"], root["cte_map"]}, name)
	}
	before, after := maps.Clone(root), tree{"type": "SELECT_NODE", "cte_map": tree{}, "aggregate_handling": "STANDARD_HANDLING",
		"from_table": tree{"type": "BASE_TABLE", "table_name": "totals", "qualified_name": tree{"path": []any{"totals"}}}}
	byAll := root.text("aggregate_handling") == "FORCE_AGGREGATES" || !grouped(root)
	after["select_list"] = s.items(items, outputs, root.children("group_expressions"), byAll)
	for _, clause := range []string{"having", "qualify", "modifiers"} {
		if delete(before, clause); root[clause] != nil {
			after[strings.Replace(clause, "having", "where_clause", 1)] = s.clause(root[clause])
		}
	}
	if before["select_list"] = s.selected; byAll {
		before["aggregate_handling"] = "FORCE_AGGREGATES"
	}
	if s.failure != nil {
		return nil, s.failure
	}
	return s.print(ctx, engine, before, after)
}

// mayName reports whether a subquery or a CTE may give a column that name.
func mayName(from any, name string) bool {
	return anywhere(from, true, func(n tree) bool {
		renames := n["column_name_alias"] != nil || n["aliases"] != nil || n["rename_list"] != nil || n.text("type") == "TABLE_FUNCTION" || n.text("type") == "PIVOT"
		return renames || (n["class"] != nil && strings.EqualFold(n.text("alias"), name))
	})
}

// items keeps each item's place and alias in the totals' SELECT, which GROUP BY and WHERE may go by.
func (s *splitter) items(items []tree, outputs []string, groups []tree, byAll bool) (final []any) {
	final = make([]any, len(items))
	for i, item := range items {
		alias := strings.ToLower(item.text("alias"))
		if s.isLate(item) {
			s.selected, s.taken = append(s.selected, tree{"class": "CONSTANT", "type": "VALUE_CONSTANT", "literal": tree{"kind": "INTEGER", "text": "0"}}), append(s.taken, "")
			s.late[alias] = true
			continue
		}
		byPlace := slices.ContainsFunc(groups, func(g tree) bool { return g.child("literal").text("text") == strconv.Itoa(i+1) })
		final[i], s.grouping = s.carry(item, byAll || byPlace), append(s.grouping, item)
		if path := item.texts("column_names"); len(path) == 0 || !strings.EqualFold(path[len(path)-1], alias) {
			s.early[alias] = true
		}
	}
	for _, group := range groups {
		if group.text("class") != "CONSTANT" {
			s.carry(group, true)
		}
	}
	for i, item := range items {
		if final[i] == nil {
			if s.mentions(item, func(name string) bool { return s.late[name] && s.isInput(name) }) {
				s.refuse("one of its aliases is also a column's name")
			}
			final[i] = s.rewrite(item, false)
		}
		final[i] = aliased(final[i].(tree), outputs[i])
	}
	return final
}

func aliased(n tree, alias string) tree {
	n = maps.Clone(n)
	n["alias"] = alias
	return n
}

func (s *splitter) refuse(reason string) { s.failure = cmp.Or(s.failure, error(Unsplittable(reason))) }

// carry puts an expression in the totals that has one value in each group.
func (s *splitter) carry(n tree, isKey bool) tree {
	if isKey {
		s.keys = append(s.keys, "totals."+s.next())
		return s.add(n, "%s", "%s")
	}
	return s.add(n, "first(%s)", "%s")
}

func (s *splitter) next() string { return fmt.Sprintf(`"total %d"`, len(s.merges)+1) }

// add makes a column of the totals, given the forms that merge it and that give its value.
func (s *splitter) add(n tree, merge, value string) tree {
	name := s.next()
	s.selected, s.taken = append(s.selected, n), append(s.taken, name)
	s.merges, s.values = append(s.merges, fmt.Sprintf(merge+" AS %s", "totals."+name, name)), append(s.values, fmt.Sprintf(value+" AS %s", name, name))
	return tree{"class": "COLUMN_REF", "type": "COLUMN_REF", "column_names": []any{strings.Trim(name, `"`)}}
}

func (s *splitter) print(ctx context.Context, engine *duck.Engine, before, after tree) (*Split, error) {
	var names, wanted []string
	for i, name := range s.taken {
		if names = append(names, cmp.Or(name, fmt.Sprint("unused", i))); name != "" {
			wanted = append(wanted, name)
		}
	}
	inner, err := deparse(ctx, engine, before)
	if err == nil {
		s.final, err = deparse(ctx, engine, after)
	}
	s.Totals = fmt.Sprintf("SELECT %s FROM (%s) AS totals(%s)", strings.Join(wanted, ", "), inner, strings.Join(names, ", "))
	if err == nil {
		err = DefineStates(ctx, engine, s.Finish(s.Merge(s.Totals, "")))
	}
	return &s.Split, err
}

func deparse(ctx context.Context, engine *duck.Engine, query tree) (string, error) {
	encoded, err := json.Marshal(tree{"error": false, "statements": []any{tree{"node": query}}})
	if err != nil {
		return "", err
	}
	return duck.Remember(engine, "text "+string(encoded), func() (sql string, err error) {
		err = engine.Query(ctx, duck.Statement{SQL: "SELECT json_deserialize_sql($tree::VARCHAR::JSON)", Values: map[string]any{"tree": string(encoded)}},
			func(row []any) error { sql = row[0].(string); return nil })
		return sql, err
	})
}
