package sqlast

import (
	"slices"
	"strconv"
	"strings"
)

// content is what is known of a column's values.
type content int

const (
	computed content = iota
	unchanged
	onlyNull
	// gap stands for any number of columns, even none, with any names.
	gap
	// least is the minimum of its origins in a group, and varies is true if the group has other values too.
	least
	varies
)

// column is a column of a query, or of a table in FROM.
type column struct {
	// name is empty where DuckDB makes one of the expression's text.
	name string
	// anyCase means that the query spells the name in two ways, and DuckDB may keep either.
	anyCase bool
	// table is the name that qualifies it in FROM.
	table    string
	holds    content
	origins  []Origin
	typeName string // that of all its origins
}

func (c column) is(name string) bool { return c.name != "" && sameName(c.name, name) }

// mayBe reports whether the column could have the name, though that is not known.
func (c column) mayBe(name string) bool {
	return c.holds == gap || (c.name == "" && spellsExpression(name))
}

// spelled is the column as the query names it.
func (c column) spelled(name string) column {
	c.anyCase = c.anyCase || c.name != name
	return c
}

func (c column) recomputed() column {
	if c.holds == gap {
		return c
	}
	return column{name: c.name, anyCase: c.anyCase, table: c.table}
}

// either is a column that takes some of its values from a, and the others from b.
func either(a, b column) column {
	switch {
	case b.holds == onlyNull:
		return a
	case a.holds == onlyNull:
		b.name, b.anyCase, b.table = a.name, a.anyCase, a.table
		return b
	case !a.agrees(b):
		return a.recomputed()
	}
	for _, origin := range b.origins {
		if !slices.Contains(a.origins, origin) {
			a.origins = append(slices.Clip(a.origins), origin)
		}
	}
	return a
}

func (c column) agrees(other column) bool {
	return c.holds == unchanged && other.holds == unchanged && c.typeName == other.typeName
}

// relation is a list of columns, in order.
type relation []column

func unknown() relation { return relation{{holds: gap}} }

func (r relation) index(name string) int {
	return slices.IndexFunc(r, func(c column) bool { return c.is(name) })
}

func (r relation) where(keep func(column) bool) (kept relation) {
	for _, c := range r {
		if keep(c) {
			kept = append(kept, c)
		}
	}
	return kept
}

func (r relation) called(name string) relation {
	return r.where(func(c column) bool { return c.is(name) })
}

func (r relation) mayHide(name string) bool {
	return slices.ContainsFunc(r, func(c column) bool { return c.mayBe(name) })
}

func (r relation) mayHave(name string) bool { return r.index(name) >= 0 || r.mayHide(name) }

// named reports whether the name of every column is known.
func (r relation) named() bool {
	return !slices.ContainsFunc(r, func(c column) bool { return c.name == "" })
}

// beforeGap is the columns whose place is known.
func (r relation) beforeGap() relation {
	if i := slices.IndexFunc(r, func(c column) bool { return c.holds == gap }); i >= 0 {
		return r[:i]
	}
	return r
}

// stretched fills all from the first gap to the last with computed columns. It reports whether that width is possible.
func (r relation) stretched(width int) (relation, bool) {
	head, end := r.beforeGap(), len(r)
	if len(head) == len(r) {
		return r, len(r) == width
	}
	for r[end-1].holds != gap {
		end--
	}
	missing := width - len(head) - len(r[end:])
	return slices.Concat(head, make(relation, max(missing, 0)), r[end:]), missing >= 0
}

// asTable names the columns as a reader sees them: by the aliases first, and with a number after a
// name that is taken. A gap could take any name, so nothing after one is known.
func (r relation) asTable(aliases []string) relation {
	columns := slices.Clone(r.beforeGap())
	open := len(columns) < len(r)
	if open {
		columns = append(columns, make(relation, max(len(aliases)-len(columns), 0))...)
	}
	taken, unnamed := map[string]bool{}, false
	for i := range columns {
		wanted := columns[i].name
		if i < len(aliases) {
			wanted = aliases[i]
		}
		if wanted == "" || (unnamed && spellsExpression(wanted)) {
			columns[i].name, unnamed = "", true
			continue
		}
		name := wanted
		for n := 1; taken[fold(name)]; n++ {
			name = wanted + "_" + strconv.Itoa(n)
		}
		columns[i].name, taken[fold(name)] = name, true
	}
	if open {
		columns = append(columns, unknown()...)
	}
	return columns
}

// spellsExpression reports whether DuckDB could give the name to an expression that has no alias.
func spellsExpression(name string) bool {
	word, _, _ := strings.Cut(fold(name), "_")
	return strings.ContainsAny(name, `(['"{$#.`) || strings.IndexAny(name, "-0123456789") == 0 ||
		strings.Contains(fold(name), " collate ") || word == "null" || word == "true" || word == "false"
}

// fold lowers only the letters of ASCII, as DuckDB does when it compares names.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r - 'A' + 'a'
		}
		return r
	}, name)
}

func sameName(a, b string) bool { return strings.EqualFold(a, b) && fold(a) == fold(b) }
